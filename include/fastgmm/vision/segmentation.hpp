// The settings and the result of segmenting an image into color classes.
#pragma once

#include <vector>

#include "fastgmm/learn/options.hpp"
#include "fastgmm/model/mixture.hpp"
#include "fastgmm/vision/color_space.hpp"
#include "fastgmm/vision/image_view.hpp"
#include "fastgmm/vision/labels.hpp"

namespace fastgmm {

/// The learner's Options with the defaults for images: a `min_gain` of 0.025, as photos have many
/// pixels and no true mixture, and a `forgetting` of 1, as one frame has pixels enough.
struct ColorLearnerOptions : Options {
  /// Makes the defaults for images.
  ColorLearnerOptions() : ColorLearnerOptions(Options()) {}

  /// Lets a preset be assigned, as in `options.learner = Options::clusters()`.
  /// @param options Every field is copied, except as noted.
  /// @note A `min_gain` of 0 or a `forgetting` of 0.1, which are the defaults for points, becomes
  /// the default for images. To get those values, set the field after the assignment.
  ColorLearnerOptions(const Options& options) : Options(options) {
    const Options for_points;
    if (min_gain == for_points.min_gain) min_gain = 0.025;
    if (forgetting == for_points.forgetting) forgetting = 1;
  }
};

/// The settings of `segment` and of a Segmenter.
struct SegmentOptions {
  /// The learner's settings. A lower `min_gain`, in nats per pixel, gives more classes.
  ColorLearnerOptions learner;
  /// The space in which the classes are Gaussians.
  ColorSpace color_space = ColorSpace::rgb;
  /// The pixels that the search works on, from 64 to 2²⁰. They are chosen from six times as many.
  int sample_size = 4096;
  /// If positive, a pixel more than this many standard deviations from every class gets `no_label`.
  double max_distance = 0;
};

/// A color of the scene that is near those of a taught label, but is not the object.
struct Rival {
  /// The taught label. It marks no pixel at which this color is likelier than its own.
  Label label = no_label;
  /// The color's Gaussian, whose weight is on the scale of the model's mixture.
  Component<float, 3> color;
};

/// Color classes that can label an image, be saved, and start a Segmenter.
struct ColorModel {
  /// The space of the mixture's three axes.
  ColorSpace space = ColorSpace::rgb;
  /// The classes' Gaussians. It is empty if no pixel was usable.
  Mixture<float, 3> mixture;
  /// Each component's label. The components of one taught object share theirs.
  std::vector<Label> labels;
  /// The labels that a Segmenter was taught. They mark only colors within 4.5 standard deviations.
  std::vector<Label> taught;
  /// Full scale in the mixture's units: 255, 65535 or 1. An RGB image of another bit depth is
  /// scaled to match. At 0, every image is taken as it is.
  float white = 0;
  /// The colors that keep the taught labels off the rest of the scene.
  std::vector<Rival> rivals{};
  /// Quantiles of R, G and B in the scene that was last taught, under the present light. From them,
  /// a Segmenter that resumes tells how the light has changed. It is empty if nothing was taught.
  std::vector<float> light{};
};

/// An image divided into color classes.
struct Segmentation {
  /// Height × width: each pixel's class, or `no_label`.
  Image<Label> labels;
  /// The classes that gave those labels.
  ColorModel model;
};

}  // namespace fastgmm
