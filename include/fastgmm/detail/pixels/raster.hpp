// Points in reading order: (x, y) is point y × width + x.
#pragma once

#include <algorithm>

#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

/// Calls `take(x, y, length, lane)` for each row's part of the `count` points from `first` on.
template <class Take>
void for_each_row_part(Index first, int count, int width, const Take& take) {
  // An image's limits keep an index within 32 bits, whose division is the faster.
  int y = static_cast<int>(first) / width;
  int x = static_cast<int>(first) % width;
  for (int lane = 0; lane < count; x = 0, ++y) {
    const int length = std::min(count - lane, width - x);
    take(x, y, length, lane);
    lane += length;
  }
}

/// The same for a list of points, each of which is a part of its own.
template <class Take>
void for_each_listed(const Index* indices, int count, int width, const Take& take) {
  for (int lane = 0; lane < count; ++lane) {
    const auto index = static_cast<int>(indices[lane]);
    take(index % width, index / width, 1, lane);
  }
}

}  // namespace fastgmm::detail
