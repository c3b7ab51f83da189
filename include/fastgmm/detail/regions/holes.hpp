// Values for the cells that have no data.
#pragma once

#include <algorithm>

#include "fastgmm/detail/regions/grid.hpp"

namespace fastgmm::detail {

/// Gives each cell without coverage the values of the nearest cell in its row, or else of the
/// nearest row, so that a hole's rim is no edge.
template <class Planes>
void fill_holes(const Plane& coverage, Planes& planes) {
  // Calls `copy(from, to)` for each place of `count` that is not `known`.
  const auto spread = [](int count, const auto& known, const auto& copy) {
    for (int end = 0; end < count; ++end) {
      const int begin = end;
      while (end < count && !known(end)) ++end;
      if (end - begin == count) return false;
      for (int i = begin; i < end; ++i) {
        copy(end == count || (begin > 0 && i - begin < end - i) ? begin - 1 : end, i);
      }
    }
    return true;
  };
  Buffer<bool> filled;
  for (int y = 0; y < coverage.height(); ++y) {
    filled.push_back(spread(
        coverage.width(), [row = coverage.row(y)](int x) { return row[x] > 0; },
        [&](int from, int to) {
          for (Plane& plane : planes) plane.row(y)[to] = plane.row(y)[from];
        }));
  }
  spread(
      coverage.height(), [&](int y) { return filled[y]; },
      [&](int from, int to) {
        for (Plane& plane : planes) std::copy_n(plane.row(from), plane.width(), plane.row(to));
      });
  for (Plane& plane : planes) plane.extend();
}

}  // namespace fastgmm::detail
