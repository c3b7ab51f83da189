// Notices a change of exposure or white balance between frames, as a gain on each channel.
#pragma once

#include <algorithm>
#include <utility>

#include "fastgmm/detail/pixels/color_learner.hpp"
#include "fastgmm/detail/video/frame_quantiles.hpp"

namespace fastgmm::detail {

/// Moves the classes by the gains. Scaled values are rounded again, so a step of 10% or more also
/// adds the quantization variance once more.
inline void apply_gains(ColorSpace space, const Color& gains, const CovarianceFloor& floor,
                        Gaussians<3>& classes) {
  const double rounding = std::min(1.0, 10 * (gains - Color::Ones()).cwiseAbs().maxCoeff());
  for (Gaussian<3>& gaussian : classes) {
    relight(space, gains, gaussian);
    for (Index c = 0; c < floor.quantization_variance.size(); ++c) {
      gaussian.covariance(c, c) += rounding * floor.quantization_variance[c];
    }
  }
}

class GainEstimator {
 public:
  /// The gains from the reference frame to this one. They are all 1 unless the classes, moved by
  /// them, explain the frame better, which tells a change of light from a new scene.
  Color estimate(const PixelSource& frame, ColorSpace space, ColorLearner& learner,
                 const Gaussians<3>& classes) {
    latest_.measure(frame);
    if (classes.empty() || latest_.empty() || reference_.empty()) return Color::Ones();
    Color gains = latest_.gains_since(reference_);
    if (gains == Color::Ones()) return gains;
    moved_ = classes;
    const auto& unmoved = learner.pack(moved_);
    // No pixel counts as more than this many nats below the heaviest class's peak.
    constexpr double outlying = 15;
    // The moved classes must gain this many nats per pixel.
    constexpr double noticeable = 0.01;
    const double least = unmoved.offset * ln_2 - outlying;
    const double unmoved_score = latest_.score(unmoved, least);
    apply_gains(space, gains, learner.floor(), moved_);
    return latest_.score(learner.pack(moved_), least) > unmoved_score + noticeable ? gains
                                                                                   : Color::Ones();
  }

  /// Makes the frame last given to `estimate` the reference, once the classes have been fitted to
  /// it.
  void set_reference() { std::swap(reference_, latest_); }

  void reserve(int components) {
    moved_.reserve(components);
    latest_.reserve(components);
    reference_.reserve(components);
  }

 private:
  FrameQuantiles latest_;
  FrameQuantiles reference_;
  Gaussians<3> moved_;
};

}  // namespace fastgmm::detail
