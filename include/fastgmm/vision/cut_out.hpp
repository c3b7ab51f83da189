// Cuts an object out of an image, given a box around it.
#pragma once

#include <cstdint>

#include "fastgmm/detail/support/compiler.hpp"
#include "fastgmm/vision/depth_view.hpp"
#include "fastgmm/vision/image_view.hpp"
#include "fastgmm/vision/strokes.hpp"

namespace fastgmm {

/// The result of cut_out().
struct Cutout {
  /// The image's height × width: 255 on the object, and 0 elsewhere.
  Image<std::uint8_t> mask;
};

/// Finds the object in a box, by mixtures of its colors and of those around it, and a minimum cut.
/// @param image The pixels, in any format. Those that are ignored or not finite are background.
/// @param box Holds the whole object, with little to spare. It may touch or pass the image's edge.
/// @param strokes Corrections, which the mask obeys and which spread to like pixels nearby.
/// @return The mask. It is empty if nothing stands out, or if the box misses the image.
/// @throws std::invalid_argument If a side of the box is negative, or a stroke's image has another
/// size or format.
FASTGMM_API Cutout cut_out(const ImageView& image, const Rect& box, const Strokes& strokes = {});

/// Finds the object in a box by color and depth. Where depth is missing, color alone decides.
/// @param image The pixels, in any format. Those that are ignored or not finite are background.
/// @param depth The depth of the same pixels. It must be registered to `image`, and have its size.
/// @param box Holds the whole object, with little to spare. It may touch or pass the image's edge.
/// @param strokes Corrections, which the mask obeys and which spread to like pixels nearby.
/// @return The mask. It is empty if nothing stands out, or if the box misses the image.
/// @throws std::invalid_argument If a side of the box is negative, the depth has another size, or a
/// stroke's image has another size or format.
FASTGMM_API Cutout cut_out(const ImageView& image, const DepthView& depth, const Rect& box,
                           const Strokes& strokes = {});

}  // namespace fastgmm

#ifndef FASTGMM_COMPILED
#include "fastgmm/detail/objects/cut_out_impl.hpp"
#endif
