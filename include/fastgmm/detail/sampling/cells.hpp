// How many different points the rounding allows, where the points lie.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/kernel/tiles.hpp"

namespace fastgmm::detail {

/// Each point has a box to itself, which reaches to its nearest neighbor. Returns 0 where neighbors
/// touch, and the largest number if an axis has no step. Axis j of point i is
/// `values[j * count + i]`.
template <class Scalar>
double count_cells(const Scalar* values, Index count, int dim, const double* steps) {
  constexpr double countless = std::numeric_limits<double>::max();
  if (std::find(steps, steps + dim, 0.0) != steps + dim) return countless;
  // The box of the fourth-closest of 16 points, so that the densest groups decide.
  constexpr int witnesses = 16;
  constexpr int rank = 4;
  double reaches[witnesses];
  for (int witness = 0; witness < witnesses; ++witness) {
    const Index own = witness * count / witnesses;
    double nearest = countless;
    for (Index other = 0; other < count; ++other) {
      double reach = 0;
      for (int axis = 0; axis < dim && reach < nearest; ++axis) {
        const double gap =
            double{values[axis * count + other]} - double{values[axis * count + own]};
        reach = std::max(reach, std::abs(gap) / steps[axis]);
      }
      if (reach > 0) nearest = std::min(nearest, reach);
    }
    reaches[witness] = nearest;
  }
  std::nth_element(reaches, reaches + rank - 1, reaches + witnesses);
  const double reach = reaches[rank - 1];
  if (reach < 1.5 || reach == countless) return 0;
  // An axis adds no more cells than it spans.
  constexpr double enough = 1e100;
  auto cells = static_cast<double>(count);
  for (int axis = 0; axis < dim && cells < enough; ++axis) {
    const auto [low, high] =
        std::minmax_element(values + axis * count, values + (axis + 1) * count);
    cells *= 1 + std::min({2 * reach, (double{*high} - double{*low}) / steps[axis], enough});
  }
  return cells;
}

}  // namespace fastgmm::detail
