#pragma once

#include "fastgmm/learn/options.hpp"
#include "fastgmm/vision/color_space.hpp"

namespace fastgmm {

struct SegmentOptions {
  Options learner = [] {
    Options options;
    // A criterion alone would keep adding classes, as photos have many pixels and no true mixture.
    options.min_gain = 0.025;
    // One frame has pixels enough, and the past only delays the recovery from a cut.
    options.forgetting = 1;
    return options;
  }();
  ColorSpace color_space = ColorSpace::rgb;
  /// The pixels that the search works on. They are chosen from six times as many.
  int sample_size = 4096;
  /// If positive, a pixel farther than this from every class, in standard deviations, gets
  /// no_label.
  double max_distance = 0;
};

namespace detail {

inline const SegmentOptions& validated(const SegmentOptions& options) {
  validated(options.learner);
  require_enum("color_space", options.color_space, ColorSpace::chromaticity);
  require_between("sample_size", options.sample_size, 64, 1 << 20);
  require_at_least("max_distance", options.max_distance, 0);
  return options;
}

}  // namespace detail
}  // namespace fastgmm
