// The state of a Segmenter, and the steps that it takes on each frame.
#pragma once

#include <limits>
#include <utility>

#include "fastgmm/detail/pixels/labeler.hpp"
#include "fastgmm/detail/video/illumination.hpp"
#include "fastgmm/detail/video/label_pool.hpp"
#include "fastgmm/detail/video/light_tracker.hpp"
#include "fastgmm/detail/video/taught_labels.hpp"
#include "fastgmm/detail/video/teaching.hpp"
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
      if (is_taught(model, label)) continue;
      labels_.bind(static_cast<std::uint64_t>(population.size()), label);
      population.gaussians.push_back(model.mixture[k].cast<double>());
    }
    // The classes' weights sum to 1 once they have adapted, and the taught ones must keep in step.
    const double classes = total_weight(population.gaussians);
    scene_.taught = {model, classes > 0 ? classes : 1};
    gain_estimator_.set_reference(scene_.taught.reference());
    population.reset_states();
    scene_.white = model.white;
  }

  const Segmentation& update(const ImageView& frame) {
    // A thread serves every frame to come, so it always repays its start.
    learner_.executor().workers.warm_up(std::numeric_limits<double>::max());
    if (!is_frozen && learn(frame, nullptr)) publish();
    labeler_.label(learner_.executor(), frame, result_.model, options_.max_distance,
                   result_.labels);
    return result_;
  }

  Label teach(const ImageView& frame, const ImageView& mask) {
    const Label label = labels_.next();
    add(frame, teacher(frame, mask).include(label));
    return label;
  }

  void teach(const ImageView& frame, const ImageView& mask, Label label) {
    require_taught(label);
    add(frame, teacher(frame, mask).include(label));
  }

  void exclude(const ImageView& frame, const ImageView& mask, Label label) {
    add(frame, teacher(frame, mask).exclude(require_taught(label)));
  }

  void forget(Label label) {
    require_taught(label);
    scene_.taught.remove(label);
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
    TaughtLabels taught;
    /// The model keeps the units of its first frame. This is 0 before that.
    float white = 0;
    /// The frames in which taught colors have been followed.
    Index frames = 0;
  };

  float white_for(const ImageView& frame) const {
    return scene_.white > 0 ? scene_.white : white_level(frame);
  }

  const Lesson& require_taught(Label label) const {
    const Lesson* lesson = scene_.taught.find(label);
    if (lesson == nullptr) throw_invalid_argument("the label", label, "one that teach returned");
    return *lesson;
  }

  Teacher teacher(const ImageView& frame, const ImageView& mask) const {
    return {frame, mask, options_.color_space, white_for(frame)};
  }

  void add(const ImageView& frame, const Lesson& view) {
    Index colors = view.colors.size() + options_.learner.max_components;
    Index rivals = view.rivals.size();
    for (const Lesson& lesson : scene_.taught.lessons()) {
      colors += lesson.colors.size();
      rivals += lesson.rivals.size();
    }
    require_between("the number of taught and learned components", colors, 1, component_limit);
    require_between("the number of rivals", rivals, 0, component_limit);
    learn(frame, &view);
    labels_.mark_used(view.label);
    publish();
  }

  /// Adapts the classes to the frame, from which `view` was learned unless it is null. Returns
  /// false if nothing changed.
  bool learn(const ImageView& frame, const Lesson* view) {
    reserve(Index{frame.width()} * frame.height());
    next_ = scene_;
    next_.white = white_for(frame);
    const auto pixels = PixelSource(frame, options_.color_space).in_units(next_.white);
    const bool light_changed = follow_light(pixels);
    Population<3>& population = next_.classes.population;
    UpdateRules rules{light_changed ? UpdateMode::births_only : UpdateMode::hold_if_still,
                      !light_changed};
    if (view != nullptr) {
      next_.taught.add(*view, gain_estimator_.levels());
      remove_overlapping(view->colors, population);
      rules = {UpdateMode::anything, false};
    }
    expected_ = population;
    const UntaughtPixels untaught(pixels, next_.taught.lessons(), untaught_scratch_);
    const LearningResult result = learner_.update(untaught, pixels, next_.classes, rules);
    if (!result.has_points() && view == nullptr) return false;
    if (result.outcome == LearningResult::Outcome::learned) {
      gain_estimator_.set_reference(gain_estimator_.levels());
    }
    renew_jumped(expected_, population);
    learner_.commit();
    std::swap(scene_, next_);
    return true;
  }

  /// Moves the next scene's colors by the change of light since the classes were last fitted.
  /// Returns whether there was one.
  bool follow_light(const PixelSource& pixels) {
    const ColorSpace space = options_.color_space;
    Gaussians<3>& classes = next_.classes.population.gaussians;
    const Color gains = gain_estimator_.estimate(pixels, space, learner_.floor(), classes);
    if (gains != Color::Ones()) apply_gains(space, gains, learner_.floor(), classes);
    TaughtLabels& taught = next_.taught;
    if (gain_estimator_.levels() && !taught.lessons().empty()) {
      const SceneLight scene{*gain_estimator_.levels(), gains, gain_estimator_.fitted_gains(),
                             next_.frames++};
      taught.relight(space, light_.follow(pixels, scene, classes, space, taught));
    }
    return gains != Color::Ones();
  }

  /// Builds the result's model from the classes and the taught colors.
  void publish() {
    const Population<3>& population = scene_.classes.population;
    labels_.keep_only(population.states);
    scene_.classes.copy_to(colors_);
    next_model_.space = options_.color_space;
    next_model_.white = scene_.white;
    next_model_.labels.clear();
    for (int k = 0; k < population.size(); ++k) {
      if (!scene_.classes.is_spurious(k)) {
        next_model_.labels.push_back(labels_.label_for(population.states[k].identity));
      }
    }
    scene_.taught.append_to(next_model_, colors_);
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
    next_.classes.reserve(reserved_classes);
    expected_.reserve(reserved_classes);
    int components = reserved_classes;
    for (const Lesson& lesson : scene_.taught.lessons()) components += lesson.colors.count();
    labeler_.reserve(components);
    colors_.reserve(components);
    MixtureAccess::reserve(next_model_.mixture, components);
    next_model_.labels.reserve(static_cast<std::size_t>(components));
  }

  SegmentOptions options_;
  ColorLearner learner_;
  GainEstimator gain_estimator_;
  LightTracker light_;
  LabelPool labels_;
  Labeler labeler_;
  UntaughtPixels::Scratch untaught_scratch_;
  Scene scene_;
  Segmentation result_;
  // A call works on these, and swaps them in at its end.
  Scene next_;
  ColorModel next_model_;
  Gaussians<3> colors_;
  /// The classes before they adapt to a frame.
  Population<3> expected_;
};

}  // namespace fastgmm::detail
