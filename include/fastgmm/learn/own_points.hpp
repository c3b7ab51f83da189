// Each component's own points, so that a move can be tried without a pass over all of them.
#pragma once

#include <algorithm>

#include "fastgmm/learn/em.hpp"

namespace fastgmm::detail {

/// A point belongs to each component in proportion to its responsibility. By Jensen's inequality,
/// whatever a change to some components gains on their own points, it gains at least on all.
template <class Scalar, int Dim>
class OwnPoints {
 public:
  /// Lists the points of the components for which `wanted(k)` holds.
  template <class Wanted>
  void find(Em<Scalar, Dim>& em, Gaussians<Dim>& gaussians, const kernel::TileRange<Scalar>& tiles,
            const Wanted& wanted) {
    source_ = tiles;
    em.pack(gaussians);
    runs_.clear();
    last_run_.assign(gaussians.size(), -1);
    Index used = 0;
    for (Index tile = 0; tile < tiles.size; ++tile) {
      auto& posterior = em.expect(tiles, tile);
      draw_lots(tile);
      for (int turn = 0; turn < posterior.turns; ++turn) {
        const int k = posterior.component(turn);
        if (!wanted(k)) continue;
        lanes_.resize(used + kernel::tile_points);
        weights_.resize(used + kernel::tile_points);
        const int count = list(posterior.share(turn), posterior.scale(), tile, used);
        if (count == 0) continue;
        runs_.push_back({tile, used, std::exchange(last_run_[k], runs_.size()), count});
        used += count;
      }
    }
  }

  /// The points of the given components together. Valid until the next call.
  kernel::TileRange<Scalar> gather(const int* components, int count) {
    gathered_.reset(source_.dim);
    for (int i = 0; i < count; ++i) {
      for (Index at = last_run_[components[i]]; at >= 0; at = runs_[at].previous) {
        const Run& run = runs_[at];
        gathered_.append(source_.rows(run.tile), lanes_.data() + run.first,
                         weights_.data() + run.first, run.count);
      }
    }
    gathered_.close();
    return gathered_.range();
  }

  /// The log-likelihood, in the tiles' units of weight, that the other components would lose on
  /// k's points if they took them as they stand: -Σ weight × ln(1 - responsibility).
  double loss_without(int k) const {
    double loss = 0;
    for (Index at = last_run_[k]; at >= 0; at = runs_[at].previous) {
      const Run& run = runs_[at];
      for (Index i = run.first; i < run.first + run.count; ++i) {
        const double responsibility = weights_[i] / source_.weights(run.tile)[lanes_[i]];
        if (responsibility > 0.99999) return std::numeric_limits<double>::max();
        loss -= weights_[i] * std::log1p(-responsibility) / responsibility;
      }
    }
    return loss;
  }

  void reserve(Index entries) {
    runs_.reserve(entries / 8);
    lanes_.reserve(entries);
    weights_.reserve(entries);
    gathered_.reserve(kernel::tiles_for(entries));
  }

 private:
  /// A smaller responsibility is either raised to this or dropped, with odds that keep its
  /// expected value. Plain dropping would trim every tail, and Gaussians would not look Gaussian.
  static constexpr Scalar least = Scalar{1} / 8;

  struct Run {
    Index tile;
    Index first;
    Index previous;
    int count;
  };

  void draw_lots(Index tile) {
    constexpr std::uint32_t golden = 0x9E3779B9U;
    const Scalar* weights = source_.weights(tile);
    auto phase = static_cast<std::uint32_t>(tile * kernel::tile_points) * golden;
    for (int i = 0; i < source_.counts[tile]; ++i, phase += golden) {
      lots_[i] = weights[i] * static_cast<Scalar>(phase >> 8U) * (least / (1 << 24));
    }
  }

  int list(const Scalar* share, const Scalar* scale, Index tile, Index first) {
    int* lanes = lanes_.data() + first;
    int count = 0;
    const int size = source_.counts[tile];
    for (int i = 0; i < size; ++i) {
      lanes[count] = i;
      count += static_cast<int>(share[i] * scale[i] > lots_[i]);
    }
    const Scalar* weights = source_.weights(tile);
    Scalar* out = weights_.data() + first;
    for (int i = 0; i < count; ++i) {
      out[i] = std::max(share[lanes[i]] * scale[lanes[i]], least * weights[lanes[i]]);
    }
    return count;
  }

  kernel::TileRange<Scalar> source_;
  kernel::Tiles<Scalar> gathered_;
  kernel::Buffer<Run> runs_;
  kernel::Buffer<Index> last_run_;
  kernel::Buffer<int> lanes_;
  kernel::Buffer<Scalar> weights_;
  Scalar lots_[kernel::tile_points] = {};
};

}  // namespace fastgmm::detail
