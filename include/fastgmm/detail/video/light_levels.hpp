// Tells a change of light from the quantiles of R, G and B, which motion hardly changes.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/pixels/color_model.hpp"
#include "fastgmm/detail/video/relight.hpp"

namespace fastgmm::detail {

/// Quantiles of each channel, in rising order, where full scale is 1.
struct LightLevels {
  float values[3][light_quantiles] = {};
};

/// The gains that carry one frame's levels onto another's, by least squares.
struct GainFit {
  /// No gain is above this, or below its inverse.
  static constexpr double most = 8;

  Color gains;
  /// The root mean square of what the gains leave, as a share of the later levels.
  double mismatch = 0;
  /// The same without the gains.
  double change = 0;

  GainFit(const LightLevels& before, const LightLevels& after) {
    double level = 0;
    for (int c = 0; c < 3; ++c) {
      double then_then = 0;
      double then_now = 0;
      double now_now = 0;
      for (int q = 0; q < light_quantiles; ++q) {
        const double then = before.values[c][q];
        const double now = after.values[c][q];
        // A clipped value says nothing of the gain.
        if (then == 1 || now == 1) break;
        then_then += then * then;
        then_now += then * now;
        now_now += now * now;
      }
      const double gain = gains(c) =
          then_now > 0 ? std::clamp(then_now / then_then, 1 / most, most) : 1;
      level += now_now;
      change += now_now - 2 * then_now + then_then;
      mismatch += now_now - 2 * gain * then_now + gain * gain * then_then;
    }
    for (double* sum : {&mismatch, &change}) {
      *sum = level > 0 ? std::sqrt(std::max(*sum, 0.0) / level) : 1;
    }
  }
};

}  // namespace fastgmm::detail
