// The reference for connected components: a plain flood fill.
#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "fastgmm/vision/segmentation.hpp"

namespace support {

/// Numbers the blobs in reading order. Those under `min_area`, and unlabeled pixels, get all ones.
template <class Value>
fastgmm::Image<std::uint32_t> flood_fill(const fastgmm::Image<Value>& labels,
                                         std::size_t min_area = 1) {
  using Place = std::pair<Eigen::Index, Eigen::Index>;
  fastgmm::Image<std::uint32_t> blobs(labels.rows(), labels.cols());
  blobs.setConstant(std::numeric_limits<std::uint32_t>::max());
  fastgmm::Image<bool> seen = labels.array() == std::numeric_limits<Value>::max();
  std::uint32_t count = 0;
  for (Eigen::Index start = 0; start < labels.size(); ++start) {
    if (std::exchange(seen(start), true)) continue;
    std::vector<Place> found = {{start / labels.cols(), start % labels.cols()}};
    for (std::size_t next = 0; next < found.size(); ++next) {
      const auto [row, column] = found[next];
      for (const auto& [y, x] : {Place{row - 1, column}, Place{row + 1, column},
                                 Place{row, column - 1}, Place{row, column + 1}}) {
        if (y < 0 || x < 0 || y == labels.rows() || x == labels.cols()) continue;
        if (labels(y, x) == labels(start) && !std::exchange(seen(y, x), true)) {
          found.emplace_back(y, x);
        }
      }
    }
    if (found.size() < min_area) continue;
    for (const auto& [y, x] : found) blobs(y, x) = count;
    ++count;
  }
  return blobs;
}

}  // namespace support
