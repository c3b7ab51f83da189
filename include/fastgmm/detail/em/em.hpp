// One regularized EM iteration, on all of a sample or on a part of it.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "fastgmm/detail/em/constraints.hpp"
#include "fastgmm/detail/em/convergence.hpp"
#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/em/noise_limit.hpp"
#include "fastgmm/detail/kernel/parallel_em.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/model/packing.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"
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
  /// Whether whoever runs EM can work with covariances that are columns.
  bool allows_columns = false;
  /// Responsibilities below 2^-cutoff of a point's largest are zero.
  int cutoff = exact_cutoff<Scalar>;
  /// The total weight of the sample. Weights and log-likelihoods are divided by it, also on a part.
  double sample_weight = 1;
  /// The observations behind a mixture, for the floor of components that have few.
  double count = std::numeric_limits<double>::max();
  /// The size of the whole mixture. Each mean uses up one of a tied covariance's observations.
  int components = 1;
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
  /// The densities that steps have evaluated so far. It measures time, but is the same in every
  /// run.
  double work = 0;

  /// Whether covariances of this many axes should be kept as columns. See `is_column`.
  bool uses_columns(int dim) const {
    return Dim == Eigen::Dynamic && settings.allows_columns && dim > few_axes &&
           !has_correlations(settings.shape);
  }

  /// Until `unfocus`, EM sees only the points of these components. A tied covariance also serves
  /// the other points, whose scatter is taken to be its present value.
  void focus_on(const Gaussians<Dim>& group) {
    is_focused_ = settings.shape == Covariance::tied;
    if (is_focused_) outside_ = group[0];
  }
  void unfocus() { is_focused_ = false; }

  /// Takes one E and M step, and returns the log-likelihood from before it.
  double step(Gaussians<Dim>& gaussians, const Points& points) {
    const double* sums = reduction_.sum(executor, pack(gaussians), points, true);
    work += sums[2];
    shifts_.resize(gaussians.size());
    for (int k = 0; k < gaussians.size(); ++k) {
      shifts_[k] = maximize(sums + moments_offset + k * packed_.record_length(),
                            packed_.record(k) + 1, gaussians[k]);
    }
    const double before = log_likelihood(packed_, sums) + log_likelihood_outside(sums);
    if (settings.shape == Covariance::tied) tie(gaussians);
    return before;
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
    one.covariance.setZero(points.dim, uses_columns(points.dim) ? 1 : points.dim);
    for (int axis = 0; axis < points.dim; ++axis) {
      variance_on(one.covariance, axis) = 1;
      one.mean(axis) = points.rows(0)[axis * row_stride];
    }
    // The second step takes its moments about the true mean, and so is precise.
    run(gaussians, points, {2});
  }

  /// The Gaussians in the kernel's form, with the floor's term in each density. The result holds
  /// until the next call that takes Gaussians.
  const PackedMixture<Scalar>& pack(Gaussians<Dim>& gaussians) {
    return pack(gaussians, [this](const Gaussian<Dim>& gaussian) {
      const double share = small_sample_share(gaussian);
      double log_peak = whitening_.log_peak();
      for (Index i = 0; i < gaussian.mean.size(); ++i) {
        log_peak -= whitening_.precision(i) * floor_on(i, gaussian, share) / 2;
      }
      for (Index i = 0; is_flat() && i < gaussian.mean.size(); ++i) {
        for (Index j = 0; j <= i; ++j) {
          double product = 0;
          for (Index k = 0; k <= i; ++k) product += flat_widening(j, k) * whitening_(i, k);
          log_peak -= share * whitening_(i, j) * product / 2;
        }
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

  /// Whether it was then too thin for Scalar.
  bool was_too_thin(int k) const { return were_too_thin_[k]; }

  /// How far the last step moved component k's mean, in standard deviations.
  double shift(int k) const { return shifts_[k]; }

  /// Makes the weights sum to 1, and the covariances safe to round to Scalar.
  void finish(Gaussians<Dim>& gaussians) {
    scale_weights(gaussians, 1);
    if (settings.shape == Covariance::tied) tie(gaussians);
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
    were_too_thin_.reserve(capacity.components);
    shifts_.reserve(capacity.components);
  }

 private:
  template <class LogPeak>
  const PackedMixture<Scalar>& pack(Gaussians<Dim>& gaussians, const LogPeak& log_peak) {
    packer_.begin(packed_, gaussians.count(), gaussians[0].dim(),
                  !has_correlations(settings.shape));
    packed_.cutoff = settings.cutoff;
    log_dets_.resize(gaussians.size());
    were_too_thin_.assign(gaussians.size(), false);
    for (int k = 0; k < gaussians.size(); ++k) {
      Gaussian<Dim>& gaussian = gaussians[k];
      if (!has_correlations(settings.shape)) constrain(gaussian.covariance);
      if (k == 0 || settings.shape != Covariance::tied ||
          !are_equal(gaussians[k - 1].covariance, gaussian.covariance)) {
        were_too_thin_[k] = whitening_.template compute_regularized<Scalar>(gaussian.covariance);
      }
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

  /// What the points outside the focus add under the tied covariance that was last packed.
  double log_likelihood_outside(const double* sums) const {
    if (!is_focused_) return 0;
    const double weight = std::max(1 - sums[1] * per_weight(), 0.0);
    return weight * whitening_.mean_log_density(outside_.mean, outside_);
  }

  /// Gives a covariance the chosen shape, and makes it no thinner than the noise.
  void constrain(Matrix<double, Dim>& covariance) {
    if (!has_correlations(settings.shape)) {
      drop_correlations<Dim>(settings.shape, settings.noise, covariance);
    } else if (!settings.noise.empty()) {
      noise_limit_.apply(settings.noise.data(), covariance);
    }
  }

  void tie(Gaussians<Dim>& gaussians) {
    outside_.weight = std::max(1 - total_weight(gaussians), 0.0);
    pool_covariances(gaussians, is_focused_ ? &outside_ : nullptr);
    for (int k = 0; k < gaussians.size() && !settings.noise.empty(); ++k) {
      constrain(gaussians[k].covariance);
    }
  }

  double small_sample_share(const Gaussian<Dim>& gaussian) const {
    const double count = settings.shape == Covariance::tied
                             ? settings.count - settings.components + 1
                             : gaussian.weight * settings.count;
    const int fewest = has_correlations(settings.shape) ? gaussian.dim() + 1 : 2;
    return CovarianceFloor::small_sample_share(count, fewest);
  }

  bool is_flat() const {
    return !settings.floor.flat_widening.empty() && has_correlations(settings.shape);
  }

  double flat_widening(Index i, Index j) const {
    const Index dim = settings.floor.widening.size();
    return settings.floor.flat_widening[std::min(i, j) * dim + std::max(i, j)];
  }

  double floor_on(Index axis, const Gaussian<Dim>& gaussian, double share) const {
    return settings.floor.variance(axis, gaussian.mean(axis), is_flat() ? 0 : share);
  }

  /// The M step of one component, whose `sums` are about `center`. One that no point reaches stays
  /// where it is, with no weight. Returns how far the mean moved, in standard deviations.
  double maximize(const double* sums, const Scalar* center, Gaussian<Dim>& gaussian) {
    constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
    gaussian.weight = 0;
    if (!(sums[0] > std::numeric_limits<Scalar>::min() / epsilon)) return 0;
    fit_to_sums(sums, gaussian, packed_.diagonal);
    gaussian.weight *= per_weight();
    const double share = small_sample_share(gaussian);
    double squared_shift = 0;
    for (Index i = 0; i < gaussian.mean.size(); ++i) {
      const double shift = gaussian.mean(i);
      gaussian.mean(i) += center[i];
      // After a long move, a variance below this is only the rounding error of a subtraction.
      const double error = 4 * epsilon * shift * shift;
      double& variance = variance_on(gaussian.covariance, i);
      variance = std::max(variance, error) + floor_on(i, gaussian, share);
      for (Index j = 0; is_flat() && j < gaussian.mean.size(); ++j) {
        gaussian.covariance(j, i) += share * flat_widening(i, j);
      }
      if (shift != 0) squared_shift += shift * shift / variance;
    }
    if (settings.shape != Covariance::tied) constrain(gaussian.covariance);
    return std::sqrt(squared_shift);
  }

  EmReduction<Scalar, Dim> reduction_;
  PackedMixture<Scalar> packed_;
  Packer<Scalar, Dim> packer_;
  Whitening<Dim> whitening_;
  NoiseLimit<Dim> noise_limit_;
  Buffer<double> log_dets_;
  Buffer<double> shifts_;
  Buffer<bool> were_too_thin_;
  bool is_focused_ = false;
  Gaussian<Dim> outside_;
};

}  // namespace fastgmm::detail
