// Lists each component's points, so that a move can be scored without a pass over all of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/simd/select.hpp"

namespace fastgmm::detail {

/// A point belongs to each component in proportion to its responsibility. By Jensen's inequality,
/// whatever a change to some components gains on their points, it gains at least on the sample.
template <class Scalar, int Dim>
class SoftPartition {
 public:
  /// Lists the points of the components marked in `wanted`, or of all if that is null.
  void compute(Em<Scalar, Dim>& em, Gaussians<Dim>& gaussians, const Sample<Scalar>& sample,
               const bool* wanted) {
    const TileRange<Scalar> tiles = source_ = sample.tiles.range();
    // The roulette's noise must stay below that of the counts, where a point stands for many.
    const double observations = sample.count / static_cast<double>(sample.size);
    least_ = static_cast<Scalar>(usual_least / std::max(observations, 1.0));
    sample_weight_ = sample.weight;
    simd_ = em.executor.simd;
    ThreadPool& workers = em.executor.workers;
    const bool parallel =
        workers.should_parallelize(pass_operations(em.pack(gaussians), tiles.size * tile_points));
    // The lists are read in the order of the tiles, so the number of chunks changes nothing.
    chunk_count_ = parallel ? 4 * workers.threads() : 1;
    chunks_.resize(std::max(chunks_.count(), chunk_count_));
    em.prepare_workers(parallel ? workers.threads() : 1);
    workers.for_each(chunk_count_, parallel, [&](Index index, int worker) {
      Chunk& chunk = chunks_[index];
      chunk.runs.clear();
      // Most points are listed once or twice.
      chunk.reserve_entries(2 * (tiles.size / chunk_count_ + 1) * tile_points);
      chunk.last_run.assign(gaussians.size(), -1);
      for (Index tile = tiles.size * index / chunk_count_;
           tile < tiles.size * (index + 1) / chunk_count_; ++tile) {
        list_tile(em.e_step(tiles, tile, worker), tile, wanted, chunk);
      }
    });
  }

  /// Copies the points of the given components into `gathered`, each with its weight times its
  /// responsibility.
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

  /// The log-likelihood, in nats per point, that the other components would lose on
  /// k's points if they took them as they stand: -Σ weight × ln(1 - responsibility). The sum stops
  /// once it passes `enough`.
  double loss_without(int k, double enough) const {
    enough *= sample_weight_;
    double loss = 0;
    for_each_run(k, [&](Index tile, const Lane* lanes, const Scalar* weights, int size) {
      for (int i = 0; i < size && loss <= enough; ++i) {
        const double responsibility = weights[i] / source_.weights(tile)[lanes[i]];
        // So near 1, the logarithm would be rounding error.
        const bool alone = responsibility > 0.99999;
        loss += alone ? 2 * enough : -weights[i] * std::log(1 - responsibility) / responsibility;
      }
    });
    return loss / sample_weight_;
  }

  /// Calls `visit(tile)` for each tile in which component k has listed points.
  template <class Visit>
  void for_each_tile(int k, const Visit& visit) const {
    for_each_run(k, [&](Index tile, const Lane*, const Scalar*, int) { visit(tile); });
  }

  Index tile_count() const { return source_.size; }

  void reserve(const Capacity& capacity) {
    // On average, a point is listed for at most 1 / least components.
    const auto entries = static_cast<Index>(static_cast<double>(capacity.points) / usual_least);
    if (chunks_.empty()) chunks_.emplace_back();
    chunks_[0].reserve_entries(entries);
    chunks_[0].runs.reserve(capacity.tiles() * capacity.components);
    chunks_[0].last_run.reserve(capacity.components);
  }

 private:
  /// A smaller responsibility is raised to this or dropped, with odds that keep its expected value
  /// (Russian roulette). Plain dropping would trim every tail, and Gaussians would not look
  /// Gaussian.
  static constexpr double usual_least = 1.0 / 8;

  /// One component's points in one tile. Its runs form a list, from the last backward.
  struct Run {
    Index tile;
    Index first;
    Index previous;
    int count;
  };

  /// The lists of the tiles that one task reads.
  struct Chunk {
    Buffer<Run> runs;
    Buffer<Index> last_run;
    Buffer<Lane> lanes;
    Buffer<Scalar> weights;

    void reserve_entries(Index entries) {
      lanes.reserve(entries);
      weights.reserve(entries);
    }
  };

  template <class Visit>
  void for_each_run(int k, const Visit& visit) const {
    for (int index = chunk_count_ - 1; index >= 0; --index) {
      const Chunk& chunk = chunks_[index];
      for (Index at = chunk.last_run[k]; at >= 0; at = chunk.runs[at].previous) {
        const Run& run = chunk.runs[at];
        visit(run.tile, chunk.lanes.data() + run.first, chunk.weights.data() + run.first,
              run.count);
      }
    }
  }

  void list_tile(Posterior<Scalar>& posterior, Index tile, const bool* wanted, Chunk& chunk) const {
    constexpr std::uint32_t golden = 0x9E3779B9U;
    // The padding has no weight, and so a scale of 0.
    constexpr Scalar tiny = std::numeric_limits<Scalar>::min();
    const Scalar least = least_;
    const int size = source_.counts[tile];
    const Scalar* weights = source_.weights(tile);
    const Scalar* scale = posterior.scale();
    // A point is kept if its responsibility exceeds its threshold, which is uniform below `least`.
    alignas(64) Scalar thresholds[tile_points];
    auto phase = static_cast<std::uint32_t>(tile * tile_points) * golden;
    for (int group = 0; group < size; group += lane_group) {
      // A constant count lets -O2 vectorize.
      for (int i = group; i < group + lane_group; ++i, phase += golden) {
        const auto chance = static_cast<Scalar>(static_cast<std::int32_t>(phase >> 8U));
        thresholds[i] = weights[i] / (scale[i] + tiny) * chance * (least / (1 << 24));
      }
    }
    for (int entry = 0; entry < posterior.active; ++entry) {
      const int k = posterior.component(entry);
      if (wanted != nullptr && !wanted[k]) continue;
      const Index first =
          chunk.runs.empty() ? 0 : chunk.runs.back().first + chunk.runs.back().count;
      Lane* lanes = chunk.lanes.resize(first + tile_points) + first;
      Scalar* out = chunk.weights.resize(first + tile_points) + first;
      const Scalar* joint = posterior.unnormalized(entry);
      const int count = select_greater(simd_, joint, thresholds, size, lanes);
      for (int i = 0; i < count; ++i) {
        out[i] = std::max(joint[lanes[i]] * scale[lanes[i]], least * weights[lanes[i]]);
      }
      if (count > 0) {
        chunk.runs.push_back(
            {tile, first, std::exchange(chunk.last_run[k], chunk.runs.size()), count});
      }
    }
  }

  TileRange<Scalar> source_;
  SimdLevel simd_ = SimdLevel::scalar;
  Buffer<Chunk> chunks_;
  int chunk_count_ = 0;
  double sample_weight_ = 1;
  Scalar least_ = 0;
};

}  // namespace fastgmm::detail
