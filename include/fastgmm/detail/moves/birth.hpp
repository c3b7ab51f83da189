// Finds where a small group may hide among the points that a Gaussian explains worst.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/simd/select.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Birthplace {
 public:
  Vector<double, Dim> place;
  /// The weight of the group, in the tiles' units, and roughly the log-likelihood it would gain.
  double weight = 0;
  double gain = 0;

  /// `parent` is one Gaussian, and `total` is the weight of its points.
  void find(Em<Scalar, Dim>& em, Gaussians<Dim>& parent, const TileRange<Scalar>& points,
            double total) {
    em.pack(parent);
    list_worst(em, points);
    whitening_.compute(parent[0].covariance);
    const int dim = points.dim;
    whitened_.resize(Index{dim} * most);
    for (int i = 0; i < count_; ++i) {
      for (int row = 0; row < dim; ++row) {
        double z = 0;
        for (int j = 0; j <= row; ++j) z += whitening_(row, j) * (value(i, j) - parent[0].mean(j));
        whitened_[i * dim + row] = z;
      }
    }
    gain = 0;
    place.resize(dim);
    for (int seed = 0; seed < count_; seed += 1 + seed / 4) consider(seed, dim, total);
  }

  /// The newborn's covariance, as a share of the parent's.
  static constexpr double narrowing = 0.1;

 private:
  static constexpr int most = 32;

  struct Outlier {
    /// In base 2, and zero at the parent's mean.
    Scalar log_density;
    const Scalar* at;
  };

  double value(int outlier, int row) const { return worst_[outlier].at[row * row_stride]; }

  void list_worst(Em<Scalar, Dim>& em, const TileRange<Scalar>& points) {
    // Points nearer than this are common enough for a plain split to find their groups.
    const double dim = points.dim;
    auto bar = static_cast<Scalar>(-(dim + 2 * std::sqrt(2 * dim)) / 2 * log2_e);
    count_ = 0;
    for (Index tile = 0; tile < points.size; ++tile) {
      const Scalar* log_density = em.expect(points, tile).log_density();
      alignas(64) Scalar bars[tile_points];
      std::fill_n(bars, tile_points, bar);
      Lane lanes[tile_points];
      const int below =
          select_greater(em.executor.simd, bars, log_density, points.counts[tile], lanes);
      for (int i = 0; i < below; ++i) {
        const int lane = lanes[i];
        if (log_density[lane] >= bar) continue;
        int at = count_;
        for (; at > 0 && worst_[at - 1].log_density > log_density[lane]; --at) {
          worst_[at] = worst_[at - 1];
        }
        worst_[at] = {log_density[lane], points.rows(tile) + lane};
        count_ = std::min(count_ + 1, most);
        if (count_ == most) bar = worst_[most - 1].log_density;
      }
    }
  }

  /// Sums, over the outliers, what each would gain from a narrow Gaussian at the seed.
  void consider(int seed, int dim, double total) {
    double members = 0;
    double advantage = 0;
    for (int i = 0; i < count_; ++i) {
      double squared = 0;
      for (int row = 0; row < dim; ++row) {
        const double gap = whitened_[i * dim + row] - whitened_[seed * dim + row];
        squared += gap * gap;
      }
      if (squared > 3 * dim * narrowing) continue;
      members += value(i, dim);
      advantage -= value(i, dim) * (worst_[i].log_density * ln_2 + squared / narrowing / 2);
    }
    if (members <= 0) return;
    const double found =
        advantage + members * (std::log(members / total) - dim * std::log(narrowing) / 2 - 1);
    if (found <= gain) return;
    gain = found;
    weight = members;
    for (int axis = 0; axis < dim; ++axis) place(axis) = value(seed, axis);
  }

  Outlier worst_[most + 1] = {};
  int count_ = 0;
  Buffer<double> whitened_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
