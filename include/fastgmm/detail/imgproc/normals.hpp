// Normals from inverse_depth, which is 1 / depth: that of a plane is linear in the image's
// coordinates.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/blur.hpp"

namespace fastgmm::detail {

/// The change of inverse_depth from one cell to the next, across or down: a Gaussian mean over the
/// pairs of inner cells nearby, and 0 where there are none.
inline Plane mean_slope(SimdLevel simd, const Plane& inverse_depth, const Plane& inner, int down,
                        float deviation) {
  Plane sum(inverse_depth.width(), inverse_depth.height());
  Plane weight(inverse_depth.width(), inverse_depth.height());
  const auto differences = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto back = at(inner) * at(inner, down - 1, -down);
    const auto ahead = at(inner) * at(inner, 1 - down, down);
    at.set(sum, back * (at(inverse_depth) - at(inverse_depth, down - 1, -down)) +
                    ahead * (at(inverse_depth, 1 - down, down) - at(inverse_depth)));
    at.set(weight, back + ahead);
  };
  apply_stencil(simd, differences, sum, weight);
  Plane slope = blurred(simd, sum, deviation);
  blur(simd, weight, deviation, sum);
  // Where no pair is near, the sum is 0 too.
  constexpr float least_weight = 1e-6F;
  const auto divide = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(slope, at(slope) / larger(at(sum), at.all(least_weight)));
  };
  apply_stencil(simd, divide, slope);
  return slope;
}

/// A pinhole camera along one axis, in cells.
struct Pinhole {
  float focal_length;
  float center;
};

/// Unit normals, which point away from the camera. With inverse_depth w and slopes (a, b) at (u, v)
/// from the image's center, a normal lies along (fx a, fy b, w - u a - v b).
inline std::array<Plane, 3> normals(SimdLevel simd, const Plane& inverse_depth, const Plane& inner,
                                    const Pinhole& x, const Pinhole& y, float deviation) {
  // Beyond the edge lies no pair of cells to take a slope from.
  Plane weights = inner;
  weights.clear_margin();
  std::array<Plane, 3> result = {mean_slope(simd, inverse_depth, weights, 0, deviation),
                                 mean_slope(simd, inverse_depth, weights, 1, deviation),
                                 Plane(inverse_depth.width(), inverse_depth.height())};
  // Leaves a cell without depth a normal of 0.
  constexpr float least_square = 1e-20F;
  const auto orient = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto across = at(result[0]);
    const auto down = at(result[1]);
    const auto a = across * at.all(x.focal_length);
    const auto b = down * at.all(y.focal_length);
    const auto c = at(inverse_depth) - (at.columns() - at.all(x.center)) * across -
                   at.all(static_cast<float>(at.y) - y.center) * down;
    const auto scale = inverse_root(a * a + b * b + c * c + at.all(least_square));
    at.set(result[0], a * scale);
    at.set(result[1], b * scale);
    at.set(result[2], c * scale);
  };
  apply_stencil(simd, orient, result[0], result[1], result[2]);
  return result;
}

}  // namespace fastgmm::detail
