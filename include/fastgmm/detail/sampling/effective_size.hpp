// Counts duplicated points once. A point that repeats where no rounding explains it was copied or
// given a large weight. It pulls harder on the fit, but it is still one observation.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "fastgmm/detail/kernel/hash.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/search/tuning.hpp"
#include "fastgmm/detail/simd/select.hpp"

namespace fastgmm::detail {

template <class Scalar>
class EffectiveSampleSize {
 public:
  /// The share of `sample.count` that is independent observations. Returns nothing where equal
  /// points are separate observations, as in a histogram. `cells` comes from `count_cells`.
  std::optional<double> independent_share(SimdLevel simd, const Sample<Scalar>& sample,
                                          double cells) {
    namespace tuned = tuning::effective_size;
    if (cells == 0) return std::nullopt;
    Index thinning = 1;
    while (sample.size > most_taken * thinning) thinning *= 2;
    for (join_duplicates(simd, sample, thinning); thinning > 1 && distinct_ < most_taken / 4;) {
      thinning = std::max<Index>(thinning / 4, 1);
      join_duplicates(simd, sample, thinning);
    }
    const bool are_categories = distinct_ < tuned::fewest_distinct;
    const bool coincide_by_chance =
        distinct_ * static_cast<double>(thinning) >= tuned::most_filled * cells;
    if (are_categories || coincide_by_chance) return std::nullopt;
    const double size = kish_size_of_distinct(sample);
    return size < tuned::clearly_less * sample.count ? size / sample.count : 1;
  }

  void reserve() { table_.reserve(table_size(most_taken)); }

 private:
  /// About this many distinct points are examined.
  static constexpr Index most_taken = 512;

  using Key = typename HashPoints<Scalar>::Key;

  struct Entry {
    Key key;
    double weight;
  };

  static std::uint32_t table_size(Index points) {
    Index size = 4;
    while (size < 4 * std::min(points, most_taken)) size *= 2;
    return static_cast<std::uint32_t>(size);
  }

  /// Adds up the weights of equal points in a hash table. It takes one point in `thinning`, chosen
  /// by its hash, so that copies are taken or left together.
  void join_duplicates(SimdLevel simd, const Sample<Scalar>& sample, Index thinning) {
    const std::uint32_t size = table_size(sample.size);
    table_.assign(size, {0, 0});
    distinct_ = 0;
    before_joining_ = {};
    const auto tiles = sample.tiles.range();
    alignas(64) Scalar taken_share[tile_points];
    std::fill_n(taken_share, tile_points, 1 / static_cast<Scalar>(thinning));
    for (Index tile = 0; tile < tiles.size; ++tile) {
      alignas(64) Key keys[tile_points];
      alignas(64) Scalar fractions[tile_points];
      HashPoints<Scalar> hash{tiles.rows(tile), tiles.dim, tiles.counts[tile], keys, fractions};
      dispatch(simd, hash);
      Lane lanes[tile_points];
      const int taken = select_greater(simd, taken_share, fractions, hash.count, lanes);
      for (int i = 0; i < taken && distinct_ + 1 < size; ++i) {
        const Key key = keys[lanes[i]];
        auto at = static_cast<std::uint32_t>(key) & (size - 1);
        while (table_[at].weight > 0 && table_[at].key != key) at = (at + 1) & (size - 1);
        distinct_ += table_[at].weight == 0 ? 1 : 0;
        const double weight = tiles.weights(tile)[lanes[i]];
        table_[at] = {key, table_[at].weight + weight};
        before_joining_.add(weight);
      }
    }
  }

  /// (Σw)² / Σw² over the distinct points. A few point masses, such as missing returns at zero, get
  /// their own components and say nothing about the rest, so they count as if they were spread out.
  double kish_size_of_distinct(const Sample<Scalar>& sample) const {
    double log_sum = 0;
    for (const Entry& entry : table_) log_sum += entry.weight > 0 ? std::ilogb(entry.weight) : 0;
    const double least_mass = tuning::effective_size::mass_ratio * std::exp2(log_sum / distinct_);
    WeightSums all;
    WeightSums rest;
    int masses = 0;
    for (const Entry& entry : table_) {
      all.add(entry.weight);
      rest.add(entry.weight < least_mass ? entry.weight : 0);
      masses += entry.weight < least_mass ? 0 : 1;
    }
    if (masses <= 1 + tuning::effective_size::most_masses * distinct_) {
      return sample.weight * rest.sum / rest.squares;
    }
    // This ratio does not depend on whether the thinning caught the heaviest points.
    return sample.kish_size * before_joining_.squares / all.squares;
  }

  Buffer<Entry> table_;
  std::uint32_t distinct_ = 0;
  WeightSums before_joining_;
};

}  // namespace fastgmm::detail
