// Surface normals from inverse depth, which is linear in the image's coordinates on a flat surface.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/blur.hpp"

namespace fastgmm::detail {

/// Returns the derivative of inverse depth along x, or along y if `down` is 1. It is a Gaussian
/// mean of the differences between adjacent interior cells, and 0 where none are nearby.
inline Plane mean_slope(SimdLevel simd, const Plane& inverse_depth, const Plane& interior, int down,
                        float sigma) {
  Plane sum(inverse_depth.width(), inverse_depth.height());
  Plane weight(inverse_depth.width(), inverse_depth.height());
  const auto differences = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto back = at(interior) * at(interior, down - 1, -down);
    const auto ahead = at(interior) * at(interior, 1 - down, down);
    at.set(sum, back * (at(inverse_depth) - at(inverse_depth, down - 1, -down)) +
                    ahead * (at(inverse_depth, 1 - down, down) - at(inverse_depth)));
    at.set(weight, back + ahead);
  };
  apply_stencil(simd, differences, sum, weight);
  Plane slope = blurred(simd, sum, sigma);
  blur(simd, weight, sigma, sum);
  // Where the weight is 0, the sum is 0 too.
  constexpr float min_weight = 1e-6F;
  const auto divide = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(slope, at(slope) / larger(at(sum), at.all(min_weight)));
  };
  apply_stencil(simd, divide, slope);
  return slope;
}

/// A pinhole camera along one axis, in cells.
struct Pinhole {
  float focal_length;
  float center;
};

/// Returns unit normals that point away from the camera. A normal lies along
/// (fx a, fy b, w - u a - v b), where w is the inverse depth at (u, v) from the principal point,
/// and (a, b) is its gradient.
inline std::array<Plane, 3> surface_normals(SimdLevel simd, const Plane& inverse_depth,
                                            const Plane& interior, const Pinhole& x,
                                            const Pinhole& y, float sigma) {
  // The replicated margin would add differences of 0, so it gets no weight.
  Plane weights = interior;
  weights.clear_margin();
  std::array<Plane, 3> result = {mean_slope(simd, inverse_depth, weights, 0, sigma),
                                 mean_slope(simd, inverse_depth, weights, 1, sigma),
                                 Plane(inverse_depth.width(), inverse_depth.height())};
  // This avoids 0 / 0 in a cell without depth.
  constexpr float epsilon = 1e-20F;
  const auto orient = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto dx = at(result[0]);
    const auto dy = at(result[1]);
    const auto a = dx * at.all(x.focal_length);
    const auto b = dy * at.all(y.focal_length);
    const auto c = at(inverse_depth) - (at.columns() - at.all(x.center)) * dx -
                   at.all(static_cast<float>(at.y) - y.center) * dy;
    const auto scale = inverse_root(a * a + b * b + c * c + at.all(epsilon));
    at.set(result[0], a * scale);
    at.set(result[1], b * scale);
    at.set(result[2], c * scale);
  };
  apply_stencil(simd, orient, result[0], result[1], result[2]);
  return result;
}

}  // namespace fastgmm::detail
