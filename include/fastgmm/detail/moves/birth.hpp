// The birth move: a narrow component starts where the points that a component explains worst crowd.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/moves/move.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

/// A group among a component's outliers.
template <int Dim>
struct OutlierGroup {
  Vector<double, Dim> place;
  /// Its weight, and roughly the log-likelihood that a component there would gain. Both are in the
  /// sample's units of weight.
  double weight = 0;
  double gain = 0;
};

/// The points that lie farthest from a Gaussian.
template <class Scalar, int Dim>
class Outliers {
 public:
  /// `parent` holds one Gaussian.
  Outliers(Em<Scalar, Dim>& em, Gaussians<Dim>& parent, const TileRange<Scalar>& points)
      : dim_(points.dim) {
    em.pack(parent);
    list_worst(em, points);
    Whitening<Dim> whitening;
    whitening.compute(parent[0].covariance);
    whitened_.resize(dim_, most);
    for (int i = 0; i < worst_.size(); ++i) {
      for (int row = 0; row < dim_; ++row) {
        double z = 0;
        for (auto j = static_cast<int>(whitening.first_column(row)); j <= row; ++j) {
          z += whitening(row, j) * (value(i, j) - parent[0].mean(j));
        }
        whitened_(row, i) = z;
      }
    }
  }

  /// The most promising group, or one with no gain. `total` is the weight of all the points.
  OutlierGroup<Dim> best_group(double total) const {
    OutlierGroup<Dim> best;
    best.place.setZero(dim_);
    // The worst outliers are each tried as a center, and the later ones more sparsely.
    for (int center = 0; center < worst_.size(); center += 1 + center / 4) {
      try_center(center, total, best);
    }
    return best;
  }

 private:
  /// A new group is sought among this many of the worst-explained points.
  static constexpr int most = 32;

  struct Outlier {
    /// In base 2, and zero at the parent's mean.
    Scalar log_density;
    const Scalar* point;

    bool operator<(const Outlier& other) const { return log_density < other.log_density; }
  };

  /// The row after the last axis holds the weight.
  double value(int outlier, int row) const { return worst_[outlier].point[row * row_stride]; }

  void list_worst(Em<Scalar, Dim>& em, const TileRange<Scalar>& points) {
    // A split finds the groups that lie nearer.
    const double nearest = tuning::moves::tail * dim_;
    auto limit = static_cast<Scalar>(-nearest / 2 * log2_e);
    for (Index tile = 0; tile < points.size; ++tile) {
      const Scalar* log_density = em.e_step(points, tile).log_density();
      alignas(64) Scalar limits[tile_points];
      std::fill_n(limits, tile_points, limit);
      Lane lanes[tile_points];
      const int below =
          select_greater(em.executor.simd, limits, log_density, points.counts[tile], lanes);
      for (int i = 0; i < below; ++i) {
        worst_.offer({log_density[lanes[i]], points.rows(tile) + lanes[i]});
      }
      if (worst_.is_full()) limit = worst_[most - 1].log_density;
    }
  }

  /// Sums what each outlier would gain from a narrow Gaussian on the one at `center`.
  void try_center(int center, double total, OutlierGroup<Dim>& best) const {
    const double variance = tuning::moves::birth_variance;
    double members = 0;
    double advantage = 0;
    for (int i = 0; i < worst_.size(); ++i) {
      double squared = 0;
      for (int row = 0; row < dim_; ++row) {
        const double gap = whitened_(row, i) - whitened_(row, center);
        squared += gap * gap;
      }
      if (squared > tuning::moves::tail * dim_ * variance) continue;
      members += value(i, dim_);
      advantage -= value(i, dim_) * (worst_[i].log_density * ln_2 + squared / variance / 2);
    }
    if (members <= 0) return;
    const double gain =
        advantage + members * (std::log(members / total) - dim_ * std::log(variance) / 2 - 1);
    if (gain <= best.gain) return;
    best.gain = gain;
    best.weight = members;
    for (int axis = 0; axis < dim_; ++axis) best.place(axis) = value(center, axis);
  }

  int dim_;
  TopK<Outlier, most> worst_;
  /// Column i is outlier i, in the frame where the parent is a standard normal.
  Matrix<double, Dim, most> whitened_;
};

/// Offers the parent with a narrow child on its most promising outliers, if that gains. The parent
/// must have been measured.
template <class Scalar, int Dim>
void offer_birth(ProposalScorer<Scalar, Dim>& scorer) {
  const double sample_weight = scorer.em().settings.sample_weight;
  const double total = scorer.current()[0].weight * sample_weight;
  const OutlierGroup<Dim> group =
      Outliers<Scalar, Dim>(scorer.em(), scorer.current(), scorer.points()).best_group(total);
  if (group.gain <= tuning::penalty::promising * scorer.penalty().lowest() * sample_weight) return;
  split_off(scorer.current()[0], group.place, std::min(0.5, group.weight / total),
            tuning::moves::birth_variance, scorer.candidate());
  scorer.offer({tuning::convergence::short_steps}, 0);
}

/// Tries a birth in every component. That is cheap enough to do in each update.
template <class Scalar, int Dim>
class Birth final : public Move<Scalar, Dim> {
 public:
  void select(const Population<Dim>& population, Proposals<Dim>& proposals) override {
    for (int k = 0; k < population.size(); ++k) proposals.add(k);
  }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override {
    if (scorer.measure_parent()) offer_birth(scorer);
  }
};

}  // namespace fastgmm::detail
