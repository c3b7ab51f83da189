// A point that repeats where no rounding explains it was copied, or given a large weight. It pulls
// on the fit that much harder, but it is one observation, and must not pay for a component.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "fastgmm/learn/floor.hpp"
#include "fastgmm/learn/sample.hpp"

namespace fastgmm::detail {

template <class Scalar>
class Repeats {
 public:
  /// Lowers the sample's counts to what its distinct points are worth.
  void discount(Sample<Scalar>& sample, const Floor& floor) {
    // Groups fill only a part of the space that the points span.
    constexpr double filled_share = 0.1;
    if (sample.input_count >= filled_share * floor.cells) return;
    tally(sample);
    // So few values are categories, and each deserves its component.
    constexpr double fewest_values = 32;
    if (distinct_ * static_cast<double>(thinning_) < fewest_values) return;
    const double worth = sample.weight / usual_weight();
    // A smaller difference is the estimate's own error.
    constexpr double clearly_less = 0.8;
    const double share = worth < clearly_less * sample.count ? worth / sample.count : 1;
    sample.count *= share;
    sample.seen_count = std::min(share * sample.seen_count, std::max(sample.looked, sample.count));
  }

 private:
  struct Entry {
    std::uint32_t key;
    double weight;
  };

  /// Adds up the weights of equal points. Of many it takes a share, chosen by their values, so that
  /// copies are taken or left together.
  void tally(const Sample<Scalar>& sample) {
    constexpr Index most_taken = 512;
    for (thinning_ = 1; sample.size > most_taken * thinning_;) thinning_ *= 2;
    std::uint32_t slots = 4;
    while (slots < 4 * sample.size / thinning_) slots *= 2;
    table_.assign(slots, {0, 0});
    distinct_ = 0;
    const auto tiles = sample.tiles.range();
    const auto highest = static_cast<std::uint32_t>((std::uint64_t{1} << 32U) / thinning_ - 1);
    for (Index tile = 0; tile < tiles.size; ++tile) {
      for (int first = 0; first < tiles.counts[tile]; first += kernel::lane_group) {
        std::uint32_t keys[kernel::lane_group] = {};
        hash(tiles.rows(tile) + first, tiles.dim, keys);
        const Scalar* weights = tiles.weights(tile) + first;
        for (int i = 0; i < kernel::lane_group; ++i) {
          if (keys[i] > highest || weights[i] == 0 || distinct_ + 1 == slots) continue;
          std::uint32_t slot = keys[i] & (slots - 1);
          while (table_[slot].weight > 0 && table_[slot].key != keys[i])
            slot = (slot + 1) & (slots - 1);
          distinct_ += table_[slot].weight == 0 ? 1 : 0;
          table_[slot] = {keys[i], table_[slot].weight + weights[i]};
        }
      }
    }
  }

  /// Σw² / Σw over the distinct points. A pile, such as missing returns at zero, says nothing about
  /// the others, and is left out.
  double usual_weight() const {
    constexpr double pile = 16;
    double log_sum = 0;
    for (const Entry& entry : table_) log_sum += entry.weight > 0 ? std::ilogb(entry.weight) : 0;
    const double typical = std::exp2(log_sum / distinct_);
    WeightSums sums;
    for (const Entry& entry : table_) sums.add(entry.weight < pile * typical ? entry.weight : 0);
    return sums.squares / sums.sum;
  }

  static void hash(const Scalar* rows, int dim, std::uint32_t (&keys)[kernel::lane_group]) {
    for (int axis = 0; axis < dim; ++axis, rows += kernel::row_stride) {
      // A constant count lets -O2 vectorize.
      for (int i = 0; i < kernel::lane_group; ++i) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, rows + i, sizeof(Scalar));
        const std::uint32_t mixed =
            (keys[i] ^ static_cast<std::uint32_t>(bits ^ bits >> 32U)) * 0x9E3779B1U;
        keys[i] = mixed ^ mixed >> 15U;
      }
    }
  }

  kernel::Buffer<Entry> table_;
  Index thinning_ = 1;
  std::uint32_t distinct_ = 0;
};

}  // namespace fastgmm::detail
