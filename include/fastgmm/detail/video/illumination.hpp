// Notices a change of exposure or white balance between frames.
#pragma once

#include <algorithm>

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/video/frame_quantiles.hpp"

namespace fastgmm::detail {

template <class Scalar = float>
class LightTracker {
 public:
  /// The gains since the classes were last fitted, if they, and not a new scene, explain the frame.
  /// Else all 1.
  Color observe(const PixelSource& frame, ColorSpace space, Em<Scalar, 3>& em,
                const Gaussians<3>& classes) {
    now_.take(frame);
    if (classes.empty() || now_.empty() || fitted_.empty()) return Color::Ones();
    Color gains = now_.gains_since(fitted_);
    if (gains == Color::Ones()) return gains;
    moved_ = classes;
    const auto& unmoved = em.pack(moved_);
    // In nats: below the main class's peak, and per pixel.
    constexpr double outlying = 15;
    constexpr double noticeable = 0.01;
    const double least = unmoved.offset * ln_2 - outlying;
    const double unmoved_score = now_.score(unmoved, least);
    move(space, gains, em.floor, moved_);
    return now_.score(em.pack(moved_), least) > unmoved_score + noticeable ? gains : Color::Ones();
  }

  /// The classes now fit the frame last observed.
  void settle() { std::swap(fitted_, now_); }

  /// Scaled values are rounded anew, so a large step widens every class by the floor.
  static void move(ColorSpace space, const Color& gains, const Floor& floor,
                   Gaussians<3>& classes) {
    const double rounding = std::min(1.0, 10 * (gains - Color::Ones()).cwiseAbs().maxCoeff());
    for (Gaussian<3>& gaussian : classes) {
      relight(space, gains, gaussian);
      for (Index c = 0; c < floor.blur.size(); ++c) {
        gaussian.covariance(c, c) += rounding * floor.blur[c];
      }
    }
  }

  void reserve(int components) {
    moved_.reserve(components);
    now_.reserve(components);
    fitted_.reserve(components);
  }

 private:
  Glance now_;
  Glance fitted_;
  Gaussians<3> moved_;
};

}  // namespace fastgmm::detail
