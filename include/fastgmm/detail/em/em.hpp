// One regularized EM iteration, on all of a sample or on a part of it.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "fastgmm/detail/em/convergence.hpp"
#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/em/noise_limit.hpp"
#include "fastgmm/detail/kernel/parallel_em.hpp"
#include "fastgmm/detail/model/packing.hpp"
#include "fastgmm/detail/model/sufficient_statistics.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/model/criteria.hpp"

namespace fastgmm::detail {

template <class Scalar>
struct EmSettings {
  CovarianceFloor floor;
  /// As in Options.
  std::vector<double> noise;
  Covariance shape = Covariance::full;
  /// Responsibilities below 2^-cutoff of a point's largest are zero.
  int cutoff = exact_cutoff<Scalar>;
  /// The total weight of the sample. Weights and log-likelihoods are divided by it, also on a part.
  double sample_weight = 1;
  /// The observations behind a mixture, for the floor of components that have few.
  double count = std::numeric_limits<double>::max();
};

/// Each point counts as a Gaussian blur with the floor's variances F. Its expected log density is
/// ln N(x; μ, Σ) - tr(Σ⁻¹ F) / 2, which Σ = scatter + F maximizes. So the floor is part of the
/// objective, and a component gains nothing by shrinking onto rounded values.
///
/// Every member that takes Gaussians may widen a covariance that is too thin for Scalar.
template <class Scalar, int Dim>
class Em {
 public:
  using Points = TileRange<Scalar>;

  Executor executor;
  EmSettings<Scalar> settings;

  /// Takes one E and M step, and returns the log-likelihood from before it.
  double step(Gaussians<Dim>& gaussians, const Points& points) {
    const double* sums = reduction_.sum(executor, pack(gaussians), points, true);
    shifts_.resize(gaussians.size());
    for (int k = 0; k < gaussians.size(); ++k) {
      shifts_[k] = maximize(sums + moments_offset + k * record_size(points.dim),
                            packed_.record(k) + 1, gaussians[k]);
    }
    return log_likelihood(packed_, sums);
  }

  /// Returns the log-likelihood, and takes no step.
  double evaluate(Gaussians<Dim>& gaussians, const Points& points) {
    return evaluate(pack(gaussians), points);
  }
  double evaluate(const PackedMixture<Scalar>& mixture, const Points& points) {
    return log_likelihood(mixture, reduction_.sum(executor, mixture, points, false));
  }

  /// Steps until `limits` end the run. It converged if its last gain is below the tolerance.
  Convergence run(Gaussians<Dim>& gaussians, const Points& points, const EmLimits& limits) {
    Convergence trace;
    iterate(trace, limits, [&] {
      trace.add(step(gaussians, points));
      return true;
    });
    return trace;
  }

  /// Makes `gaussians` the single Gaussian of all the points.
  void fit_one(Gaussians<Dim>& gaussians, const Points& points) {
    gaussians.resize(1);
    Gaussian<Dim>& one = gaussians[0];
    one.weight = 1;
    one.mean.resize(points.dim);
    one.covariance.setIdentity(points.dim, points.dim);
    for (int axis = 0; axis < points.dim; ++axis) {
      one.mean(axis) = points.rows(0)[axis * row_stride];
    }
    // The second step takes its moments about the true mean, and so is precise.
    run(gaussians, points, {2});
  }

  /// The Gaussians in the kernel's form, with the floor's term in each density. The result holds
  /// until the next call that takes Gaussians.
  const PackedMixture<Scalar>& pack(Gaussians<Dim>& gaussians) {
    return pack(gaussians, [this](const Gaussian<Dim>& gaussian) {
      const double share = settings.floor.small_sample_share(gaussian.weight * settings.count);
      double log_peak = whitening_.log_peak();
      for (Index i = 0; i < gaussian.mean.size(); ++i) {
        log_peak -= whitening_.precision(i) * settings.floor.variance(i, share) / 2;
      }
      return log_peak;
    });
  }

  /// For importance sampling: scores a point by weight² × exp(-distance² / 2), which is low in a
  /// light component and in the tail of any.
  const PackedMixture<Scalar>& pack_importance(Gaussians<Dim>& gaussians) {
    return pack(gaussians, [](const Gaussian<Dim>& gaussian) {
      return gaussian.weight > 0 ? std::log(gaussian.weight) : 0;
    });
  }

  /// Call this before `e_step` is called from several threads.
  void prepare_workers(int workers) { reduction_.prepare(workers); }

  /// The E step on one tile, under the Gaussians last packed.
  Posterior<Scalar>& e_step(const Points& points, Index tile, int worker = 0) {
    return reduction_.e_step(executor.simd, packed_, points.rows(tile), points.counts[tile],
                             worker);
  }

  /// The log-determinant of component k's covariance when it was last packed.
  double log_det(int k) const { return log_dets_[k]; }

  /// How far the last step moved component k's mean, in standard deviations.
  double shift(int k) const { return shifts_[k]; }

  /// Makes the weights sum to 1, and the covariances safe to round to Scalar.
  void finish(Gaussians<Dim>& gaussians) {
    scale_weights(gaussians, 1);
    for (auto& gaussian : gaussians) {
      constrain(gaussian.covariance);
      whitening_.template compute_regularized<Scalar>(gaussian.covariance);
    }
  }

  void reserve(const Capacity& capacity) {
    reduction_.reserve(capacity.components, capacity.dim);
    packed_.reserve(capacity.components, capacity.dim);
    packer_.reserve(capacity.components);
    log_dets_.reserve(capacity.components);
    shifts_.reserve(capacity.components);
  }

 private:
  template <class LogPeak>
  const PackedMixture<Scalar>& pack(Gaussians<Dim>& gaussians, const LogPeak& log_peak) {
    packer_.begin(packed_, gaussians.count(), gaussians[0].dim());
    packed_.cutoff = settings.cutoff;
    packed_.diagonal = settings.shape != Covariance::full;
    log_dets_.resize(gaussians.size());
    for (int k = 0; k < gaussians.size(); ++k) {
      Gaussian<Dim>& gaussian = gaussians[k];
      if (packed_.diagonal) constrain(gaussian.covariance);
      whitening_.template compute_regularized<Scalar>(gaussian.covariance);
      log_dets_[k] = whitening_.log_determinant();
      packer_.set(k, gaussian.weight, log_peak(gaussian), gaussian.mean, whitening_);
    }
    packer_.end();
    return packed_;
  }

  double per_weight() const { return 1 / settings.sample_weight; }

  double log_likelihood(const PackedMixture<Scalar>& mixture, const double* sums) const {
    return (sums[0] + sums[1] * mixture.offset) * per_weight() * ln_2;
  }

  /// Gives a covariance the chosen shape, and makes it no thinner than the noise.
  void constrain(Matrix<double, Dim>& covariance) {
    const std::vector<double>& noise = settings.noise;
    if (settings.shape == Covariance::full) {
      if (!noise.empty()) noise_limit_.apply(noise.data(), covariance);
      return;
    }
    const auto least = [&](Index i) {
      return noise.empty() ? 0 : noise.data()[i] * noise.data()[i];
    };
    const Index dim = covariance.rows();
    double common = 0;
    for (Index i = 0; i < dim; ++i) common += covariance(i, i) / static_cast<double>(dim);
    for (Index i = 0; i < dim; ++i) common = std::max(common, least(i));
    for (Index i = 0; i < dim; ++i) {
      for (Index j = 0; j < i; ++j) covariance(i, j) = covariance(j, i) = 0;
      covariance(i, i) =
          settings.shape == Covariance::spherical ? common : std::max(covariance(i, i), least(i));
    }
  }

  /// The M step of one component, whose `sums` are about `center`. One that no point reaches stays
  /// where it is, with no weight. Returns how far the mean moved, in standard deviations.
  double maximize(const double* sums, const Scalar* center, Gaussian<Dim>& gaussian) {
    constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
    gaussian.weight = 0;
    if (!(sums[0] > std::numeric_limits<Scalar>::min() / epsilon)) return 0;
    fit_to_sums(sums, gaussian);
    gaussian.weight *= per_weight();
    const double share = settings.floor.small_sample_share(gaussian.weight * settings.count);
    double squared_shift = 0;
    for (Index i = 0; i < gaussian.mean.size(); ++i) {
      const double shift = gaussian.mean(i);
      gaussian.mean(i) += center[i];
      // After a long move, a variance below this is only the rounding error of a subtraction.
      const double error = 4 * epsilon * shift * shift;
      double& variance = gaussian.covariance(i, i);
      variance = std::max(variance, error) + settings.floor.variance(i, share);
      if (shift != 0) squared_shift += shift * shift / variance;
    }
    constrain(gaussian.covariance);
    return std::sqrt(squared_shift);
  }

  EmReduction<Scalar, Dim> reduction_;
  PackedMixture<Scalar> packed_;
  Packer<Scalar, Dim> packer_;
  Whitening<Dim> whitening_;
  NoiseLimit<Dim> noise_limit_;
  Buffer<double> log_dets_;
  Buffer<double> shifts_;
};

}  // namespace fastgmm::detail
