// What the motion between two frames says about which cells are on the object.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/imgproc/distances.hpp"
#include "fastgmm/detail/imgproc/optical_flow.hpp"
#include "fastgmm/detail/objects/affine_fit.hpp"
#include "fastgmm/detail/objects/sighting.hpp"
#include "fastgmm/detail/objects/tuning.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

using AffineMotion = AffineFit<2>;

class MotionCues {
 public:
  /// Finds where each cell of `window` was in the frame `before`, which must stay as it is while
  /// the other members are used. It takes any change of exposure out of the window's colors.
  void estimate(SimdLevel simd, const Sighting& before, Window& window) {
    namespace tuned = object_tuning::tracking;
    before_ = &before;
    to_column_ = before.window.to_x.inverse().after(window.to_x);
    to_row_ = before.window.to_y.inverse().after(window.to_y);
    const Plane& brightness = window.colors()[0];
    const auto resample = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(scratch_, earlier(at, at.all(0), at.all(0))(before.window.colors()[0]));
    };
    compute_planes(simd, brightness, resample, scratch_);
    anywhere_.select(window.coverage(), [](Index) { return true; });
    anywhere_.thin();
    undo_exposure(simd, window);
    optical_flow_.estimate(simd, brightness, scratch_,
                           {tuned::flow_window, tuned::flow_noise, tuned::flow_damping}, flow_);
    // Along the flow, the change of exposure is known far better.
    const auto warp = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto there = earlier(at, at(flow_[0]), at(flow_[1]));
      at.set(carried_, there(before.object));
      at.set(scratch_, there(before.window.colors()[0]));
    };
    compute_planes(simd, brightness, warp, carried_, scratch_);
    undo_exposure(simd, window);
    const auto error = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(scratch_, color_error(at, window, earlier(at, at(flow_[0]), at(flow_[1]))));
    };
    apply_stencil(simd, error, scratch_);
    blur(simd, scratch_, 1, errors_);
    distance_transform(carried_, distances_);
    object_.select(window.coverage(), [&](Index i) { return distances_[i] == 0; });
    object_.thin();
    background_.select(window.coverage(), [&](Index i) { return distances_[i] > 2; });
    background_.thin();
  }

  /// The earlier mask, carried along the flow.
  const Plane& carried() const { return carried_; }

  /// Whether the object's cells match those that the flow takes them to far better than unrelated
  /// cells would. After a cut they do not.
  bool is_continuous(const Window& window) const {
    float scatter = 0;
    for (const Plane& color : window.colors()) {
      const float middle = anywhere_.quantile(0.5F, [&](int i) { return color[i]; });
      for (const int i : anywhere_) scatter += square(color[i] - middle);
    }
    const float variance = 1 + scatter / static_cast<float>(std::max<Index>(anywhere_.size(), 1));
    return object_.quantile(0.5F, [&](int i) { return errors_[i]; }) <
           object_tuning::tracking::most_error * variance;
  }

  /// Whether `write_evidence` found the object to move otherwise than the background.
  bool is_moving() const { return is_moving_; }

  /// Gives each cell its earlier place, in the earlier object's own coordinates.
  void write_earlier_places(SimdLevel simd, Plane& x, Plane& y) const {
    const AxisMap to_x =
        before_->placement.to_own_x().after(before_->window.to_x).after(to_column_);
    const AxisMap to_y = before_->placement.to_own_y().after(before_->window.to_y).after(to_row_);
    const auto places = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(x, to_x(at.columns() + at(flow_[0])));
      at.set(y, to_y(at.rows() + at(flow_[1])));
    };
    compute_planes(simd, carried_, places, x, y);
  }

  void write_evidence(SimdLevel simd, const Window& window, bool is_guess, Plane& evidence) {
    namespace tuned = object_tuning::tracking;
    // A cell keeps its side as far as the flow can be trusted, and the object does not jump.
    blur(simd, carried_, 1, scratch_);
    const auto persistence = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto side = (at(scratch_) * 2 - 1) * match_of(at(errors_));
      const auto too_far = larger(at(distances_) - tuned::free_distance, at.all(0));
      at.set(evidence, side * tuned::mask_weight - too_far * tuned::distance_weight + tuned::bias);
    };
    compute_planes(simd, carried_, persistence, evidence);
    const AffineMotion background(flow_, background_, tuned::motion_noise / 2);
    add_warping_errors(simd, window, AffineMotion(flow_, object_, tuned::motion_noise / 2),
                       background, evidence);
    add_common_fate(simd, background, is_guess, evidence);
  }

 private:
  template <class P>
  static FASTGMM_INLINE P match_of(const P& squared_error) {
    const float noise = square(object_tuning::tracking::match_noise);
    return P::all(noise) / (squared_error + noise);
  }

  /// Scales the window's colors by the median ratio of the earlier brightness, which is in
  /// `scratch_`, to theirs.
  void undo_exposure(SimdLevel simd, Window& window) const {
    // Without this offset, the ratio of black to black would be noise.
    constexpr float dark = 1;
    const Plane& brightness = window.colors()[0];
    const float ratio = anywhere_.quantile(0.5F, [&](int i) {
      return (std::abs(scratch_[i]) + dark) / (std::abs(brightness[i]) + dark);
    });
    if (anywhere_.size() > 0) window.amplify(simd, std::clamp(ratio, 0.25F, 4.0F));
  }

  /// Reads the earlier frame's planes where a flow takes the cells.
  template <class P>
  FASTGMM_INLINE Bilinear<P> earlier(const Stencil<P>& at, const P& x, const P& y) const {
    return {before_->object, to_column_(at.columns() + x), to_row_(at.rows() + y)};
  }

  template <class P>
  FASTGMM_INLINE P color_error(const Stencil<P>& at, const Window& window,
                               const Bilinear<P>& there) const {
    P sum = P::all(0);
    for (std::size_t c = 0; c < 3; ++c) {
      sum = sum + square(at(window.colors()[c]) - there(before_->window.colors()[c]));
    }
    return sum;
  }

  /// What moves with the background is not the object, to the extent that the object moves
  /// otherwise. The converse does not hold, since the flow is wrong beside every moving thing.
  void add_common_fate(SimdLevel simd, const AffineMotion& background, bool is_guess,
                       Plane& evidence) {
    namespace tuned = object_tuning::tracking;
    const auto log_residual = [&](const CellList& cells, float quantile) {
      return std::log2(background.residual(cells, quantile) + tuned::motion_noise);
    };
    // Most of a guessed mask may be background.
    const float quantile = is_guess ? 0.75F : 0.5F;
    const float moving = log_residual(object_, quantile);
    // On a plain object the flow is noise, so the background's motion must also match its colors
    // worse.
    const float error_ratio = object_.quantile(quantile, [&](int i) {
      return as_background_[i] / (errors_[i] + square(tuned::warp_noise));
    });
    is_moving_ = background_.size() > 0 && error_ratio > tuned::least_error_ratio &&
                 moving > log_residual(background_, quantile) + tuned::least_motion;
    if (!is_moving_) return;
    const float still = log_residual(background_, 0.5F);
    const float contrast = moving - still;
    const float weight = is_guess ? tuned::settling_weight : tuned::motion_weight;
    const auto add = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto residual = square_root(square(at(flow_[0]) - background[0](at)) +
                                        square(at(flow_[1]) - background[1](at)));
      const auto bits =
          log2(residual + tuned::motion_noise) - (still + contrast * tuned::motion_split);
      at.set(evidence, at(evidence) + clamped(bits, -contrast / 2, 0) * weight);
    };
    apply_stencil(simd, add, evidence);
  }

  /// Asks which of the two motions takes each cell to its own color. This is sharp at the border,
  /// where the flow is blurred.
  void add_warping_errors(SimdLevel simd, const Window& window, const AffineMotion& object,
                          const AffineMotion& background, Plane& evidence) {
    namespace tuned = object_tuning::tracking;
    const auto errors_under = [&](const AffineMotion& motion, Plane& result) {
      const auto error = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
        const auto there = earlier(at, motion[0](at), motion[1](at));
        at.set(scratch_, color_error(at, window, there) + square(tuned::warp_noise));
      };
      apply_stencil(simd, error, scratch_);
      blur(simd, scratch_, 1, result);
    };
    errors_under(object, as_object_);
    errors_under(background, as_background_);
    const auto add = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto nats = log2(at(as_background_) / at(as_object_)) * static_cast<float>(ln_2);
      at.set(evidence, at(evidence) + clamped(nats, -3, 3) * tuned::warp_weight);
    };
    apply_stencil(simd, add, evidence);
  }

  const Sighting* before_ = nullptr;
  /// These take a cell, displaced by the flow, to the earlier window's cells.
  AxisMap to_column_;
  AxisMap to_row_;
  bool is_moving_ = false;
  OpticalFlow optical_flow_;
  /// It leads back to the earlier frame.
  Flow flow_;
  Plane carried_;
  /// The local mean of the squared difference in color along the flow.
  Plane errors_;
  /// The distance from the carried mask.
  Plane distances_;
  Plane as_object_;
  Plane as_background_;
  Plane scratch_;
  /// Samples of all the cells, of those on the carried mask, and of those clear of it.
  CellList anywhere_;
  CellList object_;
  CellList background_;
};

}  // namespace fastgmm::detail
