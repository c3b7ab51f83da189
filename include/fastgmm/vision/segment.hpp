// Color classes: learn on a sample, and label every pixel.
#pragma once

#include <numeric>

#include "fastgmm/learn/learner.hpp"
#include "fastgmm/vision/labeler.hpp"

namespace fastgmm {

struct SegmentOptions {
  /// A criterion alone would keep adding classes, as photos have many pixels and no true mixture.
  Options learner = [] {
    Options options;
    options.min_gain = 0.025;
    return options;
  }();
  ColorSpace color_space = ColorSpace::rgb;
  /// The pixels that the search works on. They are chosen from eight times as many.
  int sample_size = 4096;
  /// If positive, a pixel farther than this from every class, in standard deviations, gets
  /// no_label.
  double max_distance = 0;
};

namespace detail {

inline Learner<float, 3> color_learner(const SegmentOptions& options) {
  require_between("sample_size", options.sample_size, 64, 1 << 20);
  require_at_least("max_distance", options.max_distance, 0);
  Learner<float, 3> learner(options.learner);
  const Index size = options.sample_size;
  learner.plan = {8 * size, size};
  return learner;
}

}  // namespace detail

/// A label is the index of the pixel's likeliest component. Without a usable pixel, the model is
/// empty.
template <class = void>  // A template, so that only the files that call it compile the learner.
Segmentation segment(const ImageView& image, const SegmentOptions& options = {}) {
  auto learner = detail::color_learner(options);
  learner.resolution = detail::color_resolution(image, options.color_space);
  const detail::PixelSource pixels(image, options.color_space);
  Segmentation result;
  ColorModel& model = result.model;
  model.space = options.color_space;
  if (learner.fit(detail::Input<float>(pixels), {})) learner.write(model.mixture);
  model.labels.resize(model.mixture.components().size());
  std::iota(model.labels.begin(), model.labels.end(), Label{0});
  detail::Labeler().label(learner.executor(), image, model, options.max_distance, result.labels);
  return result;
}

/// Labels with a model learned earlier. Of the options, only the threads and `max_distance` count.
template <class = void>
Segmentation segment(const ImageView& image, const ColorModel& model,
                     const SegmentOptions& options = {}) {
  detail::require_consistent(model);
  detail::require_at_least("max_distance", options.max_distance, 0);
  kernel::Executor executor(detail::validated(options.learner).threads);
  Segmentation result{{}, model};
  detail::Labeler().label(executor, image, model, options.max_distance, result.labels);
  return result;
}

}  // namespace fastgmm
