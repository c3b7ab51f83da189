// Finds the step of rounded points that were rotated afterward, which no single axis shows.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/search/tuning.hpp"

namespace fastgmm::detail {

/// Whether a ratio is a whole number from 1 to `most`. Rounding errors would hide larger ones.
inline bool is_whole_multiple(double ratio, int most) {
  const double nearest = std::clamp<double>(std::round(ratio), 1, most);
  return std::abs(ratio - nearest) < tuning::floor::step_tolerance;
}

/// Writes the squared distance from each of `lane_group` points, which start at `probes` in a tile,
/// to the nearest other place in `tiles`.
template <class Scalar>
void find_nearest(const Scalar* probes, const TileRange<Scalar>& tiles, Scalar* nearest) {
  constexpr Scalar none = std::numeric_limits<Scalar>::max();
  // A constant count and local sums let -O2 vectorize.
  Scalar least[lane_group];
  std::fill_n(least, lane_group, none);
  for (Index tile = 0; tile < tiles.size; ++tile) {
    for (int lane = 0; lane < tiles.counts[tile]; ++lane) {
      Scalar squared[lane_group] = {};
      for (int axis = 0; axis < tiles.dim; ++axis) {
        const Scalar* row = probes + axis * row_stride;
        const Scalar other = tiles.rows(tile)[axis * row_stride + lane];
        FASTGMM_UNROLL
        for (int j = 0; j < lane_group; ++j) squared[j] += (row[j] - other) * (row[j] - other);
      }
      FASTGMM_UNROLL
      for (int j = 0; j < lane_group; ++j) {
        least[j] = std::min(least[j], squared[j] > 0 ? squared[j] : none);
      }
    }
  }
  std::copy_n(least, lane_group, nearest);
}

/// On a square lattice, squared distances are whole multiples of the step's square. Returns that
/// step, or 0.
template <class Scalar>
double lattice_step(const TileRange<Scalar>& all) {
  // Few points lie far apart, and all of them may be needed to meet one that is a step from
  // another.
  const TileRange<Scalar> tiles = all.slice(0, std::min<Index>(all.size, 4));
  const int size = tiles.size == 1 ? tiles.counts[0] : std::min(tiles.counts[0], lane_group);
  Scalar nearest[tile_points] = {};
  for (int first = 0; first < size; first += lane_group) {
    find_nearest(tiles.rows(0) + first, tiles, nearest + first);
  }
  const double unit = *std::min_element(nearest, nearest + size);
  const Scalar* first_axis = tiles.rows(0);
  double found = 0;
  for (int i = 0; i < size; ++i) {
    const bool is_whole = is_whole_multiple(nearest[i] / unit, 4 * tiles.dim);
    if (is_whole && std::count(first_axis, first_axis + i, first_axis[i]) == 0) found += 1;
  }
  // The closest pair always counts, and a few points may lie evenly by design.
  return found >= std::max(8.0, tuning::floor::regular_share * size) ? std::sqrt(unit) : 0;
}

}  // namespace fastgmm::detail
