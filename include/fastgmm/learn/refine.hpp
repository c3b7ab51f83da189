// Plain EM at a fixed size.
#pragma once

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/em/floor_estimator.hpp"
#include "fastgmm/detail/sampling/sampler.hpp"
#include "fastgmm/detail/sampling/spatial_order.hpp"
#include "fastgmm/learn/options.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {
namespace detail {

template <class Scalar, int Dim>
Report refine(Mixture<Scalar, Dim>& mixture, const Input<Scalar>& input, const EmOptions& options,
              SimdLevel simd = widest_simd()) {
  validated(options);
  require_dimension(input.points, detail::packed(mixture).dim);
  Sample<Scalar> sample;
  Sampler<Scalar, Dim>().draw(simd, input, input.points.size(), input.points.size(), nullptr,
                              sample);
  require_usable(input, sample);

  Em<Scalar, Dim> em;
  em.executor = Executor(options.threads);
  em.executor.simd = simd;
  em.shape = options.covariance;
  em.use(sample);
  em.floor.assign(mixture.dim(), 0, 0);
  if (options.regularization > 0) FloorEstimator<Scalar, Dim>().estimate(sample, {}, em.floor);
  for (double& variance : em.floor.blur) variance *= options.regularization;

  Gaussians<Dim> gaussians;
  copy_gaussians(mixture, gaussians);
  // It may converge early.
  em.executor.workers.warm_up(pass_operations(detail::packed(mixture), sample.size) *
                              options.max_iterations / 2);
  // Ordering the points costs about as much as one iteration.
  if (options.max_iterations > 1) {
    Arrangement<Scalar, Dim>().apply(sample, gaussians, em.executor.workers);
  }
  Report report;
  report.skipped = sample.skipped;
  report.stop = StopReason::max_iterations;
  for (double before = 0; report.iterations < options.max_iterations;) {
    const double now = em.step(gaussians, sample.tiles.range());
    const double gain = now - std::exchange(before, now);
    if (++report.iterations > 1 && options.tolerance > 0 && gain < options.tolerance) {
      report.stop = StopReason::converged;
      break;
    }
  }
  em.finish(gaussians);
  Mixture<Scalar, Dim> result;
  Packer<Scalar, Dim> packer;
  MixtureAccess::assign(result, gaussians, packer);
  report.log_likelihood = em.evaluate(detail::packed(result), sample.tiles.range());
  mixture = std::move(result);
  return report;
}

}  // namespace detail

/// Runs EM on all the points, starting from `mixture` and replacing it.
template <class Scalar, int Dim, class Points>
Report refine(Mixture<Scalar, Dim>& mixture, const Points& points, const EmOptions& options = {}) {
  return detail::with_input<Scalar>(
      points, [&](const auto& input) { return detail::refine(mixture, input, options); });
}

template <class Scalar, int Dim, class Points, class Weights>
Report refine(Mixture<Scalar, Dim>& mixture, const Points& points, const Weights& weights,
              const EmOptions& options = {}) {
  return detail::with_input<Scalar>(
      points, weights, [&](const auto& input) { return detail::refine(mixture, input, options); });
}

}  // namespace fastgmm
