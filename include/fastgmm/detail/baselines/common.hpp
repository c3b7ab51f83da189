// What the baselines share: FastGMM's kernel and covariance floor, on all of the points.
#pragma once

#include <cstdint>
#include <limits>

#include "fastgmm/detail/baselines/kmeans_pp.hpp"
#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/em/floor_estimator.hpp"
#include "fastgmm/detail/sampling/sampler.hpp"
#include "fastgmm/learn/options.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

struct BaselineOptions {
  int min_components = 1;
  int max_components = 25;
  Covariance covariance = Covariance::full;
  /// For each run of EM: the most iterations, and the gain in nats per point below which it stops.
  int max_iterations = 200;
  double tolerance = 1e-4;
  /// Chooses the starts. The same seed gives the same bits.
  std::uint32_t seed = 0;
  int threads = 1;
};

template <class Scalar, int Dim>
struct BaselineFit {
  Mixture<Scalar, Dim> mixture;
  /// Its iterations are those of all the runs together, and its `stop` is that of the run that won.
  Report report;
};

namespace detail {

template <class Scalar, int Dim>
class Baseline {
 public:
  Baseline(const PointSource<Scalar>& points, const BaselineOptions& options)
      : seeds_(options.seed), max_components_(options.max_components) {
    require_between("max_components", options.max_components, 1, component_limit);
    require_between("min_components", options.min_components, 1, options.max_components);
    require_enum("covariance", options.covariance, Covariance::spherical);
    require_at_least("max_iterations", options.max_iterations, 1);
    require_at_least("tolerance", options.tolerance, 0);
    require_between("threads", options.threads, 1, thread_limit);
    if (Dim > 0) require_dimension(points, Dim);

    const Input<Scalar> input(points);
    Sampler<Scalar, Dim>().draw(em.executor.simd, input, points.size(), points.size(), nullptr,
                                sample);
    require_usable(input, sample);
    em.executor = Executor(options.threads);
    // Thousands of passes follow.
    em.executor.workers.warm_up(std::numeric_limits<double>::max());
    em.shape = options.covariance;
    em.count = sample.count;
    em.use(sample);
    FloorEstimator<Scalar, Dim>().estimate(sample, {}, em.floor);
    em.fit_one(data_, tiles());
  }

  Sample<Scalar> sample;
  Em<Scalar, Dim> em;
  Report report;

  TileRange<Scalar> tiles() const { return sample.tiles.range(); }

  void draw_seeds() { seeds_.draw(max_components_, sample, data_[0]); }

  /// Equal Gaussians on the first `size` seeds, with `share` of the data's variances.
  void start(int size, double share, Gaussians<Dim>& gaussians) const {
    gaussians.resize(size);
    for (int k = 0; k < size; ++k) {
      Gaussian<Dim>& gaussian = gaussians[k] = data_[0];
      gaussian.weight = 1.0 / size;
      gaussian.covariance = (share * data_[0].covariance.diagonal()).asDiagonal();
      for (int axis = 0; axis < gaussian.dim(); ++axis) {
        gaussian.mean(axis) = seeds_(k, axis);
      }
    }
  }

  BaselineFit<Scalar, Dim> finish(Gaussians<Dim>& gaussians, bool converged) {
    BaselineFit<Scalar, Dim> fit{{}, report};
    if (gaussians.count() == max_components_) fit.report.stop = StopReason::max_components;
    if (!converged) fit.report.stop = StopReason::max_iterations;
    Packer<Scalar, Dim> packer;
    em.finish(gaussians);
    MixtureAccess::assign(fit.mixture, gaussians, packer);
    fit.report.log_likelihood = em.evaluate(detail::packed(fit.mixture), tiles());
    fit.report.skipped = sample.skipped;
    return fit;
  }

 private:
  Gaussians<Dim> data_;
  Seeds<Scalar, Dim> seeds_;
  int max_components_;
};

}  // namespace detail
}  // namespace fastgmm
