// EM at a fixed size on all the points: the work behind `refine`.
#pragma once

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/em/floor_estimator.hpp"
#include "fastgmm/detail/em/valid_options.hpp"
#include "fastgmm/detail/sampling/sampler.hpp"
#include "fastgmm/detail/sampling/spatial_order.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// An Em with a copy of every usable point of an input.
template <class Scalar, int Dim>
struct FullDataEm {
  Em<Scalar, Dim> em;
  Sample<Scalar> sample;

  /// `regularization` multiplies the floor. Throws if no point is usable.
  FullDataEm(const Input<Scalar>& input, const Executor& executor, Covariance shape,
             double regularization) {
    em.executor = executor;
    const Index all = input.points.size();
    Sampler<Scalar, Dim>().draw(em.executor, input, {all, all}, sample);
    if (sample.size == 0) throw_no_usable_point(input, sample.skipped);
    em.settings.shape = shape;
    em.settings.sample_weight = sample.weight;
    CovarianceFloor& floor = em.settings.floor;
    floor.reset(sample.dim());
    if (regularization > 0) FloorEstimator<Scalar>().estimate(sample, {}, floor);
    for (double& variance : floor.quantization_variance) variance *= regularization;
  }

  TileRange<Scalar> points() const { return sample.tiles.range(); }

  /// Returns the Gaussians as a mixture, and fills in what the report says of it and of the points.
  Mixture<Scalar, Dim> finish(Gaussians<Dim>& gaussians, Report& report) {
    em.finish(gaussians);
    Mixture<Scalar, Dim> mixture;
    Packer<Scalar, Dim> packer;
    MixtureAccess::assign(mixture, gaussians, packer);
    report.log_likelihood = em.evaluate(packed(mixture), points());
    report.skipped = sample.skipped;
    return mixture;
  }
};

template <class Scalar, int Dim>
Report refine(Mixture<Scalar, Dim>& mixture, const Input<Scalar>& input, const EmOptions& options,
              SimdLevel simd = widest_simd()) {
  Executor executor(validated(options).threads);
  executor.simd = simd;
  require_dimension(input.points, packed(mixture).dim);
  FullDataEm<Scalar, Dim> data(input, executor, options.covariance, options.regularization);
  Gaussians<Dim> gaussians;
  copy_gaussians(mixture, gaussians);

  ThreadPool& workers = data.em.executor.workers;
  // EM may converge early, so only half the iterations are expected.
  workers.warm_up(pass_operations(packed(mixture), data.sample.size) * options.max_iterations / 2);
  // Sorting the points costs about as much as one iteration.
  if (options.max_iterations > 1) {
    SpatialOrder<Scalar, Dim>().apply(workers, gaussians, data.sample);
  }

  EmLimits limits{options.max_iterations};
  if (options.tolerance > 0) limits.tolerance = options.tolerance;
  const Convergence run = data.em.run(gaussians, data.points(), limits);
  Report report;
  report.iterations = run.steps;
  report.stop = run.gain < limits.tolerance ? StopReason::converged : StopReason::max_iterations;
  mixture = data.finish(gaussians, report);
  return report;
}

}  // namespace fastgmm::detail
