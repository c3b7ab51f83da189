// EM from several starts at every size, of which a criterion picks one.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fastgmm/detail/baselines/common.hpp"

namespace fastgmm {

struct SweepOptions : BaselineOptions {
  Criterion criterion = Criterion::bic;
  /// At each size.
  int starts = 10;
};

namespace detail {

/// Returns whether it converged.
template <class Scalar, int Dim>
bool run_em(Baseline<Scalar, Dim>& baseline, const BaselineOptions& options,
            Gaussians<Dim>& gaussians) {
  double before = std::numeric_limits<double>::lowest();
  for (int i = 0; i < options.max_iterations; ++i) {
    ++baseline.report.iterations;
    const double now = baseline.em.step(gaussians, baseline.tiles());
    if (now - std::exchange(before, now) < options.tolerance) return true;
  }
  return false;
}

}  // namespace detail

template <class Scalar, int Dim, class Points>
BaselineFit<Scalar, Dim> criterion_sweep(const Points& points, const SweepOptions& options = {}) {
  detail::require_enum("criterion", options.criterion, Criterion::mdl);
  detail::require_at_least("starts", options.starts, 1);
  detail::Baseline<Scalar, Dim> baseline(detail::as_source<Scalar>(points), options);
  const int dim = baseline.tiles().dim;
  const double count = baseline.sample.count;
  // With one point, ln N would make a component free.
  const double each = detail::parameter_penalty(options.criterion, std::max(count, 2.0), dim);
  const double price = detail::parameter_count(dim, options.covariance) * each / count;

  detail::Gaussians<Dim> trial;
  detail::Gaussians<Dim> best;
  double best_score = 0;
  bool best_converged = false;
  for (int start = 0; start < options.starts; ++start) {
    baseline.draw_seeds();
    for (int size = options.min_components; size <= options.max_components; ++size) {
      // Narrower than an equal share of the volume, so that the first step is nearly k-means.
      baseline.start(size, std::pow(size, -2.0 / dim) / 10, trial);
      const bool converged = detail::run_em(baseline, options, trial);
      const double score = baseline.em.evaluate(trial, baseline.tiles()) - size * price;
      // Starts often reach one optimum, and rounding, which changes with the units, must not
      // choose.
      constexpr double rounding = 1e-6;
      if (best.empty() || score > best_score + rounding) {
        best_score = score;
        best_converged = converged;
        best = trial;
      }
    }
  }
  return baseline.finish(best, best_converged);
}

}  // namespace fastgmm
