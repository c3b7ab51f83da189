// A point that repeats where no rounding explains it was copied, or given a large weight. It pulls
// on the fit that much harder, but it is one observation, and must not pay for a component.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/kernel/hash.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/simd/select.hpp"

namespace fastgmm::detail {

template <class Scalar>
class Repeats {
 public:
  /// Lowers the sample's counts to what its distinct points are worth.
  void discount(SimdLevel simd, Sample<Scalar>& sample, const Floor& floor) {
    if (floor.cells == 0) return;
    Index thinning = 1;
    while (sample.size > most_taken * thinning) thinning *= 2;
    for (tally(simd, sample, thinning); thinning > 1 && distinct_ < most_taken / 4;) {
      thinning = std::max<Index>(thinning / 4, 1);
      tally(simd, sample, thinning);
    }
    // So few values are categories, and each deserves its component.
    constexpr std::uint32_t fewest_values = 32;
    if (distinct_ < fewest_values) return;
    // Where the points fill more of the cells than this, they meet by chance.
    constexpr double most_filled = 0.03;
    if (distinct_ * static_cast<double>(thinning) >= most_filled * floor.cells) return;
    const double worth = independent_points(sample);
    // A smaller difference is the estimate's own error.
    constexpr double clearly_less = 0.8;
    const double share = worth < clearly_less * sample.count ? worth / sample.count : 1;
    sample.count *= share;
    sample.seen_count = std::min(share * sample.seen_count, std::max(sample.looked, sample.count));
  }

 private:
  static constexpr Index most_taken = 512;

  using Key = typename HashPoints<Scalar>::Key;

  struct Entry {
    Key key;
    double weight;
  };

  /// Adds up the weights of equal points. It takes one in `thinning`, chosen by their values, so
  /// that copies are taken or left together.
  void tally(SimdLevel simd, const Sample<Scalar>& sample, Index thinning) {
    std::uint32_t slots = 4;
    while (slots < 4 * std::min(sample.size, most_taken)) slots *= 2;
    table_.assign(slots, {0, 0});
    distinct_ = 0;
    apart_ = {};
    const auto tiles = sample.tiles.range();
    alignas(64) Scalar taken_share[tile_points];
    std::fill_n(taken_share, tile_points, 1 / static_cast<Scalar>(thinning));
    for (Index tile = 0; tile < tiles.size; ++tile) {
      alignas(64) Key keys[tile_points];
      alignas(64) Scalar places[tile_points];
      HashPoints<Scalar> hash{tiles.rows(tile), tiles.dim, tiles.counts[tile], keys, places};
      dispatch(simd, hash);
      Lane lanes[tile_points];
      const int taken = select_greater(simd, taken_share, places, hash.count, lanes);
      for (int i = 0; i < taken && distinct_ + 1 < slots; ++i) {
        const Key key = keys[lanes[i]];
        auto slot = static_cast<std::uint32_t>(key) & (slots - 1);
        while (table_[slot].weight > 0 && table_[slot].key != key) slot = (slot + 1) & (slots - 1);
        distinct_ += table_[slot].weight == 0 ? 1 : 0;
        const double weight = tiles.weights(tile)[lanes[i]];
        table_[slot] = {key, table_[slot].weight + weight};
        apart_.add(weight);
      }
    }
  }

  /// (Σw)² / Σw² over the distinct points. A few piles, such as missing returns at zero, get their
  /// own components and say nothing about the rest, so they count as if they were spread out.
  double independent_points(const Sample<Scalar>& sample) const {
    constexpr double pile_ratio = 16;
    constexpr double most_piles = 0.01;
    double log_sum = 0;
    for (const Entry& entry : table_) log_sum += entry.weight > 0 ? std::ilogb(entry.weight) : 0;
    const double pile = pile_ratio * std::exp2(log_sum / distinct_);
    WeightSums all;
    WeightSums rest;
    int piles = 0;
    for (const Entry& entry : table_) {
      all.add(entry.weight);
      rest.add(entry.weight < pile ? entry.weight : 0);
      piles += entry.weight < pile ? 0 : 1;
    }
    if (piles <= 1 + most_piles * distinct_) return sample.weight * rest.sum / rest.squares;
    // As a ratio, which does not depend on whether thinning caught the heaviest.
    return sample.effective * apart_.squares / all.squares;
  }

  Buffer<Entry> table_;
  std::uint32_t distinct_ = 0;
  /// Of the table's points, before equal ones were joined.
  WeightSums apart_;
};

}  // namespace fastgmm::detail
