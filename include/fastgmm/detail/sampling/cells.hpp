// Estimates how many quantization cells the region that the points occupy has.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/search/tuning.hpp"
#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

/// Gives each point a box that reaches to its nearest neighbor, and counts the cells in those.
/// Returns 0 where neighbors lie in adjacent cells, and the largest number if an axis has no step.
/// Axis j of point i is `values[j * count + i]`.
template <class Scalar>
double count_cells(const Scalar* values, Index count, int dim, const double* steps) {
  using tuning::effective_size::probe_rank;
  using tuning::effective_size::probes;
  constexpr double countless = std::numeric_limits<double>::max();
  if (std::find(steps, steps + dim, 0.0) != steps + dim) return countless;
  // These are Chebyshev distances, in steps.
  double spacings[probes];
  for (int probe = 0; probe < probes; ++probe) {
    const Index own = probe * count / probes;
    double nearest = countless;
    for (Index other = 0; other < count; ++other) {
      double distance = 0;
      for (int axis = 0; axis < dim && distance < nearest; ++axis) {
        const double gap =
            double{values[axis * count + other]} - double{values[axis * count + own]};
        distance = std::max(distance, std::abs(gap) / steps[axis]);
      }
      if (distance > 0) nearest = std::min(nearest, distance);
    }
    spacings[probe] = nearest;
  }
  std::nth_element(spacings, spacings + probe_rank - 1, spacings + probes);
  const double spacing = spacings[probe_rank - 1];
  if (spacing < tuning::effective_size::adjacent_steps || spacing == countless) return 0;
  // An axis adds no more cells than it spans, and the product must not overflow.
  constexpr double enough = 1e100;
  auto cells = static_cast<double>(count);
  for (int axis = 0; axis < dim && cells < enough; ++axis) {
    const auto [low, high] =
        std::minmax_element(values + axis * count, values + (axis + 1) * count);
    cells *= 1 + std::min({2 * spacing, (double{*high} - double{*low}) / steps[axis], enough});
  }
  return cells;
}

}  // namespace fastgmm::detail
