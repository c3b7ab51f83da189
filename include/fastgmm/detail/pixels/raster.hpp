// Turns indices in raster order, y × width + x, back into coordinates.
#pragma once

#include <algorithm>

#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

/// Cuts the `count` points from `first` on at the ends of rows, and calls `visit(x, y, length,
/// lane)` for each part. `lane` is the number of points before the part.
template <class Visit>
void for_each_row_part(Index first, int count, int width, const Visit& visit) {
  // An image's limits keep an index within 32 bits, where division is faster.
  int y = static_cast<int>(first) / width;
  int x = static_cast<int>(first) % width;
  for (int lane = 0; lane < count; x = 0, ++y) {
    const int length = std::min(count - lane, width - x);
    visit(x, y, length, lane);
    lane += length;
  }
}

/// Calls `visit(x, y, 1, lane)` for each point of a list.
template <class Visit>
void for_each_listed(const Index* indices, int count, int width, const Visit& visit) {
  for (int lane = 0; lane < count; ++lane) {
    const auto index = static_cast<int>(indices[lane]);
    visit(index % width, index / width, 1, lane);
  }
}

}  // namespace fastgmm::detail
