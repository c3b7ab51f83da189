// How many independent observations a weighted sample is worth.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "fastgmm/detail/kernel/hash.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/search/tuning.hpp"

namespace fastgmm::detail {

/// Equal points are joined, and the weight of each place has a variance. The sample is worth
/// (Σ weight)² / Σ variance, as in quasi-likelihood.
///
/// On a grid, that variance shows as the scatter between adjacent cells. For counts it equals the
/// weight, so they count in full. A place off any grid could as well have been empty, so its
/// variance is its squared weight, and the result is Kish's effective size. Copies of a point then
/// pull harder on the fit, but are still one observation.
template <class Scalar>
class EffectiveSampleSize {
 public:
  /// Returns the estimate, or `most` if that is less. `units` has a length for each axis.
  double estimate(SimdLevel simd, const Sample<Scalar>& sample, const double* units, double most) {
    join_equal_points(simd, sample);
    const double lightest_mass = find_point_masses();
    WeightSums sums;
    double heaviest = 0;
    for (const Place& place : places_) {
      const double weight = place.weight < lightest_mass ? place.weight : 0;
      sums.add(weight);
      heaviest = std::max(heaviest, weight);
    }
    // No place may count for so many observations that it earns a component alone.
    const double off_grid = sample.weight / std::max(sums.squares / sums.sum,
                                                     heaviest / tuning::effective_size::heaviest);
    // A grid could raise the estimate too little to repay the search for neighbors.
    if (2 * off_grid > most) return std::min(off_grid, most);

    // Places are probed in proportion to their squared weights.
    const double probes = tuning::effective_size::fewest;
    const double stride = sums.squares / probes;
    double scatter = 0;
    double passed = stride / 2;
    for (const Place& place : places_) {
      if (place.weight < lightest_mass) passed += place.weight * place.weight;
      if (passed < stride) continue;
      const double hits = std::floor(passed / stride);
      passed -= hits * stride;
      scatter += hits / probes * relative_variance(place, sample.dim(), units);
    }
    return off_grid < most * scatter ? off_grid / scatter : most;
  }

 private:
  using Key = typename HashPoints<Scalar>::Key;

  struct Place {
    /// Its axes lie `row_stride` apart.
    const Scalar* point;
    double weight;
    Key key;
  };

  struct Neighbor {
    const Place* place;
    double squared_distance;
  };

  static Index table_size(Index points) {
    Index size = 4;
    while (size < 4 * points) size *= 2;
    return size;
  }

  void join_equal_points(SimdLevel simd, const Sample<Scalar>& sample) {
    const auto mask = static_cast<Key>(table_size(sample.size) - 1);
    std::int32_t* table = table_.assign(table_size(sample.size), -1);
    Place* places = places_.resize(sample.size);
    std::int32_t count = 0;
    const auto tiles = sample.tiles.range();
    for (Index tile = 0; tile < tiles.size; ++tile) {
      alignas(64) Key keys[tile_points];
      HashPoints<Scalar> hash{tiles.rows(tile), tiles.dim, tiles.counts[tile], keys};
      dispatch(simd, hash);
      for (int lane = 0; lane < hash.count; ++lane) {
        Key at = keys[lane] & mask;
        while (table[at] >= 0 && places[table[at]].key != keys[lane]) at = (at + 1) & mask;
        if (table[at] < 0) places[table[at] = count++] = {tiles.rows(tile) + lane, 0, keys[lane]};
        places[table[at]].weight += tiles.weights(tile)[lane];
      }
    }
    places_.resize(count);
  }

  /// A point mass, such as the missing returns at zero, gets its own component and says nothing
  /// about the rest. Masses are a minority of places that each have far more variance than all the
  /// lighter ones together. Returns the weight from which a place is one.
  double find_point_masses() const {
    // The places are grouped by the binary exponents of their weights.
    constexpr int octaves = 128;
    double squares[octaves] = {};
    Index counts[octaves] = {};
    for (const Place& place : places_) {
      const int octave = std::clamp(binary_exponent(place.weight) + octaves / 2, 0, octaves - 1);
      squares[octave] += place.weight * place.weight;
      ++counts[octave];
    }
    double lighter_squares = 0;
    Index lighter = 0;
    for (int octave = 0; octave < octaves; ++octave) {
      const double each = squares[octave] / static_cast<double>(std::max<Index>(counts[octave], 1));
      if (2 * lighter > places_.size() &&
          each > tuning::effective_size::heaviest * lighter_squares) {
        return std::ldexp(1.0, octave - octaves / 2);
      }
      lighter_squares += squares[octave];
      lighter += counts[octave];
    }
    return std::numeric_limits<double>::max();
  }

  /// The variance of a place's weight, over the square of that weight. The place is on a grid if
  /// it has another opposite its nearest neighbor.
  double relative_variance(const Place& place, int dim, const double* units) const {
    const Neighbor before = nearest(place, place, dim, units);
    if (before.place == nullptr) return 1;
    const Neighbor after = nearest(place, *before.place, dim, units);
    const double tolerance = tuning::floor::bin_tolerance;
    if (after.squared_distance > tolerance * tolerance * before.squared_distance) return 1;
    // A second difference has no trend, and six times the variance of its terms.
    const double bend = (before.place->weight + after.place->weight) / place.weight - 2;
    return bend * bend / 6;
  }

  /// The place other than `center` that is nearest to the mirror image of `from` in it.
  Neighbor nearest(const Place& center, const Place& from, int dim, const double* units) const {
    Neighbor best{nullptr, std::numeric_limits<double>::max()};
    for (const Place& place : places_) {
      double squared = 0;
      for (Index axis = 0; axis < dim && squared < best.squared_distance; ++axis) {
        const Index at = axis * row_stride;
        const double gap =
            (2.0 * center.point[at] - from.point[at] - place.point[at]) / units[axis];
        squared += gap * gap;
      }
      if (squared < best.squared_distance && &place != &center) best = {&place, squared};
    }
    return best;
  }

  /// A hash table of indices into `places_`.
  Buffer<std::int32_t> table_;
  Buffer<Place> places_;
};

}  // namespace fastgmm::detail
