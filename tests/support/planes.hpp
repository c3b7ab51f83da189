// Builds planes from formulas, and compares them with formulas.
#pragma once

#include "fastgmm/detail/imgproc/plane.hpp"
#include "tests/support/errors.hpp"

namespace support {

template <class ValueAt>
fastgmm::detail::Plane plane_of(int width, int height, const ValueAt& value_at) {
  fastgmm::detail::Plane plane(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plane.row(y)[x] = static_cast<float>(value_at(x, y));
  }
  plane.extend();
  return plane;
}

/// Returns the largest difference from `expected(x, y)`. A NaN counts as the largest double.
template <class ValueAt>
double largest_error(const fastgmm::detail::Plane& plane, const ValueAt& expected) {
  double largest = 0;
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < plane.width(); ++x) {
      note_error(largest, plane.row(y)[x] - static_cast<double>(expected(x, y)));
    }
  }
  return largest;
}

/// Returns values from 0 to 255 that change sharply from each cell to the next.
inline int rough_pattern(int x, int y) { return (x * 37 + y * 101 + x * y) % 256; }

}  // namespace support
