// Corrections to a cut-out.
#pragma once

#include <optional>

#include "fastgmm/vision/image_view.hpp"

namespace fastgmm {

/// Pixels whose side the user knows. Each is a mono8 image of the image's size, which is not zero
/// at the pixels that it marks. A pixel that both mark is background.
struct Strokes {
  /// Pixels on the object. The box grows to hold them.
  std::optional<ImageView> object;
  /// Pixels off the object.
  std::optional<ImageView> background;
};

}  // namespace fastgmm
