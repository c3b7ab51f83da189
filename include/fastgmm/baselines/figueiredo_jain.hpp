// Figueiredo and Jain, "Unsupervised Learning of Finite Mixture Models": start with too many
// components, let the weak ones die, and keep the mixture with the shortest message.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fastgmm/detail/baselines/componentwise_em.hpp"

namespace fastgmm {
namespace detail {

/// (P/2) Σ ln(N wk) + (K/2) ln N - ln L, in nats, for P parameters in a mean and covariance.
template <int Dim>
double message_length(const Gaussians<Dim>& gaussians, int parameters, double count,
                      double log_likelihood) {
  const double total = total_weight(gaussians);
  double length = -log_likelihood;
  for (const auto& gaussian : gaussians) {
    length += (parameters * std::log(count * gaussian.weight / total) + std::log(count)) / 2;
  }
  return length;
}

}  // namespace detail

/// Starts from `max_components`. It holds two tables of N × K doubles, and gains little from
/// threads.
template <class Scalar, int Dim, class Points>
BaselineFit<Scalar, Dim> figueiredo_jain(const Points& points,
                                         const BaselineOptions& options = {}) {
  detail::Baseline<Scalar, Dim> baseline(detail::as_source<Scalar>(points), options);
  const int parameters = detail::parameter_count(baseline.tiles().dim, options.covariance) - 1;
  const double count = baseline.sample.count;
  // Of the data's: every component starts wide enough to compete for points.
  constexpr double starting_variance = 0.1;
  detail::Gaussians<Dim> best;
  baseline.draw_seeds();
  baseline.start(options.max_components, starting_variance, best);
  detail::ComponentwiseEm<Scalar, Dim> em(baseline, best, parameters / 2.0);
  const auto& gaussians = em.gaussians();

  constexpr double longest = std::numeric_limits<double>::max();
  bool best_converged = false;
  for (double shortest = longest;;) {
    double length = longest;
    bool converged = false;
    for (int i = 0; !converged && i < options.max_iterations; ++i) {
      ++baseline.report.iterations;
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
  return baseline.finish(best, best_converged);
}

}  // namespace fastgmm
