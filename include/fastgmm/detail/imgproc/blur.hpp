// Separable Gaussian blur of a plane, with a replicated border.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/plane.hpp"

namespace fastgmm::detail {

struct BlurPass {
  using Scalar = float;
  static constexpr int max_radius = lane_group;

  const Plane& from;
  Plane& to;
  int radius;
  /// The kernel's weights, by distance from its center.
  std::array<float, max_radius + 1> taps;
  /// Holds one row between the vertical and the horizontal pass, with room for the radius on both
  /// sides.
  float* line;

  template <class P>
  FASTGMM_INLINE void run() {
    const int width = from.width();
    const float* before[max_radius + 1];
    const float* after[max_radius + 1];
    for (int y = 0; y < from.height(); ++y) {
      for (int i = 0; i <= radius; ++i) {
        before[i] = from.row(std::max(y - i, 0));
        after[i] = from.row(std::min(y + i, from.height() - 1));
      }
      convolve<P>([&](int i) { return before[i]; }, [&](int i) { return after[i]; }, line);
      std::fill(line - radius, line, line[0]);
      std::fill_n(line + width, radius, line[width - 1]);
      convolve<P>([&](int i) { return line - i; }, [&](int i) { return line + i; }, to.row(y));
    }
  }

 private:
  /// Two independent sums hide the latency of the additions.
  template <class P, class Before, class After>
  FASTGMM_INLINE void convolve(const Before& before, const After& after, float* result) const {
    for (int x = 0; x < from.width(); x += 2 * P::width) {
      const int next = x + P::width;
      P first = P::load(before(0) + x) * P::all(taps[0]);
      P second = P::load(before(0) + next) * P::all(taps[0]);
      for (int i = 1; i <= radius; ++i) {
        const P tap = P::all(taps[static_cast<std::size_t>(i)]);
        first = multiply_add(P::load(before(i) + x) + P::load(after(i) + x), tap, first);
        second = multiply_add(P::load(before(i) + next) + P::load(after(i) + next), tap, second);
      }
      first.store(result + x);
      second.store(result + next);
    }
  }
};

/// `from` must be extended, and `to` another plane. `sigma` is in cells.
inline void blur(SimdLevel simd, const Plane& from, float sigma, Plane& to) {
  // The taps beyond this many sigmas hold about 1% of the weight.
  constexpr float truncation = 2.5F;
  const int radius =
      std::clamp(static_cast<int>(std::lround(truncation * sigma)), 1, BlurPass::max_radius);
  // Only a very wide plane needs memory from the heap.
  alignas(64) float short_line[512] = {};
  Buffer<float> long_line;
  const Index length = from.stride() + 2 * BlurPass::max_radius;
  float* line = length <= Index{std::size(short_line)} ? short_line : long_line.assign(length, 0);
  to.resize_like(from);
  BlurPass pass{from, to, radius, {}, line + BlurPass::max_radius};
  float total = -1;
  for (std::size_t i = 0; i <= static_cast<std::size_t>(radius); ++i) {
    pass.taps[i] = std::exp(-static_cast<float>(i * i) / (2 * sigma * sigma));
    total += 2 * pass.taps[i];
  }
  for (float& tap : pass.taps) tap /= total;
  dispatch(simd, pass);
  to.extend();
}

inline Plane blurred(SimdLevel simd, const Plane& from, float sigma) {
  Plane result;
  blur(simd, from, sigma, result);
  return result;
}

}  // namespace fastgmm::detail
