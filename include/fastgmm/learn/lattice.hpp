// Finds the step of rounded points that were rotated afterward, which no single axis shows.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/kernel/tiles.hpp"

namespace fastgmm::detail {

/// On a lattice, squared distances are whole multiples of the step's square. Returns that step, or
/// 0. Axis j of point i is `values[j * count + i]`.
template <class Scalar>
double lattice_step(const Scalar* values, kernel::Index count, int dim) {
  constexpr int most = 128;
  constexpr int fewest_witnesses = 8;
  const int size = static_cast<int>(std::min<kernel::Index>(most, count));
  Scalar nearest[most];
  std::fill_n(nearest, most, std::numeric_limits<Scalar>::max());
  for (int i = 0; i < size; ++i) {
    // A constant count lets -O2 vectorize.
    Scalar squared[most] = {};
    for (int axis = 0; axis < dim; ++axis) {
      Scalar row[most] = {};
      std::copy_n(values + axis * count, size, row);
      const Scalar own = row[i];
      for (int j = 0; j < most; ++j) squared[j] += (row[j] - own) * (row[j] - own);
    }
    for (int j = 0; j < most; ++j) {
      const Scalar other = squared[j] > 0 ? squared[j] : std::numeric_limits<Scalar>::max();
      nearest[j] = std::min(nearest[j], other);
    }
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
