// Each component's own points, so that a move can be tried without a pass over all of them.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/simd/select.hpp"

namespace fastgmm::detail {

/// A point belongs to each component in proportion to its responsibility. By Jensen's inequality,
/// whatever a change to some components gains on their own points, it gains at least on all.
template <class Scalar, int Dim>
class OwnPoints {
 public:
  /// Lists the points of the components marked in `wanted`, or of all if that is null.
  void find(Em<Scalar, Dim>& em, Gaussians<Dim>& gaussians, const TileRange<Scalar>& tiles,
            const bool* wanted) {
    source_ = tiles;
    simd_ = em.executor.simd;
    ThreadPool& workers = em.executor.workers;
    const bool shared =
        workers.should_parallelize(pass_operations(em.pack(gaussians), tiles.size * tile_points));
    // The lists are read in the order of the tiles, so the number of parts changes nothing.
    part_count_ = shared ? 4 * workers.threads() : 1;
    parts_.resize(std::max(parts_.count(), part_count_));
    em.prepare_workers(shared ? workers.threads() : 1);
    workers.for_each(part_count_, shared, [&](Index index, int worker) {
      Part& part = parts_[index];
      part.runs.clear();
      part.reserve(2 * (tiles.size / part_count_ + 1) * tile_points);
      part.last_run.assign(gaussians.count(), -1);
      for (Index tile = tiles.size * index / part_count_;
           tile < tiles.size * (index + 1) / part_count_; ++tile) {
        list_tile(em.expect(tiles, tile, worker), tile, wanted, part);
      }
    });
  }

  /// Puts the points of the given components together.
  TileRange<Scalar> gather(const int* components, int count, Tiles<Scalar>& gathered) const {
    gathered.reset(source_.dim);
    for (int i = 0; i < count; ++i) {
      for_each_run(components[i],
                   [&](Index tile, const Lane* lanes, const Scalar* weights, int size) {
                     gathered.template append<Dim>(source_.rows(tile), lanes, weights, size);
                   });
    }
    gathered.close();
    return gathered.range();
  }

  /// The log-likelihood, in the tiles' units of weight, that the other components would lose on
  /// k's points if they took them as they stand: -Σ weight × ln(1 - responsibility). Counting stops
  /// once it passes `enough`.
  double loss_without(int k, double enough) const {
    double loss = 0;
    for_each_run(k, [&](Index tile, const Lane* lanes, const Scalar* weights, int size) {
      for (int i = 0; i < size && loss <= enough; ++i) {
        const double responsibility = weights[i] / source_.weights(tile)[lanes[i]];
        const bool alone = responsibility > 0.99999;
        loss += alone ? 2 * enough : -weights[i] * std::log(1 - responsibility) / responsibility;
      }
    });
    return loss;
  }

  void reserve(Index entries) { parts_[0].reserve(entries); }

 private:
  /// A smaller responsibility is either raised to this or dropped, with odds that keep its
  /// expected value. Plain dropping would trim every tail, and Gaussians would not look Gaussian.
  static constexpr Scalar least = Scalar{1} / 8;

  /// One component's points in one tile.
  struct Run {
    Index tile;
    Index first;
    Index previous;
    int count;
  };

  struct Part {
    Buffer<Run> runs;
    Buffer<Index> last_run;
    Buffer<Lane> lanes;
    Buffer<Scalar> weights;

    void reserve(Index entries) {
      runs.reserve(entries / 8);
      lanes.reserve(entries);
      weights.reserve(entries);
    }
  };

  template <class Visit>
  void for_each_run(int k, const Visit& visit) const {
    for (int index = part_count_ - 1; index >= 0; --index) {
      const Part& part = parts_[index];
      for (Index at = part.last_run[k]; at >= 0; at = part.runs[at].previous) {
        const Run& run = part.runs[at];
        visit(run.tile, part.lanes.data() + run.first, part.weights.data() + run.first, run.count);
      }
    }
  }

  void list_tile(Posterior<Scalar>& posterior, Index tile, const bool* wanted, Part& part) const {
    constexpr std::uint32_t golden = 0x9E3779B9U;
    // The padding has no weight.
    constexpr Scalar tiny = std::numeric_limits<Scalar>::min();
    const int size = source_.counts[tile];
    const Scalar* weights = source_.weights(tile);
    const Scalar* scale = posterior.scale();
    // A point is listed where its share is above its lot.
    alignas(64) Scalar lots[tile_points];
    auto phase = static_cast<std::uint32_t>(tile * tile_points) * golden;
    for (int group = 0; group < size; group += lane_group) {
      // A constant count lets -O2 vectorize.
      for (int i = group; i < group + lane_group; ++i, phase += golden) {
        const auto chance = static_cast<Scalar>(static_cast<std::int32_t>(phase >> 8U));
        lots[i] = weights[i] / (scale[i] + tiny) * chance * (least / (1 << 24));
      }
    }
    for (int turn = 0; turn < posterior.active; ++turn) {
      const int k = posterior.component(turn);
      if (wanted != nullptr && !wanted[k]) continue;
      const Index first =
          part.runs.empty() ? 0 : part.runs.end()[-1].first + part.runs.end()[-1].count;
      Lane* lanes = part.lanes.resize(first + tile_points) + first;
      Scalar* out = part.weights.resize(first + tile_points) + first;
      const Scalar* share = posterior.unnormalized(turn);
      const int count = select_greater(simd_, share, lots, size, lanes);
      for (int i = 0; i < count; ++i) {
        out[i] = std::max(share[lanes[i]] * scale[lanes[i]], least * weights[lanes[i]]);
      }
      if (count > 0) {
        part.runs.push_back(
            {tile, first, std::exchange(part.last_run[k], part.runs.size()), count});
      }
    }
  }

  TileRange<Scalar> source_;
  SimdLevel simd_ = SimdLevel::scalar;
  Buffer<Part> parts_;
  int part_count_ = 0;
};

}  // namespace fastgmm::detail
