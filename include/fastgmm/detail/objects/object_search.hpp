// Proposes places in a frame at which a lost object may be.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/imgproc/blur.hpp"
#include "fastgmm/detail/objects/appearance.hpp"

namespace fastgmm::detail {

class ObjectSearch {
 public:
  /// Returns the place where the object's colors stand out most from their surround, at the
  /// object's `size`, with a preference for the inside of `vicinity`. It passes over the last few
  /// proposals, so that they cannot hide the object.
  Placement propose(SimdLevel simd, const ImageView& frame, const Appearance& appearance,
                    float size, const Placement& vicinity) {
    load(simd, frame, appearance.gain);
    score(simd, appearance.colors, size);
    const AxisMap to_x = vicinity.to_own_x().after(window_.to_x);
    const AxisMap to_y = vicinity.to_own_y().after(window_.to_y);
    const auto combine = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto distance_bits = log2(square(to_x(at.columns())) + square(to_y(at.rows())) + 1);
      at.set(center_, at(center_) - at(surround_) * 0.5F -
                          distance_bits * object_tuning::tracking::nearness_weight);
    };
    apply_stencil(simd, combine, center_);
    Placement best{0, 0, size};
    float best_score = std::numeric_limits<float>::lowest();
    for (int y = 0; y < center_.height(); ++y) {
      for (int x = 0; x < center_.width(); ++x) {
        if (center_.row(y)[x] <= best_score) continue;
        const Placement place{window_.to_x(static_cast<float>(x)),
                              window_.to_y(static_cast<float>(y)), size};
        if (was_proposed(place)) continue;
        best = place;
        best_score = center_.row(y)[x];
      }
    }
    pass_over(best);
    // A small object has many places to be in, and a large one would soon be passed over itself.
    const double places = 1.0 * frame.width() * frame.height() / square(8.0 * size);
    if (proposals_ >= std::clamp(static_cast<int>(std::min(places, 1e6)), 4, most_proposals)) {
      forget_proposals();
    }
    return best;
  }

  void pass_over(const Placement& place) { proposed_[proposals_++] = place; }
  void forget_proposals() { proposals_ = 0; }

  /// Sizes every buffer.
  void reserve(const ImageView& frame) {
    const Index room = Window::room_for(object_tuning::tracking::cells);
    window_.reserve(frame, object_tuning::tracking::cells);
    for (Plane* plane : {&ratios_, &center_, &surround_}) plane->reserve(room);
    cells_.reserve(room);
    learner_.reserve();
    scene_.reserve(2 * side_components);
    ratio_.reserve();
    tile_.reserve(side_components, 3);
  }

 private:
  static constexpr int most_proposals = 24;

  /// Reads a frame, and learns its colors.
  void load(SimdLevel simd, const ImageView& frame, float gain) {
    namespace tuned = object_tuning::tracking;
    window_.gain = gain;
    window_.load(simd, frame, Bounds::of({0, 0, frame.width(), frame.height()}), tuned::cells);
    cells_.select(window_.coverage(), [](Index) { return true; });
    learner_.adapt(CellPoints<3>(window_.color_axes(), cells_),
                   {tuned::color_noise, tuned::color_noise, tuned::color_noise}, scene_);
    ratio_.background.set(scene_.gaussians);
  }

  void score(SimdLevel simd, const PackedGaussians<3>& colors, float size) {
    ratios_.resize_like(window_.coverage());
    ratios_.fill(0);
    ratio_.object = colors;
    // With a low limit, a few cells of a rare color do not outweigh many of a common one.
    constexpr float limit = 2;
    if (scene_.size() > 0) {
      add_log_ratios<3>(simd, ratio_, window_.color_axes(), 1, limit, tile_, ratios_);
    }
    ratios_.extend();
    // This is a difference of Gaussians, whose center covers most of the object.
    const float sigma = std::max(0.3F * size / window_.cell_side(), 0.5F);
    wide_blur(simd, sigma, center_);
    wide_blur(simd, 2.8F * sigma, surround_);
  }

  /// Blurs the ratios further, and copies them. Variances add, so narrow blurs make a wide one.
  void wide_blur(SimdLevel simd, float sigma, Plane& result) {
    constexpr float widest = 12;
    constexpr float most_passes = 4;
    const float passes = std::min(std::ceil(square(sigma / widest)), most_passes);
    for (int i = 0; i < static_cast<int>(passes); ++i) {
      blur(simd, ratios_, std::min(sigma / std::sqrt(passes), widest), result);
      ratios_ = result;
    }
  }

  bool was_proposed(const Placement& place) const {
    return std::any_of(proposed_, proposed_ + proposals_, [&](const Placement& other) {
      return square(place.x - other.x) + square(place.y - other.y) < square(other.size / 2);
    });
  }

  Window window_;
  CellList cells_;
  FigureGroundLearner<3> learner_;
  Population<3> scene_;
  LikelihoodRatio<3> ratio_;
  ScannedTile<float> tile_;
  Plane ratios_;
  Plane center_;
  Plane surround_;
  Placement proposed_[most_proposals];
  int proposals_ = 0;
};

}  // namespace fastgmm::detail
