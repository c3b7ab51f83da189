// Color classes for video: one mixture that adapts to every frame, with labels that last.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "fastgmm/detail/video/illumination.hpp"
#include "fastgmm/detail/video/label_pool.hpp"
#include "fastgmm/detail/video/untaught_pixels.hpp"

namespace fastgmm {
namespace detail {

/// A template, so that only the files that use a Segmenter compile it.
template <class Scalar>
class Segmenter {
 public:
  Segmenter() : Segmenter(SegmentOptions{}) {}
  explicit Segmenter(const SegmentOptions& options)
      : options_(options), learner_(color_learner<Scalar>(options)) {
    result_.model.space = options.color_space;
  }

  /// Goes on from a model, with its labels and its color space.
  explicit Segmenter(const ColorModel& model, const SegmentOptions& options = {})
      : Segmenter(in_space(options, model.space)) {
    require_consistent(model);
    Population<3>& classes = learner_.known.population;
    for (int k = 0; k < model.mixture.size(); ++k) {
      const Label label = model.labels.data()[k];
      book_.claim(label);
      if (is_taught(model, label)) {
        taught_.push_back({label, model.mixture[k].template cast<double>()});
      } else {
        book_.bind(static_cast<std::uint64_t>(classes.size()), label);
        classes.gaussians.push_back(model.mixture[k].template cast<double>());
      }
    }
    classes.begin();
    result_.model = model;
    white_ = model.white;
  }

  /// Adapts to the frame, and labels it. The result lives in the Segmenter, and holds until the
  /// next call of a member that is not const.
  const Segmentation& update(const ImageView& frame) {
    // A thread serves every frame to come, so it always repays its start.
    learner_.executor().workers.warm_up(std::numeric_limits<double>::max());
    if (!frozen_ && learn(frame, {})) publish();
    labeler_.label(learner_.executor(), frame, result_.model, options_.max_distance,
                   result_.labels);
    return result_;
  }

  /// Returns a label for the thing under the mono8 mask. From the next update, it marks the thing's
  /// colors, and nothing while they are out of view. The other classes adapt, also while frozen.
  Label teach(const ImageView& frame, const ImageView& mask) {
    const Gaussians<3> colors = learn_thing<Scalar>(frame, mask, options_, white_for(frame));
    require_between("the number of taught and learned components",
                    taught_.size() + colors.size() + options_.learner.max_components, 1,
                    component_limit);
    learn(frame, colors);
    const Label label = book_.take();
    for (Taught& color : taught_) {
      if (color.label == no_label) color.label = label;
    }
    publish();
    return label;
  }

  /// Drops a taught label.
  void forget(Label label) {
    if (!is_taught(result_.model, label))
      throw_invalid_argument("the label", label, "one that teach returned");
    const auto is_it = [label](const Taught& color) { return color.label == label; };
    taught_.erase_if(is_it);
    book_.release(label);
    publish();
  }

  /// While frozen, frames are labeled with the model as it is.
  void freeze(bool frozen = true) { frozen_ = frozen; }
  bool frozen() const { return frozen_; }

  /// Forgets the scene, but not what was taught. The next frame's classes get new labels.
  void reset() {
    learner_.known.population.gaussians.clear();
    learner_.known.population.histories.clear();
    publish();
  }

  const ColorModel& model() const { return result_.model; }

 private:
  /// With up to this many classes, no frame after the second allocates.
  static constexpr int warm_components = 48;

  static SegmentOptions in_space(SegmentOptions options, ColorSpace space) {
    options.color_space = space;
    return options;
  }

  /// The model keeps the units of its first frame.
  float white_for(const ImageView& frame) const { return white_ > 0 ? white_ : white_level(frame); }

  /// The classes adapt to the frame, and make room for the `lesson`, whose colors join the taught
  /// ones without a label. False if nothing changed.
  bool learn(const ImageView& frame, const Gaussians<3>& lesson) {
    const ColorSpace space = options_.color_space;
    auto& bench = learner_.bench();
    const auto pixels = PixelSource(frame, space).in_units(white_for(frame));
    learner_.supply.resolution = pixels.resolution();
    bench.population = learner_.known.population;
    next_taught_ = taught_;
    const Color gains = light_.observe(pixels, space, bench.em, bench.population.gaussians);
    const bool relit = gains != Color::Ones();
    if (relit) {
      light_.move(space, gains, bench.em.floor, bench.population.gaussians);
      for (Taught& color : next_taught_) relight(space, gains, color.gaussian);
    }

    for (const Gaussian<3>& color : lesson) next_taught_.push_back({no_label, color});
    give_way(lesson, bench.population);
    const UntaughtPixels untaught(pixels, next_taught_, scratch_);
    const Input<Scalar> input(untaught);
    const bool is_first = bench.population.size() == 0;
    const bool past_holds = !relit && lesson.empty();
    if (is_first ? learner_.fit(input, {}) : learner_.take_batch(input, past_holds)) {
      const Adaptation adaptation = relit ? Adaptation::same_structure : Adaptation::hold_if_still;
      if (is_first || !learner_.adapt(lesson.empty() ? adaptation : Adaptation::free)) {
        artifacts_.mark(bench, pixels, learner_.supply.sampler.indices());
        light_.settle();
      }
      if (!warm_) warm_up();
    } else if (lesson.empty()) {
      return false;
    }
    learner_.commit();
    std::swap(taught_, next_taught_);
    white_ = white_for(frame);
    return true;
  }

  /// Builds the model from the classes and the taught colors.
  void publish() {
    const Population<3>& classes = learner_.known.population;
    book_.keep_only(classes.histories);
    copy_classes(classes, components_);
    next_.space = options_.color_space;
    next_.white = white_;
    MixtureAccess::reserve(next_.mixture, warm_components);
    next_.labels.reserve(warm_components);
    next_.labels.clear();
    next_.taught.clear();
    for (const History& history : classes.histories) {
      if (!history.is_artifact) next_.labels.push_back(book_.of(history.identity));
    }
    for (const Taught& color : taught_) {
      components_.push_back(color.gaussian);
      next_.labels.push_back(color.label);
      if (!is_taught(next_, color.label)) next_.taught.push_back(color.label);
    }
    if (components_.empty()) {
      next_.mixture = {};
    } else {
      learner_.write(components_, next_.mixture);
    }
    std::swap(result_.model, next_);
  }

  void warm_up() {
    learner_.rehearse(warm_components);
    components_.reserve(warm_components);
    artifacts_.reserve(warm_components, 2 * Index{options_.sample_size});
    book_.reserve(warm_components);
    light_.reserve(warm_components);
    labeler_.reserve(warm_components);
    warm_ = true;
  }

  SegmentOptions options_;
  Learner<Scalar, 3> learner_;
  LightTracker<Scalar> light_;
  ArtifactFinder artifacts_;
  LabelBook book_;
  Labeler labeler_;
  UntaughtPixels::Scratch scratch_;
  Buffer<Taught> taught_;
  Buffer<Taught> next_taught_;
  Gaussians<3> components_;
  ColorModel next_;
  Segmentation result_;
  float white_ = 0;
  bool frozen_ = false;
  bool warm_ = false;
};

}  // namespace detail

using Segmenter = detail::Segmenter<float>;

}  // namespace fastgmm
