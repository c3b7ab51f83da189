// Greedy k-means++: where the baselines' components start.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "fastgmm/detail/model/gaussians.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/support/jitter.hpp"

namespace fastgmm::detail {

/// A seed is the best of a few points, drawn in proportion to their squared distance from the seeds
/// before it.
template <class Scalar, int Dim>
class KMeansPlusPlus {
 public:
  explicit KMeansPlusPlus(std::uint32_t seed) : key_(std::uint64_t{seed} << 32U) {}

  /// Distances are in units of each axis's deviation in `overall`. The seeds point into `sample`.
  void draw(int count, const Sample<Scalar>& sample, const Gaussian<Dim>& overall) {
    tiles_ = sample.tiles.range();
    precision_ = overall.covariance.diagonal().cwiseInverse();
    const int candidates = 2 + static_cast<int>(std::log(count));
    seeds_.resize(count);
    distances_.assign(sample.size, 1);
    for (int k = 0; k < count; ++k) {
      double least = std::numeric_limits<double>::max();
      for (int candidate = 0; candidate < (k == 0 ? 1 : candidates); ++candidate) {
        const Scalar* point = draw_point();
        const double total = try_seed(point, k == 0);
        if (candidate > 0 && total >= least) continue;
        least = total;
        seeds_[k] = point;
        std::swap(tried_, best_);
      }
      std::swap(distances_, best_);
    }
  }

  Scalar operator()(int k, int axis) const { return seeds_[k][axis * row_stride]; }

 private:
  template <class Visit>
  void for_each_point(const Visit& visit) const {
    for (Index tile = 0, i = 0; tile < tiles_.size; ++tile) {
      for (int lane = 0; lane < tiles_.counts[tile]; ++lane) visit(i++, tiles_.rows(tile) + lane);
    }
  }

  const Scalar* draw_point() {
    double total = 0;
    for (const double distance : distances_) total += distance;
    double left = total * jitter(key_++);
    const Scalar* drawn = tiles_.rows(0);
    for_each_point([&](Index i, const Scalar* point) {
      if (left >= 0) drawn = point;
      left -= distances_[i];
    });
    return drawn;
  }

  /// Fills `tried_` with each point's squared distance from its nearest seed, and returns the sum.
  double try_seed(const Scalar* seed, bool is_first) {
    tried_.resize(distances_.size());
    double total = 0;
    for_each_point([&](Index i, const Scalar* point) {
      double distance = 0;
      for (Index axis = 0; axis < precision_.size(); ++axis) {
        const double gap = point[axis * row_stride] - seed[axis * row_stride];
        distance += gap * gap * precision_(axis);
      }
      total += tried_[i] = is_first ? distance : std::min(distances_[i], distance);
    });
    return total;
  }

  TileRange<Scalar> tiles_;
  Vector<double, Dim> precision_;
  Buffer<const Scalar*> seeds_;
  // Each point's squared distance: from the seeds so far, with a candidate, and with the best one.
  Buffer<double> distances_;
  Buffer<double> tried_;
  Buffer<double> best_;
  std::uint64_t key_;
};

}  // namespace fastgmm::detail
