// Notices a change of exposure or white balance between frames, as a gain on each channel.
#pragma once

#include <algorithm>
#include <optional>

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
  Color estimate(const PixelSource& frame, ColorSpace space, const CovarianceFloor& floor,
                 const Gaussians<3>& classes) {
    latest_.measure(frame);
    fitted_gains_ = Color::Ones();
    if (classes.empty() || !levels() || !reference_) return Color::Ones();
    const GainFit fit(*reference_, *levels());
    fitted_gains_ = fit.gains;
    // What the gains leave must be a small part of the change, and of the values themselves.
    constexpr double of_change = 0.35;
    constexpr double of_level = 0.05;
    if (fit.mismatch >= std::min(of_change * fit.change, of_level)) return Color::Ones();
    const Color& gains = fit.gains;
    packed_.set(classes);
    // No pixel counts as more than this many nats below the heaviest class's peak.
    constexpr double outlying = 15;
    // The moved classes must gain this many nats per pixel.
    constexpr double noticeable = 0.01;
    const double least = packed_.packed().offset * ln_2 - outlying;
    const double unmoved_score = latest_.score(packed_.packed(), least);
    moved_ = classes;
    apply_gains(space, gains, floor, moved_);
    packed_.set(moved_);
    return latest_.score(packed_.packed(), least) > unmoved_score + noticeable ? gains
                                                                               : Color::Ones();
  }

  /// Those of the frame last given to `estimate`, if it had a usable pixel.
  const std::optional<LightLevels>& levels() const { return latest_.levels(); }

  /// The gains that the last `estimate` considered, whether or not it accepted them.
  const Color& fitted_gains() const { return fitted_gains_; }

  /// Sets the levels of the frame to which the classes were fitted.
  void set_reference(const std::optional<LightLevels>& levels) { reference_ = levels; }

  void reserve(int components) {
    moved_.reserve(components);
    packed_.reserve();
    latest_.reserve(components);
  }

 private:
  FrameQuantiles latest_;
  std::optional<LightLevels> reference_;
  Color fitted_gains_ = Color::Ones();
  Gaussians<3> moved_;
  PackedGaussians<3> packed_;
};

}  // namespace fastgmm::detail
