// Pictures and masks made from labels.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "fastgmm/detail/imgproc/elementwise.hpp"
#include "fastgmm/vision/label_statistics.hpp"

namespace fastgmm {

/// An 8-bit RGB image that owns its pixels.
struct Picture {
  int width = 0;   ///< The number of columns.
  int height = 0;  ///< The number of rows.
  /// R, G and B of each pixel, row after row without padding: 3 × width × height bytes.
  std::vector<std::uint8_t> rgb;

  /// Lets the picture be read like any other image.
  /// @return An rgb8 view, which is valid until `rgb` is resized or destroyed.
  /// @throws std::invalid_argument If the picture is empty.
  ImageView view() const { return {rgb.data(), width, height, PixelFormat::rgb8}; }
};

/// Paints each label in the mean color that it has in an image.
/// @tparam Value An unsigned type, such as Label or RegionLabel. Its largest value marks no label.
/// @param labels The label of each pixel of `image`.
/// @param image The image whose colors are averaged. Its full scale, which is 255, 65,535 or 1.0 by
///   the format, becomes 255.
/// @return A picture of the same size, in which pixels without a label are black.
/// @throws std::invalid_argument If the two sizes differ, or for labels that label_statistics()
///   refuses.
template <class Value>
Picture paint(const Image<Value>& labels, const ImageView& image) {
  // Entry 0 is for pixels without a label.
  std::vector<std::array<std::uint8_t, 4>> palette(1);
  const float to_byte = 255 / detail::white_level(image);
  for (const LabelStatistics& label : label_statistics(labels, image)) {
    const auto channel = [&](int c) {
      return static_cast<std::uint8_t>(
          std::lround(std::clamp(label.mean_color(c) * to_byte, 0.0F, 255.0F)));
    };
    palette.push_back({channel(0), channel(1), channel(2), 0});
  }
  // One spare byte lets every pixel be written as a whole word.
  Picture picture{image.width(), image.height(),
                  std::vector<std::uint8_t>(3 * static_cast<std::size_t>(labels.size()) + 1)};
  std::uint8_t* out = picture.rgb.data();
  const auto* colors = palette.data();
  const Value* end = labels.data() + labels.size();
  for (const Value* label = labels.data(); label != end; ++label, out += 3) {
    std::memcpy(out, colors + detail::one_based(*label), 4);
  }
  picture.rgb.pop_back();
  return picture;
}

/// Makes a binary mask of one label.
/// @tparam Value The type of the labels, such as Label or RegionLabel.
/// @param labels The label of each pixel.
/// @param label The label to select. It may be no_label or no_region.
/// @return An image of the same size, with 255 where the pixel has the label and 0 elsewhere.
template <class Value>
Image<std::uint8_t> label_mask(const Image<Value>& labels, typename Image<Value>::Scalar label) {
  Image<std::uint8_t> mask(labels.rows(), labels.cols());
  detail::set_elementwise(mask.data(), mask.size(), [from = labels.data(), label](Index i) {
    return static_cast<std::uint8_t>(from[i] == label ? 255 : 0);
  });
  return mask;
}

/// Draws the borders between labels, one pixel wide. A pixel is on a border if its label differs
/// from that of the pixel to its left or above it.
/// @tparam Value The type of the labels, such as Label or RegionLabel.
/// @param[in,out] picture The picture to draw on, such as the result of paint().
/// @param labels The label of each pixel of `picture`.
/// @param rgb The color of the borders.
/// @throws std::invalid_argument If the two sizes differ, or the picture does not hold three bytes
///   for each pixel.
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
