// Divides one image into color classes.
#pragma once

#include "fastgmm/detail/support/compiler.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm {

/// Learns an image's color classes, and how many there are, and labels every pixel.
/// @param image The pixels, in any format. Those that are ignored or not finite get `no_label`.
/// @param options The color space, and how fine the classes are.
/// @return The labels, each the index of the pixel's likeliest component, and the model. Without a
/// usable pixel, the model is empty.
/// @throws std::invalid_argument If an option is out of range.
FASTGMM_API Segmentation segment(const ImageView& image, const SegmentOptions& options = {});

/// Labels every pixel with classes that were learned earlier.
/// @param image The pixels, in any format. Those that are ignored or not finite get `no_label`.
/// @param model The classes, with their color space.
/// @param options Only `learner.threads` and `max_distance` are used.
/// @return The labels, which come from `model.labels`, and a copy of the model.
/// @throws std::invalid_argument If an option is out of range, or the model does not have one valid
/// label for each component.
FASTGMM_API Segmentation segment(const ImageView& image, const ColorModel& model,
                                 const SegmentOptions& options = {});

}  // namespace fastgmm

#ifndef FASTGMM_COMPILED
#include "fastgmm/detail/pixels/segment_impl.hpp"
#endif
