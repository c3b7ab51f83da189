// Normals from nearness, which is 1 / depth: that of a plane is linear in the image's coordinates.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/blur.hpp"

namespace fastgmm::detail {

/// The change of nearness from one cell to the next, across or down: a Gaussian mean over the pairs
/// of inner cells nearby, and 0 where there are none.
template <class = void>
Plane mean_slope(SimdLevel simd, const Plane& nearness, const Plane& inner, int down,
                 float deviation) {
  Plane sum(nearness.width(), nearness.height());
  Plane weight(nearness.width(), nearness.height());
  const auto differences = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto back = at(inner) * at(inner, down - 1, -down);
    const auto ahead = at(inner) * at(inner, 1 - down, down);
    at.set(sum, back * (at(nearness) - at(nearness, down - 1, -down)) +
                    ahead * (at(nearness, 1 - down, down) - at(nearness)));
    at.set(weight, back + ahead);
  };
  compute(simd, differences, sum, weight);
  Plane slope = blurred(simd, sum, deviation);
  blur(simd, weight, deviation, sum);
  // Where no pair is near, the sum is 0 too.
  constexpr float least_weight = 1e-6F;
  const auto divide = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(slope, at(slope) / larger(at(sum), at.all(least_weight)));
  };
  compute(simd, divide, slope);
  return slope;
}

/// A pinhole camera along one axis, in cells.
struct Pinhole {
  float focal_length;
  float center;
};

/// Unit normals, which point away from the camera. With nearness w and slopes (a, b) at (u, v) from
/// the image's center, a normal lies along (fx a, fy b, w - u a - v b).
template <class = void>
std::array<Plane, 3> normals(SimdLevel simd, const Plane& nearness, const Plane& inner,
                             const Pinhole& x, const Pinhole& y, float deviation) {
  // Beyond the edge lies no pair of cells to take a slope from.
  Plane weights = inner;
  weights.clear_margin();
  std::array<Plane, 3> result = {mean_slope(simd, nearness, weights, 0, deviation),
                                 mean_slope(simd, nearness, weights, 1, deviation),
                                 Plane(nearness.width(), nearness.height())};
  // Leaves a cell without depth a normal of 0.
  constexpr float least_square = 1e-20F;
  const auto orient = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto across = at(result[0]);
    const auto down = at(result[1]);
    const auto a = across * at.all(x.focal_length);
    const auto b = down * at.all(y.focal_length);
    const auto c = at(nearness) - (at.columns() - at.all(x.center)) * across -
                   at.all(static_cast<float>(at.y) - y.center) * down;
    const auto scale = inverse_root(a * a + b * b + c * c + at.all(least_square));
    at.set(result[0], a * scale);
    at.set(result[1], b * scale);
    at.set(result[2], c * scale);
  };
  compute(simd, orient, result[0], result[1], result[2]);
  return result;
}

}  // namespace fastgmm::detail
