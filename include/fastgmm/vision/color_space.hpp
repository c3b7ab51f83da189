#pragma once

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/vision/image_view.hpp"

namespace fastgmm {

enum class ColorSpace {
  /// R, G and B, in the image's units.
  rgb,
  /// CIELAB from sRGB: L from 0 to 100, a and b.
  lab,
  /// R / (R + G + B), G / (R + G + B) and log2 of the brightness, which counts for little. A shadow
  /// keeps its surface's class.
  chromaticity,
};

namespace detail {

/// The value of a channel at full scale.
inline float white_level(const ImageView& image) {
  return image.value_bytes() == 1 ? 255.0F : (image.value_bytes() == 2 ? 65535.0F : 1.0F);
}

/// How finely an image's colors are known.
inline Resolution color_resolution(const ImageView& image, ColorSpace space) {
  if (space == ColorSpace::lab) return {{0.5, 0.7, 0.7}};
  // The last step is coarse enough to blur a fourfold change of brightness into one class.
  if (space == ColorSpace::chromaticity) return {{0.03, 0.03, 2.5}};
  return image.value_bytes() == 1 ? Resolution{{1, 1, 1}} : Resolution{{}, true};
}

}  // namespace detail
}  // namespace fastgmm
