// Bilinear interpolation of planes, for a vector of places at once.
#pragma once

#include <cstdint>

#include "fastgmm/detail/imgproc/plane.hpp"
#include "fastgmm/detail/simd/gather.hpp"

namespace fastgmm::detail {

/// Reads planes at given places. A place beyond a plane gets the value at its nearest edge.
template <class P>
class Bilinear {
 public:
  /// `x` and `y` are in the cells of `shape`, whose first center is (0, 0).
  FASTGMM_INLINE Bilinear(const Plane& shape, const P& x, const P& y) {
    const P across = clamped(x, 0, static_cast<float>(shape.width() - 1));
    const P down = clamped(y, 0, static_cast<float>(shape.height() - 1));
    const auto column = across.template to<std::int32_t>();
    const auto row = down.template to<std::int32_t>();
    right_ = across - column.template to<float>();
    below_ = down - row.template to<float>();
    (row * static_cast<std::int32_t>(shape.stride()) + column).store(offsets_);
  }

  /// The plane must have the size of `shape`, and be extended.
  FASTGMM_INLINE P operator()(const Plane& plane) const {
    const P upper = interpolate_row(plane.row(0));
    return multiply_add(interpolate_row(plane.row(1)) - upper, below_, upper);
  }

 private:
  FASTGMM_INLINE P interpolate_row(const float* values) const {
    const auto [left, right] = gather_pairs<P>(values, offsets_);
    return multiply_add(right - left, right_, left);
  }

  P right_;
  P below_;
  std::int32_t offsets_[P::width];
};

}  // namespace fastgmm::detail
