// Learns color classes: it tells the learner what is known about pixels, and then uses the image to
// tell real classes from spurious ones.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "fastgmm/detail/pixels/spurious_classes.hpp"
#include "fastgmm/detail/search/learner.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm::detail {

inline const SegmentOptions& validated(const SegmentOptions& options) {
  validated(options.learner);
  require_enum("color_space", options.color_space, ColorSpace::chromaticity);
  require_between("sample_size", options.sample_size, 64, 1 << 20);
  require_at_least("max_distance", options.max_distance, 0);
  return options;
}

/// `points` are `pixels` with some perhaps left out. The result refers to `steps`, which this sets.
inline Input<float> color_input(const PointSource<float>& points, const PixelSource& pixels,
                                std::array<double, 3>& steps) {
  steps = pixels.quantization_steps();
  // Where the steps are not known, 8 bits of the colors' range are enough.
  return Input<float>(points,
                      steps[0] > 0 ? Quantization{steps.data()} : Quantization{nullptr, 256});
}

struct ColorClasses {
  Population<3> population;
  /// The identities of the components that serve the fit, but get no label.
  Buffer<std::uint64_t> spurious;

  bool is_spurious(int k) const {
    return std::find(spurious.begin(), spurious.end(), population.states[k].identity) !=
           spurious.end();
  }

  /// Copies the Gaussians that are not spurious.
  void copy_to(Gaussians<3>& colors) const {
    colors.clear();
    for (int k = 0; k < population.size(); ++k) {
      if (!is_spurious(k)) colors.push_back(population.gaussians[k]);
    }
  }

  void reserve(int components) {
    population.reserve(components);
    spurious.reserve(components);
  }
};

class ColorLearner : private Learner<float, 3> {
 public:
  explicit ColorLearner(const SegmentOptions& options)
      : Learner(validated(options).learner,
                {candidates_per_pixel * options.sample_size, options.sample_size}),
        sample_size_(options.sample_size) {
    record_sampled_indices();
  }

  using Learner::commit;
  using Learner::executor;
  using Learner::floor;
  using Learner::write;

  /// Fits `classes` to `points`, which are `pixels` with some perhaps left out.
  LearningResult fit(const PointSource<float>& points, const PixelSource& pixels,
                     ColorClasses& classes) {
    const LearningResult result =
        Learner::fit(color_input(points, pixels, steps_), classes.population);
    if (result.has_points()) find_spurious(pixels, classes);
    return result;
  }

  /// The same for one more frame. If there are no classes yet, this is a fit.
  LearningResult update(const PointSource<float>& points, const PixelSource& pixels,
                        ColorClasses& classes, const UpdateRules& rules) {
    const LearningResult result =
        Learner::update(color_input(points, pixels, steps_), classes.population, rules);
    if (result.outcome == LearningResult::Outcome::learned) find_spurious(pixels, classes);
    return result;
  }

  /// A model in which each color's label is its index.
  ColorModel model_of(Gaussians<3>& colors, ColorSpace space, float white) {
    ColorModel model{
        space, {}, std::vector<Label>(static_cast<std::size_t>(colors.size())), {}, white};
    std::iota(model.labels.begin(), model.labels.end(), Label{0});
    if (!colors.empty()) write(colors, model.mixture);
    return model;
  }

  /// Sizes the buffers for this many classes in frames of this many pixels.
  void reserve(int components, Index pixels) {
    // Rare pixels come on top of a sample's size. The past can fill a sample of tiny frames.
    const Index points =
        2 * (options().forgetting < 1 ? sample_size_ : std::min(sample_size_, pixels));
    Learner::reserve({components, 3, points});
    spurious_test_.reserve(components, points);
    found_.reserve(components);
  }

 private:
  /// So many pixels are read for each one that is kept, so that a small object is not missed.
  static constexpr Index candidates_per_pixel = 6;

  void find_spurious(const PixelSource& pixels, ColorClasses& classes) {
    // A heavier class is real, whatever its pixels look like.
    constexpr double heaviest = 0.25;
    // It takes fewer stray pixels to stay spurious than to become so, so that video does not
    // flicker.
    constexpr double share_to_become = 0.9;
    constexpr double share_to_stay = 0.6;
    Population<3>& population = classes.population;
    const LabeledPixels labeled{pack(population.gaussians), pixels, executor().simd};
    spurious_test_.choose_probes(labeled, sampled_indices());
    found_.clear();
    for (int k = 0; k < population.size(); ++k) {
      const bool may_go = population.gaussians[k].weight < heaviest &&
                          population.size() - found_.size() > options().min_components;
      const double share = classes.is_spurious(k) ? share_to_stay : share_to_become;
      if (may_go && spurious_test_.is_spurious(labeled, k, share)) {
        found_.push_back(population.states[k].identity);
      }
    }
    classes.spurious = found_;
  }

  Index sample_size_;
  std::array<double, 3> steps_{};
  SpuriousClassTest spurious_test_;
  Buffer<std::uint64_t> found_;
};

}  // namespace fastgmm::detail
