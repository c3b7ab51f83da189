// The colors of a thing that the user points out.
#pragma once

#include <algorithm>
#include <vector>

#include "fastgmm/detail/video/relight.hpp"
#include "fastgmm/vision/segment.hpp"

namespace fastgmm::detail {

/// A taught component. Its weight is the share of the frame that had its color when it was taught.
struct Taught {
  Label label;
  Gaussian<3> gaussian;
};

/// A thing looks a little different wherever it goes: brighter or darker, and noisier.
template <int Three>
void allow_for_change(ColorSpace space, const Floor& floor, Gaussian<Three>& gaussian) {
  constexpr double brightness = 0.04;
  constexpr double steps = 1.5;
  Gaussian<Three> darker = gaussian;
  relight(space, Color::Constant(1 - brightness), darker);
  const Vector<double, Three> change = darker.mean - gaussian.mean;
  gaussian.covariance += change * change.transpose();
  for (int c = 0; c < 3; ++c) {
    // Chromaticity's steps are wide already.
    if (space != ColorSpace::chromaticity) {
      gaussian.covariance(c, c) += 12 * steps * steps * floor.blur[c];
    }
  }
}

/// Learns the pixels under the mask. A loose mask also holds background, so a color is left out if
/// it is far less particular to the mask than the most particular one.
template <class Scalar = float>
Gaussians<3> learn_thing(const ImageView& frame, const ImageView& mask, SegmentOptions options,
                         float white) {
  const Channel marks = ImageAccess::mask_channel(frame, mask);
  const PixelLayout& layout = ImageAccess::layout(frame);
  Image<std::uint8_t> outside(frame.height(), frame.width());
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < frame.width(); ++x) {
      const bool ignored = layout.has_mask() && layout.mask.row(y)[x] != 0;
      outside(y, x) = marks.row(y)[x] == 0 || ignored ? 1 : 0;
    }
  }
  const ImageView thing =
      frame.ignoring({outside.data(), frame.width(), frame.height(), PixelFormat::mono8});
  options.learner = SegmentOptions().learner;
  options.learner.min_gain = 0.1;
  options.learner.max_components = 8;
  auto learner = color_learner<Scalar>(options);
  const auto pixels = PixelSource(thing, options.color_space).in_units(white);
  learner.supply.resolution = pixels.resolution();
  if (!learner.fit(Input<Scalar>(pixels), {})) {
    throw_invalid_argument("the mask marks no usable pixel, but must mark at least one");
  }
  auto& bench = learner.bench();
  ArtifactFinder().mark(bench, PixelSource(frame, options.color_space).in_units(white),
                        learner.supply.sampler.indices());
  Gaussians<3> colors;
  copy_classes(bench.population, colors);
  for (Gaussian<3>& color : colors) allow_for_change(options.color_space, bench.em.floor, color);

  ColorModel model{options.color_space, {}, {}, {}, white};
  learner.write(colors, model.mixture);
  for (int k = 0; k < colors.size(); ++k) model.labels.push_back(static_cast<Label>(k));
  Image<Label> labels;
  Labeler().label(learner.executor(), frame, model, taught_reach, labels);
  std::vector<double> inside(model.labels.size());
  std::vector<double> anywhere(model.labels.size(), 1);
  for (Index i = 0; i < labels.size(); ++i) {
    const Label label = labels.data()[i];
    if (label == no_label) continue;
    anywhere[label] += 1;
    inside[label] += outside.data()[i] == 0 ? 1 : 0;
  }
  double most_particular = 0;
  for (const Label k : model.labels) {
    most_particular = std::max(most_particular, inside[k] / anywhere[k]);
  }
  Gaussians<3> kept;
  for (const Label k : model.labels) {
    if (inside[k] / anywhere[k] < most_particular / 3) continue;
    kept.push_back(colors[k]);
    kept.back().weight = anywhere[k] / static_cast<double>(labels.size());
  }
  return kept;
}

/// Removes the classes that had formed on colors now taught.
template <int Three>
void give_way(const Gaussians<Three>& colors, Population<Three>& classes) {
  // A class that is much wider or heavier holds other things too.
  constexpr double most_extra_area = 3;
  constexpr double most_weight_ratio = 3;
  MergeCost<Three> cost;
  Whitening<Three> whitening;
  for (Gaussian<Three> color : colors) {
    whitening.template compute_regularized<double>(color.covariance);
    for (Gaussian<Three>& rival : classes.gaussians) {
      const bool inside =
          whitening.squared_distance(rival.mean, color.mean) < taught_reach * taught_reach;
      if (inside && cost.log_det(rival) < whitening.log_determinant() + most_extra_area &&
          rival.weight < most_weight_ratio * color.weight) {
        rival.weight = 0;
      }
    }
  }
  classes.remove_dead();
}

}  // namespace fastgmm::detail
