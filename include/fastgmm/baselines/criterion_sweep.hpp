// EM from several starts at every size, of which a criterion picks one.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/baselines/options.hpp"
#include "fastgmm/detail/baselines/common.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"

namespace fastgmm {

/// Runs EM from several k-means++ starts at each size, on all the points, and keeps the best by the
/// criterion. This is the usual way to choose a mixture's size, and is here for comparison.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Points Any of the forms of points that FastGMM lists.
/// @param points N points of Dim axes. In a matrix, each is a column.
/// @param options The sizes, the starts and the criterion.
/// @return The best mixture, and a report over all the runs.
/// @throws std::invalid_argument If the dimension is wrong, no point is usable, or an option is out
/// of range.
template <class Scalar, int Dim, class Points>
BaselineFit<Scalar, Dim> criterion_sweep(const Points& points, const SweepOptions& options = {}) {
  detail::require_enum("criterion", options.criterion, Criterion::mdl);
  detail::require_at_least("starts", options.starts, 1);
  detail::Baseline<Scalar, Dim> baseline(detail::as_source<Scalar>(points), options);
  auto& [em, sample] = baseline.data;
  const int dim = sample.dim();
  // With one point, ln N would make a component free.
  const double each =
      detail::parameter_penalty(options.criterion, std::max(sample.count, 2.0), dim);
  const double penalty = detail::parameter_count(dim, options.covariance) * each / sample.count;

  detail::Gaussians<Dim> trial;
  detail::Gaussians<Dim> best;
  double best_score = 0;
  bool best_converged = false;
  int iterations = 0;
  for (int start = 0; start < options.starts; ++start) {
    baseline.draw_seeds();
    for (int size = options.min_components; size <= options.max_components; ++size) {
      // Each is narrower than an equal share of the volume, so that the first step is nearly
      // k-means.
      baseline.start(size, std::pow(size, -2.0 / dim) / 10, trial);
      const auto run =
          em.run(trial, sample.tiles.range(), {options.max_iterations, options.tolerance});
      iterations += run.steps;
      const double score = em.evaluate(trial, sample.tiles.range()) - size * penalty;
      // Starts often reach one optimum. Rounding changes with the units, so it must not choose.
      constexpr double rounding = 1e-6;
      if (best.empty() || score > best_score + rounding) {
        best_score = score;
        best_converged = run.gain < options.tolerance;
        best = trial;
      }
    }
  }
  return baseline.finish(best, iterations, best_converged);
}

}  // namespace fastgmm
