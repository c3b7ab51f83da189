// The definitions for vision/segment.hpp: learn on a sample, and label every pixel.
#pragma once

#include "fastgmm/detail/pixels/color_learner.hpp"
#include "fastgmm/detail/pixels/labeler.hpp"
#include "fastgmm/vision/segment.hpp"

namespace fastgmm {

FASTGMM_API Segmentation segment(const ImageView& image, const SegmentOptions& options) {
  detail::ColorLearner learner(options);
  const detail::PixelSource pixels(image, options.color_space);
  detail::ColorClasses classes;
  detail::Gaussians<3> colors;
  if (learner.fit(pixels, pixels, classes).has_points()) classes.copy_to(colors);
  Segmentation result{{},
                      learner.model_of(colors, options.color_space, detail::white_level(image))};
  detail::Labeler().label(learner.executor(), image, result.model, options.max_distance,
                          result.labels);
  return result;
}

FASTGMM_API Segmentation segment(const ImageView& image, const ColorModel& model,
                                 const SegmentOptions& options) {
  detail::require_consistent(model);
  detail::Executor executor(detail::validated(options).learner.threads);
  Segmentation result{{}, model};
  detail::Labeler().label(executor, image, model, options.max_distance, result.labels);
  return result;
}

}  // namespace fastgmm
