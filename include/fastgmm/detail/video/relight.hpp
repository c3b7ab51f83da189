// Applies a gain on each of R, G and B to a Gaussian over colors, in any color space.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/imgproc/color.hpp"
#include "fastgmm/detail/model/gaussians.hpp"
#include "fastgmm/vision/color_space.hpp"

namespace fastgmm::detail {

using Color = Vector<double, 3>;

/// The inverse of ConvertColors, with full scale at 1.
inline Color to_rgb(ColorSpace space, const Color& color) {
  if (space == ColorSpace::chromaticity) {
    const Color shares(color(0), color(1), 1 - color(0) - color(1));
    return 3 * std::exp2(color(2)) * shares - Color::Constant(chromaticity_gray);
  }
  constexpr double from_xyz[3][3] = {{3.079933, -1.537150, -0.542782},
                                     {-0.921235, 1.875992, 0.045244},
                                     {0.052891, -0.204043, 1.151152}};
  const double y = (color(0) + 16) / 116;
  Color xyz(y + color(1) / 500, y, y - color(2) / 200);
  for (double& f : xyz) f = f > 0.206893 ? f * f * f : (f - 16.0 / 116) / 7.787;
  Color rgb;
  for (int c = 0; c < 3; ++c) {
    const double linear =
        from_xyz[c][0] * xyz(0) + from_xyz[c][1] * xyz(1) + from_xyz[c][2] * xyz(2);
    rgb(c) = linear > 0.0031308 ? 1.055 * std::pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear;
  }
  return rgb;
}

/// This is exact in RGB. In the other spaces, the map is linearized by central differences.
inline void relight(ColorSpace space, const Color& gains, Gaussian<3>& gaussian) {
  Matrix<double, 3> jacobian = gains.asDiagonal();
  if (space == ColorSpace::rgb) {
    gaussian.mean = gaussian.mean.cwiseProduct(gains);
  } else {
    // Lane 0 is the mean, and the others lie a step to either side of it on each axis.
    alignas(64) float rows[3 * row_stride] = {};
    const Color step = gaussian.covariance.diagonal().cwiseSqrt() / 2;
    for (int lane = 0; lane < 7; ++lane) {
      Color color = gaussian.mean;
      if (lane > 0) color(lane % 3) += lane <= 3 ? step(lane % 3) : -step(lane % 3);
      const Color rgb = to_rgb(space, color).cwiseProduct(gains);
      for (int c = 0; c < 3; ++c) rows[c * row_stride + lane] = static_cast<float>(rgb(c));
    }
    ConvertColors job{rows, 7, 1, space == ColorSpace::lab};
    dispatch(widest_simd(), job);
    for (int c = 0; c < 3; ++c) {
      const float* row = rows + c * row_stride;
      gaussian.mean(c) = row[0];
      for (int lane = 1; lane <= 3; ++lane) {
        jacobian(c, lane % 3) = (row[lane] - row[lane + 3]) / (2 * step(lane % 3));
      }
    }
  }
  const Matrix<double, 3> half = jacobian.lazyProduct(gaussian.covariance);
  const Matrix<double, 3> moved = half.lazyProduct(jacobian.transpose());
  gaussian.covariance = (moved + moved.transpose()) / 2;
}

}  // namespace fastgmm::detail
