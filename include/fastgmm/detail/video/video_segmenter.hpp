// The state of a Segmenter, and the steps that it takes on each frame.
#pragma once

#include <limits>
#include <utility>

#include "fastgmm/detail/video/illumination.hpp"
#include "fastgmm/detail/video/label_pool.hpp"
#include "fastgmm/detail/video/untaught_pixels.hpp"

namespace fastgmm::detail {

/// Segmenter documents the public members.
class VideoSegmenter {
 public:
  bool is_frozen = false;

  VideoSegmenter(const ColorModel& model, const SegmentOptions& options)
      : options_(options), learner_(options), result_{{}, model} {
    require_enum("color_space", model.space, ColorSpace::chromaticity);
    require_consistent(model);
    options_.color_space = model.space;
    Population<3>& population = scene_.classes.population;
    for (int k = 0; k < model.mixture.size(); ++k) {
      const Label label = model.labels.data()[k];
      labels_.mark_used(label);
      if (is_taught(model, label)) {
        scene_.taught.push_back({label, model.mixture[k].cast<double>()});
      } else {
        labels_.bind(static_cast<std::uint64_t>(population.size()), label);
        population.gaussians.push_back(model.mixture[k].cast<double>());
      }
    }
    population.reset_states();
    scene_.white = model.white;
  }

  const Segmentation& update(const ImageView& frame) {
    // A thread serves every frame to come, so it always repays its start.
    learner_.executor().workers.warm_up(std::numeric_limits<double>::max());
    if (!is_frozen && learn(frame, {})) publish();
    labeler_.label(learner_.executor(), frame, result_.model, options_.max_distance,
                   result_.labels);
    return result_;
  }

  Label teach(const ImageView& frame, const ImageView& mask) {
    const Gaussians<3> colors = fit_object_colors(frame, mask, options_, white_for(frame));
    require_between("the number of taught and learned components",
                    scene_.taught.size() + colors.size() + options_.learner.max_components, 1,
                    component_limit);
    learn(frame, colors);
    const Label label = labels_.allocate();
    for (TaughtColor& color : scene_.taught) {
      if (color.label == no_label) color.label = label;
    }
    publish();
    return label;
  }

  void forget(Label label) {
    if (!is_taught(result_.model, label)) {
      throw_invalid_argument("the label", label, "one that teach returned");
    }
    scene_.taught.erase_if([label](const TaughtColor& color) { return color.label == label; });
    labels_.release(label);
    publish();
  }

  void reset() {
    scene_.classes.population.clear();
    publish();
  }

  const ColorModel& model() const { return result_.model; }

 private:
  /// With up to this many classes, no frame after the second allocates.
  static constexpr int reserved_classes = 48;

  /// Everything that has been learned.
  struct Scene {
    ColorClasses classes;
    Buffer<TaughtColor> taught;
    /// The model keeps the units of its first frame. This is 0 before that.
    float white = 0;
  };

  float white_for(const ImageView& frame) const {
    return scene_.white > 0 ? scene_.white : white_level(frame);
  }

  /// Adapts the classes to the frame. `new_colors` join the taught ones, without a label yet.
  /// Returns false if nothing changed.
  bool learn(const ImageView& frame, const Gaussians<3>& new_colors) {
    reserve(Index{frame.width()} * frame.height());
    next_ = scene_;
    next_.white = white_for(frame);
    const auto pixels = PixelSource(frame, options_.color_space).in_units(next_.white);
    const bool light_changed = follow_light(pixels);
    for (const Gaussian<3>& color : new_colors) next_.taught.push_back({no_label, color});
    remove_overlapping(new_colors, next_.classes.population);

    UpdateRules rules{UpdateMode::anything, false};
    if (new_colors.empty()) {
      rules = {light_changed ? UpdateMode::births_only : UpdateMode::hold_if_still, !light_changed};
    }
    const UntaughtPixels untaught(pixels, next_.taught, untaught_scratch_);
    const LearningResult result = learner_.update(untaught, pixels, next_.classes, rules);
    if (!result.has_points() && new_colors.empty()) return false;
    if (result.outcome == LearningResult::Outcome::learned) gain_estimator_.set_reference();
    learner_.commit();
    std::swap(scene_, next_);
    return true;
  }

  /// Moves the next scene's colors by the change of light since the classes were last fitted.
  /// Returns whether there was one.
  bool follow_light(const PixelSource& pixels) {
    const ColorSpace space = options_.color_space;
    Gaussians<3>& classes = next_.classes.population.gaussians;
    const Color gains = gain_estimator_.estimate(pixels, space, learner_, classes);
    if (gains == Color::Ones()) return false;
    apply_gains(space, gains, learner_.floor(), classes);
    for (TaughtColor& color : next_.taught) relight(space, gains, color.gaussian);
    return true;
  }

  /// Builds the result's model from the classes and the taught colors.
  void publish() {
    const Population<3>& population = scene_.classes.population;
    labels_.keep_only(population.states);
    scene_.classes.copy_to(colors_);
    next_model_.space = options_.color_space;
    next_model_.white = scene_.white;
    next_model_.labels.clear();
    next_model_.taught.clear();
    for (int k = 0; k < population.size(); ++k) {
      if (!scene_.classes.is_spurious(k)) {
        next_model_.labels.push_back(labels_.label_for(population.states[k].identity));
      }
    }
    for (const TaughtColor& color : scene_.taught) {
      colors_.push_back(color.gaussian);
      next_model_.labels.push_back(color.label);
      if (!is_taught(next_model_, color.label)) next_model_.taught.push_back(color.label);
    }
    if (colors_.empty()) {
      next_model_.mixture = {};
    } else {
      learner_.write(colors_, next_model_.mixture);
    }
    std::swap(result_.model, next_model_);
  }

  /// Sizes every buffer. Those that are swapped are each sized on one of the first two frames.
  void reserve(Index pixels) {
    learner_.reserve(reserved_classes, pixels);
    gain_estimator_.reserve(reserved_classes);
    labels_.reserve(reserved_classes);
    labeler_.reserve(reserved_classes);
    next_.classes.reserve(reserved_classes);
    colors_.reserve(reserved_classes);
    MixtureAccess::reserve(next_model_.mixture, reserved_classes);
    next_model_.labels.reserve(reserved_classes);
  }

  SegmentOptions options_;
  ColorLearner learner_;
  GainEstimator gain_estimator_;
  LabelPool labels_;
  Labeler labeler_;
  UntaughtPixels::Scratch untaught_scratch_;
  Scene scene_;
  Segmentation result_;
  // A call works on these, and swaps them in at its end.
  Scene next_;
  ColorModel next_model_;
  Gaussians<3> colors_;
};

}  // namespace fastgmm::detail
