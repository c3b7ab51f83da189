// Picks a sample's points from one stretch of the candidates.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/simd/select.hpp"

namespace fastgmm::detail {

/// One point is kept, with the weight `step`, for each `step` of weight that goes by. Rare points
/// and those heavier than `step` are all kept, with their own weights.
template <class Scalar>
struct PickRule {
  const Input<Scalar>* input = nullptr;
  SimdLevel simd = SimdLevel::scalar;
  /// The number of candidates.
  Index looks = 0;
  double step = 0;
  /// A point is rare if it scores below `rare_below` under this, which may be null.
  const PackedMixture<Scalar>* commonness = nullptr;
  Scalar rare_below = 0;
};

struct Tally {
  WeightSums seen;
  WeightSums kept;
  Index size = 0;
  Index skipped = 0;

  void add(const Tally& more) {
    seen.add(more.seen);
    kept.add(more.kept);
    size += more.size;
    skipped += more.skipped;
  }
};

template <class Scalar, int Dim>
class Picker {
 public:
  /// Decodes and scores the tile of candidates that starts at `first`.
  const ScannedTile<Scalar>& read(const PickRule<Scalar>& rule, Index first) {
    const Input<Scalar>& input = *rule.input;
    const Index looks = rule.looks;
    tile_.resize(input.points.dim());
    const int count = static_cast<int>(std::min<Index>(tile_points, looks - first));
    const Index total = input.points.size();
    double given[tile_points];
    if (looks == total) {
      input.points.decode(first, count, tile_.rows.data());
      if (input.weights != nullptr) input.weights->decode(first, count, given);
    } else {
      for (int i = 0; i < count; ++i) indices_[i] = spread_index(first + i, looks, total);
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
    if (rule.commonness != nullptr) tile_.template label<Dim>(rule.simd, *rule.commonness);
    return tile_;
  }

  /// Appends its picks among candidates `first` to `last` to `tiles`, and where they are in the
  /// input to `indices`, unless that is null.
  Tally pick(const PickRule<Scalar>& rule, Index first, Index last, Tiles<Scalar>& tiles,
             Buffer<Index>* indices) {
    const bool in_order = rule.looks == rule.input->points.size();
    rule_ = rule;
    passed_ = 0;
    stratum_ = 0;
    key_ = static_cast<std::uint64_t>(first);
    next_ = rule.step * scatter(key_);
    Tally tally;
    for (; first < last; first += tile_points) {
      read(rule, first);
      tally.skipped += tile_.count - tile_.usable;
      if (rule.input->weights != nullptr) {
        for (int i = 0; i < tile_.count; ++i) tally.seen.add(weights()[i]);
        pick_weighted();
      } else {
        tally.seen.add(WeightSums{1.0 * tile_.usable, 1.0 * tile_.usable});
        if (rule.step == 0 && tile_.usable == tile_points && indices == nullptr &&
            !tiles.is_open()) {
          tiles.add_copy(tile_.rows.data(), tile_.count);
          tally.kept.add(WeightSums{1.0 * tile_.usable, 1.0 * tile_.usable});
          tally.size += tile_.count;
          continue;
        }
        pick_unweighted();
      }
      Lane lanes[tile_points];
      const int count = select_greater(rule.simd, picked_, zero_row<Scalar>, tile_.count, lanes);
      for (int i = 0; i < count; ++i) tally.kept.add(picked_[i] = picked_[lanes[i]]);
      for (int i = 0; indices != nullptr && i < count; ++i) {
        indices->push_back(in_order ? first + lanes[i] : indices_[lanes[i]]);
      }
      tiles.template append<Dim>(tile_.rows.data(), lanes, picked_, count);
      tally.size += count;
    }
    tiles.close();
    return tally;
  }

 private:
  const Scalar* weights() const { return tile_.rows.data() + tile_.dim * row_stride; }

  void advance() {
    ++stratum_;
    next_ = rule_.step * (static_cast<double>(stratum_) + scatter(key_ + stratum_));
  }

  bool is_rare(int lane) const {
    return rule_.commonness != nullptr && tile_.argmax.log_joint[lane] < rule_.rare_below;
  }

  void pick_weighted() {
    for (int i = 0; i < tile_.count; ++i) {
      const Scalar weight = weights()[i];
      const bool certain = weight >= rule_.step || is_rare(i);
      picked_[i] = certain ? weight : 0;
      if (!certain && (passed_ += weight) > next_) {
        picked_[i] = static_cast<Scalar>(rule_.step);
        advance();
      }
    }
  }

  /// Picks by position alone, so that two frames of a still scene give the same points.
  void pick_unweighted() {
    const Scalar* usable = weights();
    if (rule_.step == 0) {
      std::copy_n(usable, tile_.count, picked_);
      return;
    }
    std::fill_n(picked_, tile_points, Scalar{0});
    for (; next_ < passed_ + tile_.count; advance()) {
      const int lane = std::clamp(static_cast<int>(next_ - passed_), 0, tile_.count - 1);
      picked_[lane] += usable[lane] * static_cast<Scalar>(rule_.step);
    }
    passed_ += tile_.count;
    if (rule_.commonness == nullptr) return;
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

  PickRule<Scalar> rule_;
  ScannedTile<Scalar> tile_;
  Index indices_[tile_points] = {};
  /// The weight that each candidate of the tile is kept with, or 0.
  Scalar picked_[tile_points] = {};
  double passed_ = 0;
  double next_ = 0;
  std::uint64_t stratum_ = 0;
  std::uint64_t key_ = 0;
};

}  // namespace fastgmm::detail
