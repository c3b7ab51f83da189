// Jumps and normals from nearness, which is 1 / depth, or 0 where that is missing. The nearness of
// a flat surface is linear in the image's coordinates, and a stereo sensor's noise in it is even.
#pragma once

#include <array>

#include "fastgmm/kernel/blur.hpp"

namespace fastgmm::kernel {

/// For each cell, the least step in nearness to a neighbor that is a jump: `noise` plus `share` of
/// its nearness. Where steps repeat, as on a floor near the horizon, a jump must stand out from
/// them.
template <class = void>
Plane least_jumps(Path path, const Plane& nearness, float noise, float share) {
  Plane steady(nearness.width(), nearness.height());
  std::array<Plane, 2> steps{Plane(steady.width(), steady.height()),
                             Plane(steady.width(), steady.height())};
  // The smaller of the steps into and out of a cell, if they go the same way.
  const auto repeated = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    FASTGMM_UNROLL
    for (int down = 0; down < 2; ++down) {
      const auto back = at(nearness) - at(nearness, down - 1, -down);
      const auto ahead = at(nearness, 1 - down, down) - at(nearness);
      at.set(steps[down != 0], if_greater(back * ahead, at.all(0),
                                          smaller(magnitude(back), magnitude(ahead)), at.all(0)));
    }
  };
  compute(path, repeated, steps[0], steps[1]);
  // A jump can take two steps, but not four.
  const auto lasting = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(steady, larger(smaller(at(steps[0], -1, 0), at(steps[0], 1, 0)),
                          smaller(at(steps[1], 0, -1), at(steps[1], 0, 1))));
  };
  compute(path, lasting, steady);
  // The blur carries a slope to its last cells, where about a fifth of it is left.
  constexpr float reach = 2;
  constexpr float margin = 5;
  blur(path, steady, reach, steps[0]);
  const auto least = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(steady,
           at.all(noise) + larger(at(nearness) * at.all(share), at(steps[0]) * at.all(margin)));
  };
  compute(path, least, steady);
  return steady;
}

/// The step between two cells, in units of the lesser of their least jumps; 0 if either is missing.
template <class P>
FASTGMM_INLINE P jump_size(const P& a, const P& b, const P& a_least, const P& b_least) {
  return if_greater(smaller(a, b), P::all(0), magnitude(a - b) / smaller(a_least, b_least),
                    P::all(0));
}

/// A cell across a jump holds a mean of two surfaces, which floats between them. This moves it to
/// the closer one. `inner` gets the coverage of the cells that are at no jump, and else 0.
template <class = void>
Plane settle_jumps(Path path, const Plane& nearness, const Plane& coverage, const Plane& least,
                   Plane& inner) {
  Plane settled(nearness.width(), nearness.height());
  const auto settle = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto own = at(nearness);
    const auto zero = at.all(0);
    auto value = own;
    auto largest = at.all(1);
    FASTGMM_UNROLL
    for (int down = 0; down < 2; ++down) {
      const auto before = at(nearness, down - 1, -down);
      const auto after = at(nearness, 1 - down, down);
      const auto back = jump_size(own, before, at(least), at(least, down - 1, -down));
      const auto ahead = jump_size(own, after, at(least), at(least, 1 - down, down));
      const auto between = if_greater(back * ahead, zero, (own - before) * (after - own), zero);
      const auto closer = if_greater(between, zero, if_greater(back, ahead, after, before), value);
      value = if_greater(larger(back, ahead), largest, closer, value);
      largest = larger(largest, larger(back, ahead));
    }
    at.set(settled, value);
    at.set(inner, if_greater(largest, at.all(1), zero, at(coverage)));
  };
  compute(path, settle, settled, inner);
  return settled;
}

/// The change of nearness from one cell to the next, across or down: a Gaussian mean over the pairs
/// of inner cells nearby, and 0 where there are none.
template <class = void>
Plane mean_slope(Path path, const Plane& nearness, const Plane& inner, int down, float deviation) {
  Plane sum(nearness.width(), nearness.height());
  Plane weight(nearness.width(), nearness.height());
  const auto differences = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto back = at(inner) * at(inner, down - 1, -down);
    const auto ahead = at(inner) * at(inner, 1 - down, down);
    at.set(sum, back * (at(nearness) - at(nearness, down - 1, -down)) +
                    ahead * (at(nearness, 1 - down, down) - at(nearness)));
    at.set(weight, back + ahead);
  };
  compute(path, differences, sum, weight);
  Plane slope = blurred(path, sum, deviation);
  blur(path, weight, deviation, sum);
  const auto divide = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(slope, at(slope) / larger(at(sum), at.all(1e-6F)));
  };
  compute(path, divide, slope);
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
std::array<Plane, 3> normals(Path path, const Plane& nearness, const Plane& inner, const Pinhole& x,
                             const Pinhole& y, float deviation) {
  // Beyond the edge lies no pair of cells to take a slope from.
  Plane weights = inner;
  weights.clear_margin();
  std::array<Plane, 3> result = {mean_slope(path, nearness, weights, 0, deviation),
                                 mean_slope(path, nearness, weights, 1, deviation),
                                 Plane(nearness.width(), nearness.height())};
  const auto orient = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto across = at(result[0]);
    const auto down = at(result[1]);
    const auto a = across * at.all(x.focal_length);
    const auto b = down * at.all(y.focal_length);
    const auto c = at(nearness) - (at.columns() - at.all(x.center)) * across -
                   at.all(static_cast<float>(at.y) - y.center) * down;
    const auto scale = inverse_root(a * a + b * b + c * c + at.all(1e-20F));
    at.set(result[0], a * scale);
    at.set(result[1], b * scale);
    at.set(result[2], c * scale);
  };
  compute(path, orient, result[0], result[1], result[2]);
  return result;
}

}  // namespace fastgmm::kernel
