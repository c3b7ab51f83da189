// Horizontal sums of many packs at once, for about three operations a pack.
#pragma once

#include <utility>

#include "fastgmm/detail/simd/pack.hpp"

namespace fastgmm::detail {

/// a and b hold groups of 2 × Half lanes. Takes from each group the half that starts at `Offset`.
template <int Half, int Offset, class T, int Width, int... Lane>
FASTGMM_INLINE Pack<T, Width> take_halves(const Pack<T, Width>& a, const Pack<T, Width>& b,
                                          std::integer_sequence<int, Lane...>) {
  return shuffle<(Lane / Half * 2 * Half + Lane % Half + Offset)...>(a, b);
}

/// Each pack holds groups of `Group` lanes. Writes the sum of every group, in order, to `sums`,
/// which must have room up to a multiple of the width.
template <int Count, class P, int Group = P::width>
FASTGMM_INLINE void sum_lanes(const P* packs, typename P::Scalar* sums) {
  if constexpr (Group == 1) {
    FASTGMM_UNROLL
    for (int i = 0; i < Count; ++i) packs[i].store(sums + i * P::width);
  } else {
    constexpr int pairs = (Count + 1) / 2;
    constexpr int half = Group / 2;
    constexpr auto lanes = std::make_integer_sequence<int, P::width>{};
    P halved[pairs];
    FASTGMM_UNROLL
    for (int i = 0; i < pairs; ++i) {
      const P& a = packs[2 * i];
      const P& b = packs[2 * i + 1 < Count ? 2 * i + 1 : 2 * i];
      halved[i] = take_halves<half, 0>(a, b, lanes) + take_halves<half, half>(a, b, lanes);
    }
    sum_lanes<pairs, P, half>(halved, sums);
  }
}

}  // namespace fastgmm::detail
