// Draws the borders between labels.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "fastgmm/vision/drawing.hpp"

namespace fastgmm {

/// Colors each pixel whose label differs from that of the pixel to its left or above it.
template <class Value>
void draw_borders(Picture& picture, const Image<Value>& labels,
                  const std::array<std::uint8_t, 3>& rgb = {0, 0, 0}) {
  detail::require_equal("the labels' width", labels.cols(), picture.width);
  detail::require_equal("the labels' height", labels.rows(), picture.height);
  detail::require_equal("the picture's number of bytes", picture.rgb.size(), 3 * labels.size());
  for (Index y = 0; y < picture.height; ++y) {
    const Value* row = labels.data() + y * picture.width;
    const Value* above = y > 0 ? row - picture.width : row;
    std::uint8_t* out = picture.rgb.data() + 3 * y * picture.width;
    for (Index x = 0; x < picture.width; ++x) {
      if (row[x] != above[x] || (x > 0 && row[x] != row[x - 1])) {
        std::memcpy(out + 3 * x, rgb.data(), 3);
      }
    }
  }
}

}  // namespace fastgmm
