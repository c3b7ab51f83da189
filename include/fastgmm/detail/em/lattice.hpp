// Finds the step of rounded points that were rotated afterward, which no single axis shows.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/kernel/tiles.hpp"

namespace fastgmm::detail {

/// On a lattice, squared distances are whole multiples of the step's square. Returns that step, or
/// 0. Axis j of point i is `values[j * count + i]`, and a group of padding follows.
template <class Scalar>
double lattice_step(const Scalar* values, Index count, int dim) {
  constexpr int most = 128;
  constexpr int fewest_witnesses = 8;
  const int size = static_cast<int>(std::min<Index>(most, count));
  constexpr Scalar far = std::numeric_limits<Scalar>::max();
  Scalar nearest[most] = {};
  for (int first = 0; first < size; first += lane_group) {
    // A constant count and local sums let -O2 vectorize.
    Scalar least[lane_group];
    std::fill_n(least, lane_group, far);
    for (int i = 0; i < size; ++i) {
      Scalar squared[lane_group] = {};
      for (int axis = 0; axis < dim; ++axis) {
        const Scalar* row = values + axis * count + first;
        const Scalar own = values[axis * count + i];
        FASTGMM_UNROLL
        for (int j = 0; j < lane_group; ++j) squared[j] += (row[j] - own) * (row[j] - own);
      }
      for (int j = 0; j < lane_group; ++j) {
        least[j] = std::min(least[j], squared[j] > 0 ? squared[j] : far);
      }
    }
    std::copy_n(least, lane_group, nearest + first);
  }
  const double unit = *std::min_element(nearest, nearest + size);
  int witnesses = 0;
  for (int i = 0; i < size; ++i) {
    const double multiple = nearest[i] / unit;
    witnesses += multiple < 12 && std::abs(multiple - std::round(multiple)) < 2e-3 ? 1 : 0;
  }
  return witnesses >= std::max(fewest_witnesses, size / 5) ? std::sqrt(unit) : 0;
}

}  // namespace fastgmm::detail
