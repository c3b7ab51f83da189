// Draws samples. Nothing is random: the same input gives the same sample.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/sampling/stratified.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Sampler {
 public:
  /// Looks at about `candidates` usable points, spread over the input, and keeps about `size`.
  /// Given `commonness`, it keeps all of those that score lowest under it, with their own small
  /// weights, so that a rare group is not missed.
  void draw(SimdLevel simd, const Input<Scalar>& input, Index candidates, Index size,
            const PackedMixture<Scalar>* commonness, Sample<Scalar>& sample,
            ThreadPool* workers = nullptr) {
    const Index total = input.points.size();
    PickRule<Scalar> rule{&input, simd};
    rule.commonness = commonness;
    const double usable = size < total ? pilot(rule) : 1;
    // Weight may lie anywhere, so weighted points are all looked at.
    const double wanted = static_cast<double>(std::max(candidates, size)) / usable;
    const bool all = input.weights != nullptr || wanted > nearly * static_cast<double>(total);
    rule.looks = all ? total : static_cast<Index>(wanted);
    const double crowding =
        static_cast<double>(rule.looks) * usable / static_cast<double>(std::max<Index>(size, 1));
    if (nearly * crowding > 1) {
      rule.step = crowding / (commonness != nullptr ? 1 - rare_share : 1);
      rule.rare_below = quantile(rare_share / crowding);
    } else {
      rule.commonness = nullptr;
    }
    sample.tiles.reset(input.points.dim());
    sample.tiles.reserve(tiles_for(std::min(rule.looks, size + size / 4)));
    select(rule, sample, workers);
    // Nearly all the weight may lie on points that are not usable.
    if (sample.size == 0 && !sample.complete) select({&input, simd, total}, sample, workers);
  }

  /// Where the last sample of the user's own points lies among them, if `remembers_indices`.
  const Buffer<Index>& indices() const { return indices_; }
  bool remembers_indices = false;

  void reserve(Index size) { indices_.reserve(size); }

 private:
  /// Where this share of the points is wanted, all are taken.
  static constexpr double nearly = 0.9;
  /// Of a sample, for the rare points.
  static constexpr double rare_share = 1.0 / 6;

  struct Stretch {
    Tiles<Scalar> tiles;
    Tally tally;
    Index first_tile = 0;
  };

  /// Scores a few points, or more where nearly all are missing, and returns the share of the input
  /// that is usable.
  double pilot(PickRule<Scalar> rule) {
    constexpr Index pilot_points = 768;
    constexpr double fewest_usable = 8;
    constexpr Index growth = 32;
    const Index total = rule.input->points.size();
    double usable = 0;
    scores_.reserve(pilot_points);
    while (usable < fewest_usable && rule.looks < total) {
      rule.looks = std::min(std::max(pilot_points, growth * rule.looks), total);
      usable = 0;
      scores_.clear();
      for (Index first = 0; first < rule.looks; first += tile_points) {
        const ScannedTile<Scalar>& tile = pickers_[0].read(rule, first);
        usable += tile.usable;
        for (int i = 0; rule.commonness != nullptr && i < tile.count; ++i) {
          if (tile.is_usable(i)) scores_.push_back(tile.argmax.log_joint[i]);
        }
      }
    }
    // In coarse steps, so that frames of a video with a few more or fewer pixels share candidates.
    const double share = std::max(usable, 1.0) / static_cast<double>(rule.looks);
    return std::exp2(std::round(2 * std::log2(share)) / 2);
  }

  /// Of the pilot's scores.
  Scalar quantile(double share) {
    if (scores_.empty()) return log_of_zero<Scalar>;
    Scalar* cut = scores_.begin() + static_cast<Index>(share * static_cast<double>(scores_.size()));
    std::nth_element(scores_.begin(), cut, scores_.end());
    return *cut;
  }

  /// The stretches depend on the input alone, so threads change nothing.
  void select(const PickRule<Scalar>& rule, Sample<Scalar>& sample, ThreadPool* workers) {
    constexpr Index most_stretches = 32;
    constexpr Index fewest_tiles = 128;
    const Index length =
        tile_points * std::max(fewest_tiles, tiles_for(rule.looks) / most_stretches + 1);
    const Index count = (rule.looks + length - 1) / length;
    const auto end = [&](Index i) { return std::min(rule.looks, (i + 1) * length); };
    constexpr double operations_per_look = 100;
    const bool indexed = remembers_indices && rule.input->looked_at == 0;
    const bool shared =
        workers != nullptr &&
        workers->should_parallelize(operations_per_look * static_cast<double>(rule.looks)) &&
        count > 1 && rule.step > 0 && !indexed;
    if (indexed) indices_.clear();
    Tally all;
    if (shared) {
      stretches_.resize(static_cast<int>(count));
      pickers_.prepare(workers->threads());
      workers->for_each(count, true, [&](Index i, int worker) {
        constexpr double with_rare_points = 1.3;
        const double expected = with_rare_points * static_cast<double>(length) / rule.step;
        Stretch& stretch = stretches_[i];
        stretch.tiles.reset(sample.tiles.dim());
        stretch.tiles.reserve(tiles_for(static_cast<Index>(expected)));
        stretch.tally = pickers_[worker].pick(rule, i * length, end(i), stretch.tiles, nullptr);
      });
      all = join_stretches(sample.tiles, *workers);
    } else {
      for (Index i = 0; i < count; ++i) {
        all.add(pickers_[0].pick(rule, i * length, end(i), sample.tiles,
                                 indexed ? &indices_ : nullptr));
      }
    }
    describe(rule, all, sample);
  }

  Tally join_stretches(Tiles<Scalar>& tiles, ThreadPool& workers) {
    Tally all;
    for (Stretch& stretch : stretches_) {
      all.add(stretch.tally);
      stretch.first_tile = tiles.size();
      for (Index tile = 0; tile < stretch.tiles.size(); ++tile) {
        tiles.add_tile(stretch.tiles.count(tile));
      }
    }
    workers.for_each(stretches_.size(), true, [&](Index i, int /*worker*/) {
      const auto from = stretches_[i].tiles.range();
      std::copy(from.rows(0), from.rows(from.size), tiles.rows(stretches_[i].first_tile));
    });
    return all;
  }

  static void describe(const PickRule<Scalar>& rule, const Tally& tally, Sample<Scalar>& sample) {
    const Input<Scalar>& input = *rule.input;
    sample.size = tally.size;
    sample.skipped = tally.skipped;
    sample.weight = tally.kept.sum;
    sample.complete = rule.step == 0 && rule.looks == input.points.size();
    sample.arranged = false;
    if (sample.size == 0) return;
    // Counts act as copies, while weights that sum to 1 still stand for many points.
    const double counted = std::max(tally.seen.sum * input.mean_weight, tally.seen.effective());
    const double seen_share =
        static_cast<double>(rule.looks) / static_cast<double>(input.points.size());
    sample.input_count = input.effective_count > 0 ? input.effective_count : counted / seen_share;
    sample.seen_count =
        std::min(sample.input_count, input.looked_at > 0 ? input.looked_at : counted);
    sample.effective = tally.kept.effective();
    sample.looked =
        input.looked_at > 0 ? input.looked_at : static_cast<double>(rule.looks - tally.skipped);
    const bool exact = rule.step == 0 && input.looked_at == 0;
    sample.count = exact ? sample.seen_count : std::min(sample.seen_count, sample.effective);
  }

  PerWorker<Picker<Scalar, Dim>> pickers_;
  Buffer<Stretch> stretches_;
  Buffer<Index> indices_;
  Buffer<Scalar> scores_;
};

}  // namespace fastgmm::detail
