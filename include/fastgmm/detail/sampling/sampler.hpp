// Draws a weighted sample of an input. The same input always gives the same sample.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/sampling/stratified.hpp"
#include "fastgmm/detail/search/tuning.hpp"

namespace fastgmm::detail {

template <class Scalar>
struct SampleRequest {
  /// About this many usable points are read, and about `size` of them are kept.
  Index candidates = 0;
  Index size = 0;
  /// If not null, the points that score lowest under it are all kept, with their own small weights,
  /// so that a rare group is not missed.
  const PackedMixture<Scalar>* importance = nullptr;
  /// If not null, it receives the index in the input of each point that is kept.
  Buffer<Index>* indices = nullptr;
};

template <class Scalar, int Dim>
class Sampler {
 public:
  void draw(Executor& executor, const Input<Scalar>& input, const SampleRequest<Scalar>& request,
            Sample<Scalar>& sample) {
    using tuning::sampling::rare_share;
    const Index total = input.points.size();
    const Index size = request.size;
    SamplingRule<Scalar> rule{&input, executor.simd};
    rule.importance = request.importance;
    const double usable = size < total ? run_pilot(rule) : 1;
    // Weight may lie anywhere, so weighted points are all read.
    const double wanted = static_cast<double>(std::max(request.candidates, size)) / usable;
    const bool all = input.weights != nullptr || wanted > static_cast<double>(total);
    rule.candidates = all ? total : static_cast<Index>(wanted);
    const double thinning = static_cast<double>(rule.candidates) * usable /
                            static_cast<double>(std::max<Index>(size, 1));
    if (thinning > 1) {
      rule.step = thinning / (rule.importance != nullptr ? 1 - rare_share : 1);
      rule.rare_below = pilot_quantile(rare_share / thinning);
    } else {
      rule.importance = nullptr;
    }
    sample.tiles.reset(input.points.dim());
    sample.tiles.reserve(sample.dim(), tiles_for(std::min(rule.candidates, size + size / 4)));
    pick(executor.workers, rule, request.indices, sample);
    // Nearly all the weight may lie on points that are not usable.
    if (sample.size == 0 && !sample.is_complete) {
      pick(executor.workers, {&input, executor.simd, total}, request.indices, sample);
    }
  }

  void reserve(const Capacity& capacity) {
    samplers_[0].reserve(capacity);
    pilot_scores_.reserve(pilot_points);
  }

 private:
  static constexpr Index pilot_points = 768;

  /// The part of the sample that one task draws.
  struct Chunk {
    Tiles<Scalar> tiles;
    SamplingTotals totals;
    Index first_tile = 0;
  };

  /// Scores a few points, or more where nearly all are missing, and returns the share of the input
  /// that is usable.
  double run_pilot(SamplingRule<Scalar> rule) {
    constexpr double fewest_usable = 8;
    constexpr Index growth = 32;
    const Index total = rule.input->points.size();
    double usable = 0;
    while (usable < fewest_usable && rule.candidates < total) {
      rule.candidates = std::min(std::max(pilot_points, growth * rule.candidates), total);
      usable = 0;
      pilot_scores_.clear();
      for (Index first = 0; first < rule.candidates; first += tile_points) {
        const ScannedTile<Scalar>& tile = samplers_[0].read(rule, first);
        usable += tile.usable;
        for (int i = 0; rule.importance != nullptr && i < tile.count; ++i) {
          if (tile.is_usable(i)) pilot_scores_.push_back(tile.argmax.log_joint[i]);
        }
      }
    }
    // The share is rounded to a power of √2, so that similar batches get the same candidates.
    const double share = std::max(usable, 1.0) / static_cast<double>(rule.candidates);
    return std::exp2(std::round(2 * std::log2(share)) / 2);
  }

  Scalar pilot_quantile(double share) {
    if (pilot_scores_.empty()) return log_of_zero<Scalar>;
    const auto rank = static_cast<Index>(share * static_cast<double>(pilot_scores_.size()));
    std::nth_element(pilot_scores_.begin(), pilot_scores_.begin() + rank, pilot_scores_.end());
    return pilot_scores_[rank];
  }

  /// The chunks depend on the input alone, so the number of threads changes nothing.
  void pick(ThreadPool& workers, const SamplingRule<Scalar>& rule, Buffer<Index>* indices,
            Sample<Scalar>& sample) {
    constexpr Index most_chunks = 32;
    constexpr Index fewest_tiles = 128;
    const Index length =
        tile_points * std::max(fewest_tiles, tiles_for(rule.candidates) / most_chunks + 1);
    const Index count = (rule.candidates + length - 1) / length;
    const auto end = [&](Index i) { return std::min(rule.candidates, (i + 1) * length); };
    constexpr double operations_per_candidate = 100;
    const bool parallel = workers.should_parallelize(operations_per_candidate *
                                                     static_cast<double>(rule.candidates)) &&
                          count > 1 && rule.step > 0 && indices == nullptr;
    if (indices != nullptr) indices->clear();
    SamplingTotals totals;
    if (parallel) {
      chunks_.resize(count);
      samplers_.prepare(workers.threads());
      workers.for_each(count, true, [&](Index i, int worker) {
        constexpr double with_rare_points = 1.3;
        const double expected = with_rare_points * static_cast<double>(length) / rule.step;
        Chunk& chunk = chunks_[i];
        chunk.tiles.reset(sample.dim());
        chunk.tiles.reserve(sample.dim(), tiles_for(static_cast<Index>(expected)));
        chunk.totals = samplers_[worker].pick(rule, i * length, end(i), chunk.tiles, nullptr);
      });
      totals = join_chunks(workers, sample.tiles);
    } else {
      for (Index i = 0; i < count; ++i) {
        totals.add(samplers_[0].pick(rule, i * length, end(i), sample.tiles, indices));
      }
    }
    set_counts(rule, totals, sample);
  }

  SamplingTotals join_chunks(ThreadPool& workers, Tiles<Scalar>& tiles) {
    SamplingTotals totals;
    for (Chunk& chunk : chunks_) {
      totals.add(chunk.totals);
      chunk.first_tile = tiles.size();
      for (Index tile = 0; tile < chunk.tiles.size(); ++tile) {
        tiles.add_tile(chunk.tiles.count(tile));
      }
    }
    workers.for_each(chunks_.size(), true, [&](Index i, int /*worker*/) {
      const auto from = chunks_[i].tiles.range();
      std::copy(from.rows(0), from.rows(from.size), tiles.rows(chunks_[i].first_tile));
    });
    return totals;
  }

  static void set_counts(const SamplingRule<Scalar>& rule, const SamplingTotals& totals,
                         Sample<Scalar>& sample) {
    const Input<Scalar>& input = *rule.input;
    sample.size = totals.size;
    sample.skipped = totals.skipped;
    sample.weight = totals.kept.sum;
    sample.is_complete = rule.step == 0 && rule.candidates == input.points.size();
    sample.is_weighted = input.weights != nullptr;
    sample.is_sorted = false;
    if (sample.size == 0) return;
    const double seen_share =
        static_cast<double>(rule.candidates) / static_cast<double>(input.points.size());
    sample.input_weight = totals.seen.sum * input.mean_weight / seen_share;
    // Smooth weights with long tails are worth any number, but it must not overflow.
    constexpr double countless = 1e15;
    const double copies = std::min(sample.input_weight / input.unit_weight, countless);
    sample.input_count = input.effective_count > 0 ? input.effective_count : copies;
    const double read = seen_share < 1 ? totals.seen.sum : sample.input_count;
    const bool is_resampled = input.drawn_from > 0;
    sample.seen_count = std::min(sample.input_count, is_resampled ? input.drawn_from : read);
    sample.kish_size = totals.kept.kish_size();
    const bool is_exact = rule.step == 0 && !is_resampled;
    sample.count =
        std::min(sample.seen_count, is_exact ? tuning::sampling::largest_size : sample.kish_size);
    // Heavy weights must not make the points that were left out count for more than one each.
    if (is_resampled) return;
    sample.seen_count =
        std::min(sample.seen_count, std::max(sample.count, static_cast<double>(rule.candidates)));
  }

  PerWorker<StratifiedSampler<Scalar, Dim>> samplers_;
  Buffer<Chunk> chunks_;
  Buffer<Scalar> pilot_scores_;
};

}  // namespace fastgmm::detail
