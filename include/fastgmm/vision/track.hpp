// The result of tracking an object in one frame.
#pragma once

#include <cstdint>

#include "fastgmm/vision/image.hpp"

namespace fastgmm {

/// Where a tracked object is in one frame.
struct Track {
  /// The frame's height × width: 255 on the object, and 0 elsewhere.
  Image<std::uint8_t> mask;
  /// The smallest rectangle that holds the mask's pixels. It is all zero while the object is lost.
  Rect box;
  /// The mean (x, y) of the mask's pixels, where the center of the top left pixel is (0, 0). While
  /// the object is lost, this is where it was last seen.
  Vector<float, 2> centroid{0, 0};
  /// From 0 to 1: how much the mask's colors, and their layout, are like the object's. It falls as
  /// the object is covered or the mask goes astray, and is 0 while the object is lost.
  float confidence = 0;
  /// Whether the object is hidden or out of view. The mask is then empty.
  bool lost = false;
};

}  // namespace fastgmm
