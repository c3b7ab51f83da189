// Nearness, which is 1 / depth, and its jumps. A stereo sensor's noise in it is even. On the grid,
// it is 0 where depth is missing.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/blur.hpp"

namespace fastgmm::detail {

/// 1 / depth in place, and NaN where that is missing.
struct InvertDepths {
  using Scalar = float;

  float* row;
  int count;

  template <class P>
  FASTGMM_INLINE void run() {
    const P missing = Pack<std::int32_t, P::width>::all(-1).template as<float>();
    // In meters. Products of such nearnesses stay finite.
    const P nearest = P::all(1e-6F);
    for (int lane = 0; lane < count; lane += P::width) {
      const P depth = P::load(row + lane);
      if_greater(depth, nearest, P::all(1) / larger(depth, nearest), missing).store(row + lane);
    }
  }
};

/// For each cell, the least step in inverse_depth to a neighbor that is a jump: `noise` plus
/// `share` of its inverse_depth. Where steps repeat, as on a floor near the horizon, a jump must
/// stand out from them.
inline Plane least_jumps(SimdLevel simd, const Plane& inverse_depth, float noise, float share) {
  Plane steady(inverse_depth.width(), inverse_depth.height());
  std::array<Plane, 2> steps{Plane(steady.width(), steady.height()),
                             Plane(steady.width(), steady.height())};
  // The smaller of the steps into and out of a cell, if they go the same way.
  const auto repeated = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    FASTGMM_UNROLL
    for (int down = 0; down < 2; ++down) {
      const auto back = at(inverse_depth) - at(inverse_depth, down - 1, -down);
      const auto ahead = at(inverse_depth, 1 - down, down) - at(inverse_depth);
      at.set(steps[down != 0], if_greater(back * ahead, at.all(0),
                                          smaller(magnitude(back), magnitude(ahead)), at.all(0)));
    }
  };
  apply_stencil(simd, repeated, steps[0], steps[1]);
  // A jump can take two steps, but not four.
  const auto lasting = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(steady, larger(smaller(at(steps[0], -1, 0), at(steps[0], 1, 0)),
                          smaller(at(steps[1], 0, -1), at(steps[1], 0, 1))));
  };
  apply_stencil(simd, lasting, steady);
  // The blur carries a slope to its last cells, where about a fifth of it is left.
  constexpr float reach = 2;
  constexpr float margin = 5;
  blur(simd, steady, reach, steps[0]);
  const auto least = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(steady, at.all(noise) +
                       larger(at(inverse_depth) * at.all(share), at(steps[0]) * at.all(margin)));
  };
  apply_stencil(simd, least, steady);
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
inline Plane settle_jumps(SimdLevel simd, const Plane& inverse_depth, const Plane& coverage,
                          const Plane& least, Plane& inner) {
  Plane settled(inverse_depth.width(), inverse_depth.height());
  const auto settle = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto own = at(inverse_depth);
    const auto zero = at.all(0);
    auto value = own;
    auto largest = at.all(1);
    FASTGMM_UNROLL
    for (int down = 0; down < 2; ++down) {
      const auto before = at(inverse_depth, down - 1, -down);
      const auto after = at(inverse_depth, 1 - down, down);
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
  apply_stencil(simd, settle, settled, inner);
  return settled;
}

}  // namespace fastgmm::detail
