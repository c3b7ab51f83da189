// The color spaces in which classes can be learned.
#pragma once

namespace fastgmm {

/// The three axes of a color mixture. Where a conversion needs a white, that is 255, 65,535 or 1.0,
/// by the pixel format.
enum class ColorSpace {
  /// R, G and B, in the image's units.
  rgb,
  /// CIELAB from sRGB: L from 0 to 100, a and b.
  lab,
  /// R / (R + G + B), G / (R + G + B) and log2 of the brightness. Brightness is resolved only
  /// coarsely, so a shadow keeps the class of its surface.
  chromaticity,
};

}  // namespace fastgmm
