// One EM iteration, on all of a sample or on a part of it.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/em/noise_limit.hpp"
#include "fastgmm/detail/kernel/parallel_em.hpp"
#include "fastgmm/detail/model/packing.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"
#include "fastgmm/detail/sampling/sample.hpp"

namespace fastgmm::detail {

/// Weights and log-likelihoods are shares of the whole sample's, also when the tiles are a part.
///
/// Each point counts as a blur with the floor's variances F. Its expected log density is
/// ln N(x; μ, Σ) - tr(Σ⁻¹ F) / 2, which Σ = scatter + F maximizes. So the floor is part of the
/// objective, and a component gains nothing by shrinking onto rounded values.
template <class Scalar, int Dim>
class Em {
 public:
  using Tiles = TileRange<Scalar>;

  Executor executor;
  Floor floor;
  NoiseLimit<Dim> noise;
  Covariance shape = Covariance::full;
  int cutoff = exact_cutoff<Scalar>;
  /// The number of points behind a weight of 1, for the blur of components that have few.
  double count = std::numeric_limits<double>::max();

  void use(const Sample<Scalar>& sample) { per_weight_ = 1 / sample.weight; }

  /// Takes another's settings, but none of its threads.
  void imitate(const Em& other) {
    executor.simd = other.executor.simd;
    floor = other.floor;
    noise = other.noise;
    shape = other.shape;
    cutoff = other.cutoff;
    count = other.count;
    per_weight_ = other.per_weight_;
  }

  /// Returns the log-likelihood from before the step.
  double step(Gaussians<Dim>& gaussians, const Tiles& tiles) {
    const double* sums = reduction_.sum(executor, pack(gaussians), tiles, true);
    moves_.resize(gaussians.count());
    for (int k = 0; k < gaussians.count(); ++k) {
      moves_[k] = maximize(sums + moments_offset + k * record_size(tiles.dim),
                           packed_.record(k) + 1, gaussians[k]);
    }
    return log_likelihood(packed_, sums);
  }

  double evaluate(Gaussians<Dim>& gaussians, const Tiles& tiles) {
    return evaluate(pack(gaussians), tiles);
  }
  double evaluate(const PackedMixture<Scalar>& mixture, const Tiles& tiles) {
    return log_likelihood(mixture, reduction_.sum(executor, mixture, tiles, false));
  }

  /// Steps until one gains less than `tolerance`, and returns the last log-likelihood seen.
  double converge(Gaussians<Dim>& gaussians, const Tiles& tiles, int most_steps, double tolerance) {
    double now = step(gaussians, tiles);
    for (int i = 1; i < most_steps; ++i) {
      const double before = std::exchange(now, step(gaussians, tiles));
      if (now - before < tolerance) break;
    }
    return now;
  }

  /// Makes `gaussians` the one Gaussian of all the tiles.
  void fit_one(Gaussians<Dim>& gaussians, const Tiles& tiles) {
    gaussians.resize(1);
    Gaussian<Dim>& one = gaussians[0];
    one.weight = 1;
    one.mean.resize(tiles.dim);
    one.covariance.setIdentity(tiles.dim, tiles.dim);
    for (int axis = 0; axis < tiles.dim; ++axis) {
      one.mean(axis) = tiles.rows(0)[axis * row_stride];
    }
    // The second step takes its moments about the true mean, and so is precise.
    step(gaussians, tiles);
    step(gaussians, tiles);
  }

  /// Also widens any covariance too thin for Scalar, and notes each component's area.
  const PackedMixture<Scalar>& pack(Gaussians<Dim>& gaussians) {
    return pack(gaussians, [this](const Gaussian<Dim>& gaussian) {
      const double handful = floor.handful_blur(gaussian.weight * count);
      double log_peak = whitening_.log_peak();
      for (Index i = 0; i < gaussian.mean.size(); ++i) {
        log_peak -= whitening_.precision(i) * floor.variance(i, handful) / 2;
      }
      return log_peak;
    });
  }

  /// Scores a point by weight² × exp(-distance² / 2): low in a light component, and in any tail.
  const PackedMixture<Scalar>& pack_commonness(Gaussians<Dim>& gaussians) {
    return pack(gaussians, [](const Gaussian<Dim>& gaussian) {
      return gaussian.weight > 0 ? std::log(gaussian.weight) : 0;
    });
  }

  /// Call before `expect` on several threads.
  void prepare_workers(int workers) { reduction_.prepare(workers); }

  /// The E step on one tile, under the Gaussians last packed.
  Posterior<Scalar>& expect(const Tiles& tiles, Index tile, int worker = 0) {
    return reduction_.e_step(executor.simd, packed_, tiles.rows(tile), tiles.counts[tile], worker);
  }

  /// The log-determinant of component k when it was last packed.
  double area(int k) const { return areas_[k]; }

  /// How far the last step moved its mean, in standard deviations.
  double move(int k) const { return moves_[k]; }

  /// Gives a covariance the chosen shape, and no less than the noise.
  void constrain(Matrix<double, Dim>& covariance) {
    const Index dim = covariance.rows();
    if (shape == Covariance::full) {
      if (!noise.empty()) noise.apply(covariance);
      return;
    }
    double common = 0;
    for (Index i = 0; i < dim; ++i) common += covariance(i, i) / static_cast<double>(dim);
    for (Index i = 0; i < dim; ++i) common = std::max(common, noise.variance(i));
    for (Index i = 0; i < dim; ++i) {
      for (Index j = 0; j < i; ++j) covariance(i, j) = covariance(j, i) = 0;
      covariance(i, i) =
          shape == Covariance::spherical ? common : std::max(covariance(i, i), noise.variance(i));
    }
  }

  /// Makes the weights sum to 1, and the covariances safe to round.
  void finish(Gaussians<Dim>& gaussians) {
    scale_weights(gaussians, 1);
    for (auto& gaussian : gaussians) {
      constrain(gaussian.covariance);
      whitening_.template compute_regularized<Scalar>(gaussian.covariance);
    }
  }

 private:
  template <class LogPeak>
  const PackedMixture<Scalar>& pack(Gaussians<Dim>& gaussians, const LogPeak& log_peak) {
    packer_.begin(packed_, gaussians.count(), gaussians[0].dim());
    packed_.cutoff = cutoff;
    packed_.diagonal = shape != Covariance::full;
    areas_.resize(gaussians.count());
    for (int k = 0; k < gaussians.count(); ++k) {
      Gaussian<Dim>& gaussian = gaussians[k];
      if (packed_.diagonal) constrain(gaussian.covariance);
      whitening_.template compute_regularized<Scalar>(gaussian.covariance);
      areas_[k] = whitening_.log_determinant();
      packer_.set(k, gaussian.weight, log_peak(gaussian), gaussian.mean, whitening_);
    }
    packer_.end();
    return packed_;
  }

  double log_likelihood(const PackedMixture<Scalar>& mixture, const double* sums) const {
    return (sums[0] + sums[1] * mixture.offset) * per_weight_ * ln_2;
  }

  /// The moments are about `center`. A component that no point reaches keeps its place. Returns how
  /// far the mean moved.
  double maximize(const double* moments, const Scalar* center, Gaussian<Dim>& gaussian) {
    constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
    const bool reached = moments[0] > std::numeric_limits<Scalar>::min() / epsilon;
    gaussian.weight = reached ? moments[0] * per_weight_ : 0;
    if (!reached) return 0;
    const Index dim = gaussian.mean.size();
    const double per_mass = 1 / moments[0];
    const double handful = floor.handful_blur(gaussian.weight * count);
    const double* first = moments + 1;
    const double* second = first + dim;
    double squared_move = 0;
    for (Index i = 0; i < dim; ++i) {
      const double shift = first[i] * per_mass;
      gaussian.mean(i) = center[i] + shift;
      for (Index j = 0; j <= i; ++j) {
        gaussian.covariance(i, j) = gaussian.covariance(j, i) =
            (*second++ - shift * first[j]) * per_mass;
      }
      // After a long move, anything below this is the subtraction's rounding error.
      const double error = 4 * epsilon * shift * shift;
      gaussian.covariance(i, i) =
          std::max(gaussian.covariance(i, i), error) + floor.variance(i, handful);
      if (shift != 0) squared_move += shift * shift / gaussian.covariance(i, i);
    }
    constrain(gaussian.covariance);
    return std::sqrt(squared_move);
  }

  EmReduction<Scalar, Dim> reduction_;
  PackedMixture<Scalar> packed_;
  Packer<Scalar, Dim> packer_;
  Whitening<Dim> whitening_;
  Buffer<double> areas_;
  Buffer<double> moves_;
  double per_weight_ = 1;
};

}  // namespace fastgmm::detail
