// The definitions of cut_out, which check the arguments.
#pragma once

#include "fastgmm/detail/objects/object_cutter.hpp"
#include "fastgmm/vision/cut_out.hpp"

namespace fastgmm {

FASTGMM_API Cutout cut_out(const ImageView& image, const Rect& box, const Strokes& strokes) {
  return {detail::ObjectCutter(image, nullptr, strokes).cut(box)};
}

FASTGMM_API Cutout cut_out(const ImageView& image, const DepthView& depth, const Rect& box,
                           const Strokes& strokes) {
  detail::require_same_size(depth, image);
  return {detail::ObjectCutter(image, &depth, strokes).cut(box)};
}

}  // namespace fastgmm
