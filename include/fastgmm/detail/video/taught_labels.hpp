// The taught labels, and how the light has changed since they were taught.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>

#include "fastgmm/detail/video/lesson.hpp"
#include "fastgmm/detail/video/light_levels.hpp"

namespace fastgmm::detail {

/// The lessons are held in one reference light, and only copies of them are moved to each frame's.
/// So no error in a gain changes them.
class TaughtLabels {
 public:
  TaughtLabels() = default;

  /// The model's light becomes the reference. Its weights are divided by `unit`.
  TaughtLabels(const ColorModel& model, double unit) {
    for (int k = 0; k < model.mixture.size(); ++k) {
      const Label label = model.labels.data()[k];
      if (!is_taught(model, label)) continue;
      Gaussians<3>& colors = lesson_for(label).colors;
      colors.push_back(model.mixture[k].cast<double>());
      colors.back().weight /= unit;
    }
    for (Lesson& lesson : lit_) {
      copy_rivals(model, lesson.label, lesson.rivals);
      for (Gaussian<3>& rival : lesson.rivals) rival.weight /= unit;
    }
    held_ = lit_;
    if (!model.light.empty()) {
      std::memcpy(reference_.emplace().values, model.light.data(), sizeof(LightLevels));
    }
  }

  /// The lessons, under the present light.
  const Buffer<Lesson>& lessons() const { return lit_; }

  /// Returns null if the label was not taught.
  const Lesson* find(Label label) const {
    const Lesson* found = std::find_if(
        lit_.begin(), lit_.end(), [label](const Lesson& lesson) { return lesson.label == label; });
    return found != lit_.end() ? found : nullptr;
  }

  /// The levels of the scene that was last taught, under the reference light, if they are known.
  const std::optional<LightLevels>& reference() const { return reference_; }

  /// The present light, as gains on the reference.
  const Color& gains() const { return gains_; }

  /// Writes the colors of all the labels, as they would be under some gains.
  void write_colors(ColorSpace space, const Color& gains, Gaussians<3>& colors) const {
    colors.clear();
    for (const Lesson& lesson : held_) {
      for (const Gaussian<3>& color : lesson.colors) colors.push_back(color);
    }
    for (Gaussian<3>& color : colors) detail::relight(space, gains, color);
  }

  /// Sets the present light, as gains on the reference.
  void relight(ColorSpace space, const Color& gains) {
    gains_ = gains;
    lit_ = held_;
    for (Lesson& lesson : lit_) lesson.relight(space, gains);
  }

  /// Adds a view to its label, which may be new. The light of its frame becomes the reference.
  void add(const Lesson& view, const std::optional<LightLevels>& levels) {
    lesson_for(view.label).add(view);
    held_ = lit_;
    reference_ = levels;
    gains_ = Color::Ones();
  }

  void remove(Label label) {
    for (Buffer<Lesson>* lessons : {&held_, &lit_}) {
      lessons->erase_if([label](const Lesson& lesson) { return lesson.label == label; });
    }
  }

  /// Appends the colors to `colors`, which has the classes, and their labels to the model's. Sets
  /// the model's taught labels, rivals and light, for the time when `colors` has been normalized.
  void append_to(ColorModel& model, Gaussians<3>& colors) const {
    model.taught.clear();
    for (const Lesson& lesson : lit_) {
      model.taught.push_back(lesson.label);
      for (const Gaussian<3>& color : lesson.colors) {
        colors.push_back(color);
        model.labels.push_back(lesson.label);
      }
    }
    const double total = total_weight(colors);
    model.rivals.clear();
    Whitening<3> whitening;
    for (const Lesson& lesson : lit_) {
      for (Gaussian<3> rival : lesson.rivals) {
        rival.weight /= total;
        whitening.compute_regularized<float>(rival.covariance);
        model.rivals.push_back({lesson.label, rival.cast<float>()});
      }
    }
    model.light.clear();
    for (int c = 0; reference_ && !lit_.empty() && c < 3; ++c) {
      for (const float level : reference_->values[c]) {
        model.light.push_back(level == 1 ? 1 : level * static_cast<float>(gains_(c)));
      }
    }
  }

 private:
  /// The lesson of a label, which is made if there is none.
  Lesson& lesson_for(Label label) {
    if (const Lesson* found = find(label)) return lit_[found - lit_.data()];
    lit_.push_back({label, {}, {}});
    return lit_.back();
  }

  /// The lessons under the reference light, and under the present one.
  Buffer<Lesson> held_;
  Buffer<Lesson> lit_;
  std::optional<LightLevels> reference_;
  Color gains_ = Color::Ones();
};

}  // namespace fastgmm::detail
