// The ways in which an image's pixels can be stored.
#pragma once

namespace fastgmm {

/// The order and type of an image's values. Values wider than a byte are in the machine's byte
/// order. Alpha is ignored, gray is read as R = G = B, and YUV is converted to 8-bit RGB.
enum class PixelFormat {
  rgb8,     ///< R, G, B as bytes.
  bgr8,     ///< B, G, R as bytes, which is OpenCV's default.
  rgba8,    ///< R, G, B, alpha as bytes.
  bgra8,    ///< B, G, R, alpha as bytes.
  mono8,    ///< Gray as a byte. Masks have this format.
  rgb16,    ///< R, G, B as unsigned 16-bit integers.
  bgr16,    ///< B, G, R as unsigned 16-bit integers.
  rgba16,   ///< R, G, B, alpha as unsigned 16-bit integers.
  bgra16,   ///< B, G, R, alpha as unsigned 16-bit integers.
  mono16,   ///< Gray as an unsigned 16-bit integer.
  rgb32f,   ///< R, G, B as floats.
  bgr32f,   ///< B, G, R as floats.
  rgba32f,  ///< R, G, B, alpha as floats.
  bgra32f,  ///< B, G, R, alpha as floats.
  mono32f,  ///< Gray as a float.
  yuyv,     ///< Packed 4:2:2, with the bytes Y, U, Y, V for each pair of pixels.
  uyvy,     ///< Packed 4:2:2, with the bytes U, Y, V, Y for each pair of pixels.
  nv12,     ///< 4:2:0, with a plane of Y and then a plane of U, V for each 2 × 2 pixels.
};

/// The range of the values in a BT.601 YUV image.
enum class YuvRange {
  limited,  ///< Luma runs from 16 to 235, as from most cameras.
  full,     ///< Luma runs from 0 to 255, as in JPEG.
};

}  // namespace fastgmm
