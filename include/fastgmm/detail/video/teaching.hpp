// Learns the colors of an object that the user points out.
#pragma once

#include <algorithm>

#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/pixels/color_learner.hpp"
#include "fastgmm/detail/pixels/labeler.hpp"
#include "fastgmm/detail/video/relight.hpp"

namespace fastgmm::detail {

/// The Gaussian's weight is the share of the frame that had its color when it was taught.
struct TaughtColor {
  Label label;
  Gaussian<3> gaussian;
};

/// Widens a color, since an object looks a little brighter, darker or noisier wherever it goes.
inline void allow_for_change(ColorSpace space, const CovarianceFloor& floor,
                             Gaussian<3>& gaussian) {
  // These standard deviations are a share of the brightness, and a number of quantization steps.
  constexpr double brightness = 0.04;
  constexpr double steps = 1.5;
  Gaussian<3> darker = gaussian;
  relight(space, Color::Constant(1 - brightness), darker);
  const Color change = darker.mean - gaussian.mean;
  gaussian.covariance += change * change.transpose();
  // A quantization variance is step² / 12. The steps of chromaticity are wide already.
  if (space == ColorSpace::chromaticity) return;
  for (int c = 0; c < 3; ++c) {
    gaussian.covariance(c, c) += 12 * steps * steps * floor.quantization_variance[c];
  }
}

/// 1 where a pixel is off the object or is ignored, and 0 on it.
inline Image<std::uint8_t> background_of(const ImageView& frame, const ImageView& mask) {
  const Channel marks = ImageAccess::mask_channel(frame, mask);
  const PixelLayout& layout = ImageAccess::layout(frame);
  Image<std::uint8_t> background(frame.height(), frame.width());
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < frame.width(); ++x) {
      const bool ignored = layout.has_mask() && layout.mask.row(y)[x] != 0;
      background(y, x) = marks.row(y)[x] == 0 || ignored ? 1 : 0;
    }
  }
  return background;
}

/// A loose mask also holds background. A color's precision is the share of its pixels that lie on
/// the object, and this keeps the colors with at least a third of the best precision.
inline Gaussians<3> drop_background_colors(const Gaussians<3>& colors, const Image<Label>& labels,
                                           const Image<std::uint8_t>& background) {
  Buffer<double> inside;
  Buffer<double> anywhere;
  inside.assign(colors.size(), 0);
  anywhere.assign(colors.size(), 1);
  for (Index i = 0; i < labels.size(); ++i) {
    const Label label = labels.data()[i];
    if (label == no_label) continue;
    anywhere[label] += 1;
    inside[label] += background.data()[i] == 0 ? 1 : 0;
  }
  double best = 0;
  for (int k = 0; k < colors.size(); ++k) best = std::max(best, inside[k] / anywhere[k]);
  Gaussians<3> kept;
  for (int k = 0; k < colors.size(); ++k) {
    if (inside[k] / anywhere[k] < best / 3) continue;
    kept.push_back(colors[k]);
    kept.back().weight = anywhere[k] / static_cast<double>(labels.size());
  }
  return kept;
}

/// The colors of the object under the mask, in units where full scale is `white`.
inline Gaussians<3> fit_object_colors(const ImageView& frame, const ImageView& mask,
                                      SegmentOptions options, float white) {
  const ColorSpace space = options.color_space;
  const Image<std::uint8_t> background = background_of(frame, mask);
  const ImageView object =
      frame.ignoring({background.data(), frame.width(), frame.height(), PixelFormat::mono8});
  // An object needs only a few broad colors.
  options.learner = ColorLearnerOptions();
  options.learner.min_gain = 0.1;
  options.learner.max_components = 8;
  ColorLearner learner(options);
  ColorClasses classes;
  const PixelSource surroundings = PixelSource(frame, space).in_units(white);
  if (!learner.fit(PixelSource(object, space).in_units(white), surroundings, classes)
           .has_points()) {
    throw_invalid_argument("the mask marks no usable pixel, but must mark at least one");
  }
  Gaussians<3> colors;
  classes.copy_to(colors);
  for (Gaussian<3>& color : colors) allow_for_change(space, learner.floor(), color);

  Image<Label> labels;
  Labeler().label(learner.executor(), frame, learner.model_of(colors, space, white), taught_reach,
                  labels);
  return drop_background_colors(colors, labels, background);
}

/// Removes the classes that had formed on colors that are now taught.
inline void remove_overlapping(const Gaussians<3>& colors, Population<3>& classes) {
  // A class that is much wider or heavier holds other things too.
  constexpr double most_extra_log_det = 3;
  constexpr double most_weight_ratio = 3;
  MergeCost<3> cost;
  Whitening<3> whitening;
  for (Gaussian<3> color : colors) {
    whitening.compute_regularized<double>(color.covariance);
    for (Gaussian<3>& rival : classes.gaussians) {
      const bool inside =
          whitening.squared_distance(rival.mean, color.mean) < taught_reach * taught_reach;
      if (inside && cost.log_det(rival) < whitening.log_determinant() + most_extra_log_det &&
          rival.weight < most_weight_ratio * color.weight) {
        rival.weight = 0;
      }
    }
  }
  classes.remove_dead();
}

}  // namespace fastgmm::detail
