// The settings and the result of the methods that the papers compare with.
#pragma once

#include <cstdint>

#include "fastgmm/learn/report.hpp"
#include "fastgmm/model/criteria.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// The settings of `figueiredo_jain`, which `criterion_sweep` shares.
struct BaselineOptions {
  /// The smallest size that is tried, from 1 to `max_components`.
  int min_components = 1;
  /// The largest size that is tried, up to `component_limit`.
  int max_components = 25;
  /// The structure of every component's covariance. Here, `automatic` is `full`.
  Covariance covariance = Covariance::full;
  /// The most iterations in each run of EM.
  int max_iterations = 200;
  /// A run stops once an iteration gains fewer nats per point.
  double tolerance = 1e-4;
  /// Chooses the random starts. The same seed gives the same bits.
  std::uint32_t seed = 0;
  /// The most threads at work, counting the caller's, up to `thread_limit`.
  int threads = 1;
};

/// The settings of `criterion_sweep`.
struct SweepOptions : BaselineOptions {
  /// The criterion that picks the size.
  Criterion criterion = Criterion::bic;
  /// The random starts at each size.
  int starts = 10;
};

/// What a baseline found.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
template <class Scalar, int Dim>
struct BaselineFit {
  /// The mixture that won.
  Mixture<Scalar, Dim> mixture;
  /// Its iterations are those of all the runs together, and its `stop` is that of the run that won.
  Report report;
};

}  // namespace fastgmm
