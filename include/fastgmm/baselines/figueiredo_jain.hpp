// The method of Figueiredo and Jain, "Unsupervised Learning of Finite Mixture Models".
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fastgmm/baselines/options.hpp"
#include "fastgmm/detail/baselines/common.hpp"
#include "fastgmm/detail/baselines/componentwise_em.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"

namespace fastgmm {

/// Starts from `max_components` components, lets the weak ones die, and keeps the mixture with the
/// shortest message length. It is here for comparison. It holds two tables of N × K doubles, and
/// gains little from threads.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Points Any of the forms of points that FastGMM lists.
/// @param points N points of Dim axes. In a matrix, each is a column.
/// @param options The sizes, and when a run of EM stops.
/// @return The best mixture, and a report over all the runs.
/// @throws std::invalid_argument If the dimension is wrong, no point is usable, an option is out
/// of range, or the covariance is tied.
template <class Scalar, int Dim, class Points>
BaselineFit<Scalar, Dim> figueiredo_jain(const Points& points,
                                         const BaselineOptions& options = {}) {
  if (options.covariance == Covariance::tied) {
    detail::throw_invalid_argument(
        "figueiredo_jain updates one component at a time, so its covariance cannot be tied");
  }
  detail::Baseline<Scalar, Dim> baseline(detail::as_source<Scalar>(points), options);
  const int parameters =
      detail::parameter_count(baseline.data.sample.dim(), options.covariance) - 1;
  const double count = baseline.data.sample.count;
  // With this share of the data's variances, every component is wide enough to compete for points.
  constexpr double starting_variance = 0.1;
  detail::Gaussians<Dim> best;
  baseline.draw_seeds();
  baseline.start(options.max_components, starting_variance, best);
  detail::ComponentwiseEm<Scalar, Dim> em(baseline.data, best, parameters / 2.0);
  const auto& gaussians = em.gaussians();

  constexpr double longest = std::numeric_limits<double>::max();
  bool best_converged = false;
  int iterations = 0;
  for (double shortest = longest;;) {
    double length = longest;
    bool converged = false;
    for (int i = 0; !converged && i < options.max_iterations; ++i) {
      ++iterations;
      const double log_likelihood = em.step(options.min_components);
      const double now = detail::message_length(gaussians, parameters, count, log_likelihood);
      converged = std::abs(std::exchange(length, now) - now) < options.tolerance * count;
    }
    if (length < shortest) {
      shortest = length;
      best_converged = converged;
      best = gaussians;
    }
    if (gaussians.size() <= options.min_components) break;
    const auto lighter = [](const auto& a, const auto& b) { return a.weight < b.weight; };
    const auto lightest = std::min_element(gaussians.begin(), gaussians.end(), lighter);
    em.remove(static_cast<int>(lightest - gaussians.begin()));
  }
  return baseline.finish(best, iterations, best_converged);
}

}  // namespace fastgmm
