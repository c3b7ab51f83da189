// Inverse depth, and the jumps (depth discontinuities) in it. Inverse depth is proportional to
// disparity, so a stereo or structured-light sensor's noise in it is the same at every range. In a
// Plane, 0 marks missing depth.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/blur.hpp"

namespace fastgmm::detail {

/// Inverts a row of depths in place. Missing depth becomes NaN.
struct InvertDepths {
  using Scalar = float;

  float* row;
  int count;

  template <class P>
  FASTGMM_INLINE void run() {
    const P missing = Pack<std::int32_t, P::width>::all(-1).template as<float>();
    // Smaller depths, in meters, count as missing, so that products of inverses stay finite.
    const P min_depth = P::all(1e-6F);
    for (int lane = 0; lane < count; lane += P::width) {
      const P depth = P::load(row + lane);
      if_greater(depth, min_depth, P::all(1) / larger(depth, min_depth), missing).store(row + lane);
    }
  }
};

/// Returns, for each cell, the difference to a neighbor above which there is a jump. That is
/// `noise` plus `fraction` of the cell's inverse depth. On a steep surface, such as a floor near
/// the horizon, a jump must also stand out from the slope.
inline Plane jump_thresholds(SimdLevel simd, const Plane& inverse_depth, float noise,
                             float fraction) {
  Plane result(inverse_depth.width(), inverse_depth.height());
  std::array<Plane, 2> slopes{Plane(result.width(), result.height()),
                              Plane(result.width(), result.height())};
  // This is the minmod slope: the smaller of the backward and forward differences, or 0 if their
  // signs differ.
  const auto minmod = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    FASTGMM_UNROLL
    for (int down = 0; down < 2; ++down) {
      const auto back = at(inverse_depth) - at(inverse_depth, down - 1, -down);
      const auto ahead = at(inverse_depth, 1 - down, down) - at(inverse_depth);
      at.set(slopes[down != 0], if_greater(back * ahead, at.all(0),
                                           smaller(magnitude(back), magnitude(ahead)), at.all(0)));
    }
  };
  apply_stencil(simd, minmod, slopes[0], slopes[1]);
  // A jump can spread over two differences, but only a slope lasts for four.
  const auto lasting = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(result, larger(smaller(at(slopes[0], -1, 0), at(slopes[0], 1, 0)),
                          smaller(at(slopes[1], 0, -1), at(slopes[1], 0, 1))));
  };
  apply_stencil(simd, lasting, result);
  // The blur extends a slope to its last cells. About a fifth of it is left there, which the margin
  // makes up for.
  constexpr float sigma = 2;
  constexpr float margin = 5;
  blur(simd, result, sigma, slopes[0]);
  const auto threshold = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(result, at.all(noise) + larger(at(inverse_depth) * at.all(fraction),
                                          at(slopes[0]) * at.all(margin)));
  };
  apply_stencil(simd, threshold, result);
  return result;
}

/// Returns the difference between two cells, divided by the lower of their thresholds, so a jump is
/// above 1. It is 0 if either depth is missing.
template <class P>
FASTGMM_INLINE P jump_size(const P& a, const P& b, const P& a_threshold, const P& b_threshold) {
  return if_greater(smaller(a, b), P::all(0), magnitude(a - b) / smaller(a_threshold, b_threshold),
                    P::all(0));
}

/// A cell that straddles a jump averages two surfaces, and so lies on neither: it is a flying
/// pixel. This gives it the value of the neighbor that it differs least from. `interior` receives 0
/// for the cells at a jump, and the coverage for the others.
inline Plane snap_flying_pixels(SimdLevel simd, const Plane& inverse_depth, const Plane& coverage,
                                const Plane& thresholds, Plane& interior) {
  Plane snapped(inverse_depth.width(), inverse_depth.height());
  const auto snap = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    const auto center = at(inverse_depth);
    const auto zero = at.all(0);
    auto value = center;
    auto largest = at.all(1);
    FASTGMM_UNROLL
    for (int down = 0; down < 2; ++down) {
      const auto before = at(inverse_depth, down - 1, -down);
      const auto after = at(inverse_depth, 1 - down, down);
      const auto back = jump_size(center, before, at(thresholds), at(thresholds, down - 1, -down));
      const auto ahead = jump_size(center, after, at(thresholds), at(thresholds, 1 - down, down));
      const auto between =
          if_greater(back * ahead, zero, (center - before) * (after - center), zero);
      const auto closer = if_greater(between, zero, if_greater(back, ahead, after, before), value);
      value = if_greater(larger(back, ahead), largest, closer, value);
      largest = larger(largest, larger(back, ahead));
    }
    at.set(snapped, value);
    at.set(interior, if_greater(largest, at.all(1), zero, at(coverage)));
  };
  apply_stencil(simd, snap, snapped, interior);
  return snapped;
}

}  // namespace fastgmm::detail
