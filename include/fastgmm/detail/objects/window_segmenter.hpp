// Separates a tracked object from its surroundings in one window, and learns how both look there.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/min_cut.hpp"
#include "fastgmm/detail/objects/appearance.hpp"
#include "fastgmm/detail/objects/motion_cues.hpp"

namespace fastgmm::detail {

/// The mixtures are over a cell's place in the object's own coordinates, and its color.
class WindowSegmenter {
 public:
  /// Adapts the mixtures to a sighting that has an area.
  void learn(SimdLevel simd, const Sighting& sighting) {
    namespace tuned = object_tuning::tracking;
    const Window& window = sighting.window;
    write_places(simd, window, sighting.placement);
    distance_transform(sighting.object, distances_);
    const double place = tuned::position_noise * window.cell_side() / sighting.placement.size;
    const std::array<double, 5> noise{place, place, tuned::color_noise, tuned::color_noise,
                                      tuned::color_noise};
    cells_.select(window.coverage(), [&](Index i) { return distances_[i] == 0; });
    learner_.adapt(points(window), noise, model_.object);
    cells_.select(window.coverage(),
                  [&](Index i) { return distances_[i] > 0 && distances_[i] < tuned::ring; });
    // An object that fills the first frame has no surroundings, and then stands for them itself.
    if (cells_.size() == 0 && model_.background.size() == 0) model_.background = model_.object;
    learner_.adapt(points(window), noise, model_.background);
  }

  const FigureGround<5>& model() const { return model_; }
  void set_model(const FigureGround<5>& model) { model_ = model; }

  /// Finds the object, given its motion since the sighting that was last learned. `first` keeps the
  /// mask from drifting. If that sighting `is_guess`, motion counts for more.
  void follow(SimdLevel simd, MotionCues& motion, const Appearance& first, bool is_guess,
              Sighting& sighting) {
    namespace tuned = object_tuning::tracking;
    const Window& window = sighting.window;
    motion.write_evidence(simd, window, is_guess, evidence_);
    motion.write_earlier_places(simd, x_, y_);
    recent_.set(model_);
    add_log_ratios<5>(simd, recent_, axes(window), tuned::recent_weight, tuned::ratio_limit, tile_,
                      evidence_);
    sighting.object = motion.carried();
    sighting.measure();
    write_places(simd, window, sighting.placement);
    add_appearance(simd, first, window);
    set_borders(simd, window);
    cut(simd, sighting);
  }

  /// Finds what looks like `appearance`, from the sighting's placement alone.
  void detect(SimdLevel simd, const Appearance& appearance, Sighting& sighting) {
    namespace tuned = object_tuning::tracking;
    const Window& window = sighting.window;
    const float size = sighting.placement.size;
    sighting.object.resize_like(window.coverage());
    sighting.object.fill(0);
    set_borders(simd, window);
    // The second round centers the layout on what the first found, and moves toward its size.
    for (int round = 0; round < 2; ++round) {
      sighting.placement.size = std::sqrt(size * sighting.placement.size);
      write_places(simd, window, sighting.placement);
      const Bounds& box = appearance.box;
      const auto confine = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
        const auto beyond = [&](const Plane& place, double low, double high) FASTGMM_INLINE_LAMBDA {
          return magnitude(at(place) - static_cast<float>((low + high) / 2)) -
                 static_cast<float>((high - low) / 2);
        };
        const auto outside =
            larger(beyond(x_, box.left, box.right), beyond(y_, box.top, box.bottom));
        at.set(evidence_, larger(outside, at.all(0)) * -tuned::outside_weight);
      };
      compute_planes(simd, x_, confine, evidence_);
      add_appearance(simd, appearance, window);
      cut(simd, sighting);
    }
  }

  /// A sample of the cells on or off a sighting's object, which holds until the next call.
  CellPoints<5> sample(SimdLevel simd, const Sighting& sighting, bool on_object) {
    write_places(simd, sighting.window, sighting.placement);
    cells_.select(sighting.window.coverage(),
                  [&](Index i) { return sighting.has(i) == on_object; });
    cells_.thin();
    return points(sighting.window);
  }

  void reserve() {
    learner_.reserve();
    model_.reserve();
    colors_.reserve();
  }

 private:
  Axes<5> axes(const Window& window) const {
    const auto [brightness, red, yellow] = window.color_axes();
    return {&x_, &y_, brightness, red, yellow};
  }
  CellPoints<5> points(const Window& window) const { return {axes(window), cells_}; }

  void write_places(SimdLevel simd, const Window& window, const Placement& placement) {
    const AxisMap to_x = placement.to_own_x().after(window.to_x);
    const AxisMap to_y = placement.to_own_y().after(window.to_y);
    const auto places = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(x_, to_x(at.columns()));
      at.set(y_, to_y(at.rows()));
    };
    compute_planes(simd, window.coverage(), places, x_, y_);
  }

  /// Adds the evidence of the layout, at the places last written, and that of the colors against
  /// those of the latest surroundings.
  void add_appearance(SimdLevel simd, const Appearance& appearance, const Window& window) {
    namespace tuned = object_tuning::tracking;
    add_log_ratios<5>(simd, appearance.layout, axes(window), tuned::layout_weight,
                      tuned::ratio_limit, tile_, evidence_);
    colors_.object = appearance.colors;
    colors_.background.set(model_.background.gaussians);
    add_log_ratios<3>(simd, colors_, window.color_axes(), tuned::color_weight, tuned::ratio_limit,
                      tile_, evidence_);
  }

  void set_borders(SimdLevel simd, const Window& window) {
    namespace tuned = object_tuning::tracking;
    cut_.set_costs(
        simd, window.colors(),
        {tuned::border_weight, object_tuning::border_least, object_tuning::border_tolerance});
  }

  void cut(SimdLevel simd, Sighting& sighting) {
    namespace tuned = object_tuning::tracking;
    cut_.solve(simd, evidence_, tuned::iterations, object_tuning::cut_step, sighting.object);
    sighting.measure();
  }

  FigureGround<5> model_;
  FigureGroundLearner<5> learner_;
  LikelihoodRatio<5> recent_;
  LikelihoodRatio<3> colors_;
  MinCut cut_;
  Plane x_;
  Plane y_;
  Plane distances_;
  Plane evidence_;
  CellList cells_;
  ScannedTile<float> tile_;
};

}  // namespace fastgmm::detail
