// Images that own their values, rectangles of pixels, and the limits on an image's size.
#pragma once

#include "fastgmm/model/component.hpp"

namespace fastgmm {

/// An Eigen matrix with one value for each pixel. It is indexed `(y, x)`, and its rows follow each
/// other in memory without padding.
/// @tparam Value The type of a pixel, such as Label, `float` or `std::uint8_t`.
template <class Value>
using Image =
    Eigen::Matrix<Value, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>;

/// A rectangle of pixels, with x to the right and y down.
struct Rect {
  int x = 0;       ///< The leftmost column.
  int y = 0;       ///< The top row.
  int width = 0;   ///< The number of columns.
  int height = 0;  ///< The number of rows.
};

/// The largest width or height of an image, in pixels.
inline constexpr int image_side_limit = 1 << 16;
/// The largest number of pixels in an image.
inline constexpr Index image_pixel_limit = Index{1} << 28;

}  // namespace fastgmm
