// Stratified sampling from a run of candidates. Its jitter is a hash, so every run picks alike.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/detail/model/scanner.hpp"
#include "fastgmm/detail/sampling/input.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/simd/select.hpp"
#include "fastgmm/detail/support/jitter.hpp"

namespace fastgmm::detail {

/// A stratum is `step` of the candidates' weight, and one point of each is kept with the weight
/// `step`. Rare points, and those heavier than `step`, are all kept with their own weights.
template <class Scalar>
struct SamplingRule {
  const Input<Scalar>* input = nullptr;
  SimdLevel simd = SimdLevel::scalar;
  /// The number of points that are read, spread evenly over the input.
  Index candidates = 0;
  /// 0 keeps every candidate.
  double step = 0;
  /// A point is rare if its best component of `importance` scores it below `rare_below`. If this is
  /// null, no point is rare.
  const PackedMixture<Scalar>* importance = nullptr;
  Scalar rare_below = 0;
};

struct SamplingTotals {
  WeightSums seen;
  WeightSums kept;
  Index size = 0;
  Index skipped = 0;

  void add(const SamplingTotals& more) {
    seen.add(more.seen);
    kept.add(more.kept);
    size += more.size;
    skipped += more.skipped;
  }
};

/// Each thread needs its own.
template <class Scalar, int Dim>
class StratifiedSampler {
 public:
  /// Decodes and scores the tile of candidates that starts at `first`.
  const ScannedTile<Scalar>& read(const SamplingRule<Scalar>& rule, Index first) {
    const Input<Scalar>& input = *rule.input;
    tile_.resize(input.points.dim());
    const int count = static_cast<int>(std::min<Index>(tile_points, rule.candidates - first));
    const Index total = input.points.size();
    double given[tile_points];
    if (rule.candidates == total) {
      input.points.decode(first, count, tile_.rows.data());
      if (input.weights != nullptr) input.weights->decode(first, count, given);
    } else {
      for (int i = 0; i < count; ++i) {
        indices_[i] = jittered_index(first + i, rule.candidates, total);
      }
      input.points.gather(indices_, count, tile_.rows.data());
      if (input.weights != nullptr) input.weights->gather(indices_, count, given);
    }
    tile_.count = count;
    tile_.usable =
        mask_invalid(rule.simd, tile_.rows.data(), tile_.dim, count, coordinate_limit<Scalar>);
    Scalar* row = tile_.rows.data() + tile_.dim * row_stride;
    for (int i = 0; input.weights != nullptr && i < count; ++i) {
      row[i] *= static_cast<Scalar>(given[i] / input.mean_weight);
    }
    if (rule.importance != nullptr) tile_.template label<Dim>(rule.simd, *rule.importance);
    return tile_;
  }

  /// Appends the points that it keeps of candidates `first` to `last` to `tiles`, and their indices
  /// in the input to `indices`, unless that is null.
  SamplingTotals pick(const SamplingRule<Scalar>& rule, Index first, Index last,
                      Tiles<Scalar>& tiles, Buffer<Index>* indices) {
    const bool in_order = rule.candidates == rule.input->points.size();
    rule_ = rule;
    passed_ = 0;
    stratum_ = 0;
    has_picked_ = false;
    key_ = static_cast<std::uint64_t>(first) + rule.input->salt;
    next_ = rule.step * jitter(key_);
    SamplingTotals totals;
    for (; first < last; first += tile_points) {
      read(rule, first);
      totals.skipped += tile_.count - tile_.usable;
      if (rule.input->weights != nullptr) {
        for (int i = 0; i < tile_.count; ++i) totals.seen.add(weights()[i]);
        pick_weighted();
      } else {
        const WeightSums ones{1.0 * tile_.usable, 1.0 * tile_.usable};
        totals.seen.add(ones);
        const bool keeps_whole_tile = rule.step == 0 && tile_.usable == tile_points;
        if (keeps_whole_tile && indices == nullptr && !tiles.is_open()) {
          tiles.add_copy(tile_.rows.data(), tile_.count);
          totals.kept.add(ones);
          totals.size += tile_.count;
          continue;
        }
        pick_unweighted();
      }
      Lane lanes[tile_points];
      const int count = select_greater(rule.simd, picked_, zero_row<Scalar>, tile_.count, lanes);
      for (int i = 0; i < count; ++i) totals.kept.add(picked_[i] = picked_[lanes[i]]);
      for (int i = 0; indices != nullptr && i < count; ++i) {
        indices->push_back(in_order ? first + lanes[i] : indices_[lanes[i]]);
      }
      tiles.template append<Dim>(tile_.rows.data(), lanes, picked_, count);
      totals.size += count;
    }
    tiles.close();
    return totals;
  }

  void reserve(const Capacity& capacity) { tile_.reserve(capacity.components, capacity.dim); }

 private:
  const Scalar* weights() const { return tile_.rows.data() + tile_.dim * row_stride; }

  void next_stratum() {
    ++stratum_;
    next_ = rule_.step * (static_cast<double>(stratum_) + jitter(key_ + stratum_));
  }

  bool is_rare(int lane) const {
    return rule_.importance != nullptr && tile_.argmax.log_joint[lane] < rule_.rare_below;
  }

  /// Chromy's sequential method. Each point is kept with a chance of exactly weight / step, so a
  /// sample of a sample has no bias however often it is drawn again.
  void pick_weighted() {
    for (int i = 0; i < tile_.count; ++i) {
      const Scalar weight = weights()[i];
      picked_[i] = weight;
      if (weight >= rule_.step || is_rare(i)) continue;
      const double before = passed_;
      passed_ += weight / rule_.step;
      const double chance = jitter(key_ + stratum_++);
      bool is_picked = false;
      if (passed_ < 1) {
        is_picked = !has_picked_ && chance * (1 - before) < passed_ - before;
        has_picked_ |= is_picked;
      } else {
        passed_ -= 1;
        is_picked = !has_picked_ || chance * before < passed_;
        has_picked_ &= is_picked;
      }
      picked_[i] = is_picked ? static_cast<Scalar>(rule_.step) : 0;
    }
  }

  /// Picks by position alone, so that two batches that differ only by noise give the same points.
  void pick_unweighted() {
    const Scalar* usable = weights();
    if (rule_.step == 0) {
      std::copy_n(usable, tile_.count, picked_);
      return;
    }
    std::fill_n(picked_, tile_points, Scalar{0});
    for (; next_ < passed_ + tile_.count; next_stratum()) {
      const int lane = std::clamp(static_cast<int>(next_ - passed_), 0, tile_.count - 1);
      picked_[lane] += usable[lane] * static_cast<Scalar>(rule_.step);
    }
    passed_ += tile_.count;
    if (rule_.importance == nullptr) return;
    // A constant count and a local result let -O2 vectorize.
    const Scalar rare_below = rule_.rare_below;
    for (int group = 0; group < tile_.count; group += lane_group) {
      Scalar result[lane_group];
      for (int i = 0; i < lane_group; ++i) {
        const Scalar own = usable[group + i];
        const Scalar drawn = picked_[group + i];
        result[i] = tile_.argmax.log_joint[group + i] < rare_below ? own : drawn;
      }
      std::copy_n(result, lane_group, picked_ + group);
    }
  }

  SamplingRule<Scalar> rule_;
  ScannedTile<Scalar> tile_;
  Index indices_[tile_points] = {};
  /// The weight that each candidate of the tile is kept with, or 0.
  Scalar picked_[tile_points] = {};
  /// The weight that has gone by, and the weight at which the next point is kept.
  double passed_ = 0;
  double next_ = 0;
  /// Whether the stratum that is passing has its point.
  bool has_picked_ = false;
  std::uint64_t stratum_ = 0;
  std::uint64_t key_ = 0;
};

}  // namespace fastgmm::detail
