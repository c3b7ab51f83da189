// A point that repeats where no rounding explains it was copied, or given a large weight. It pulls
// on the fit that much harder, but it is one observation, and must not pay for a component.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "fastgmm/kernel/hash.hpp"
#include "fastgmm/kernel/select.hpp"
#include "fastgmm/learn/floor.hpp"
#include "fastgmm/learn/sample.hpp"

namespace fastgmm::detail {

template <class Scalar>
class Repeats {
 public:
  /// Lowers the sample's counts to what its distinct points are worth.
  void discount(kernel::Path path, Sample<Scalar>& sample, const Floor& floor) {
    // Groups fill only a part of the space that the points span.
    constexpr double filled_share = 0.1;
    if (sample.input_count >= filled_share * floor.cells) return;
    tally(path, sample);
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
  using Key = typename kernel::HashPoints<Scalar>::Key;

  struct Entry {
    Key key;
    double weight;
  };

  /// Adds up the weights of equal points. Of many it takes a share, chosen by their values, so that
  /// copies are taken or left together.
  void tally(kernel::Path path, const Sample<Scalar>& sample) {
    constexpr Index most_taken = 512;
    for (thinning_ = 1; sample.size > most_taken * thinning_;) thinning_ *= 2;
    std::uint32_t slots = 4;
    while (slots < 4 * sample.size / thinning_) slots *= 2;
    table_.assign(slots, {0, 0});
    distinct_ = 0;
    const auto tiles = sample.tiles.range();
    alignas(64) Scalar taken_share[kernel::tile_points];
    std::fill_n(taken_share, kernel::tile_points, 1 / static_cast<Scalar>(thinning_));
    for (Index tile = 0; tile < tiles.size; ++tile) {
      alignas(64) Key keys[kernel::tile_points];
      alignas(64) Scalar places[kernel::tile_points];
      kernel::HashPoints<Scalar> hash{tiles.rows(tile), tiles.dim, tiles.counts[tile], keys,
                                      places};
      kernel::run(path, hash);
      kernel::Lane lanes[kernel::tile_points];
      const int taken = kernel::select_greater(path, taken_share, places, hash.count, lanes);
      for (int i = 0; i < taken && distinct_ + 1 < slots; ++i) {
        const Key key = keys[lanes[i]];
        auto slot = static_cast<std::uint32_t>(key) & (slots - 1);
        while (table_[slot].weight > 0 && table_[slot].key != key) slot = (slot + 1) & (slots - 1);
        distinct_ += table_[slot].weight == 0 ? 1 : 0;
        table_[slot] = {key, table_[slot].weight + tiles.weights(tile)[lanes[i]]};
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

  kernel::Buffer<Entry> table_;
  Index thinning_ = 1;
  std::uint32_t distinct_ = 0;
};

}  // namespace fastgmm::detail
