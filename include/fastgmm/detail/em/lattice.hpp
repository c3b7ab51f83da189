// Finds the step of rounded points that were rotated afterward, which no single axis shows.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/search/tuning.hpp"
#include "fastgmm/detail/simd/tile_shape.hpp"

namespace fastgmm::detail {

/// On a square lattice, squared distances are whole multiples of the step's square. Returns that
/// step, or 0. Axis j of point i is `values[j * count + i]`, and `lane_group` more values follow.
template <class Scalar>
double lattice_step(const Scalar* values, Index count, int dim) {
  namespace tuned = tuning::floor;
  constexpr int most = 128;
  const int size = static_cast<int>(std::min<Index>(most, count));
  constexpr Scalar none = std::numeric_limits<Scalar>::max();
  Scalar nearest[most] = {};
  for (int first = 0; first < size; first += lane_group) {
    // A constant count and local sums let -O2 vectorize.
    Scalar least[lane_group];
    std::fill_n(least, lane_group, none);
    for (int i = 0; i < size; ++i) {
      Scalar squared[lane_group] = {};
      for (int axis = 0; axis < dim; ++axis) {
        const Scalar* row = values + axis * count + first;
        const Scalar own = values[axis * count + i];
        FASTGMM_UNROLL
        for (int j = 0; j < lane_group; ++j) squared[j] += (row[j] - own) * (row[j] - own);
      }
      for (int j = 0; j < lane_group; ++j) {
        least[j] = std::min(least[j], squared[j] > 0 ? squared[j] : none);
      }
    }
    std::copy_n(least, lane_group, nearest + first);
  }
  const double unit = *std::min_element(nearest, nearest + size);
  const auto is_on_lattice = [unit](Scalar squared) {
    const double multiple = squared / unit;
    return multiple < tuned::largest_lattice_multiple &&
           std::abs(multiple - std::round(multiple)) < tuned::lattice_tolerance;
  };
  const int needed = std::max(tuned::fewest_lattice_points, size / tuned::lattice_fraction);
  return std::count_if(nearest, nearest + size, is_on_lattice) >= needed ? std::sqrt(unit) : 0;
}

}  // namespace fastgmm::detail
