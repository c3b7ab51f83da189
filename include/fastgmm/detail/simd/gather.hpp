// Loads pairs of adjacent values from scattered places.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "fastgmm/detail/simd/pack.hpp"

namespace fastgmm::detail {

/// The lanes of the pack are the 64-bit words at the offsets, which count floats.
template <class P, int... Lane>
FASTGMM_INLINE P load_pairs(const float* values, const std::int32_t* offsets,
                            std::integer_sequence<int, Lane...>) {
  double words[] = {(static_cast<void>(Lane), 0.0)...};
  (std::memcpy(words + Lane, values + offsets[Lane], sizeof(double)), ...);
  const typename Pack<double, P::width / 2>::Lanes pairs{words[Lane]...};
  P result;
  std::memcpy(&result.lanes, &pairs, sizeof pairs);
  return result;
}

template <class P, int... Lane>
FASTGMM_INLINE std::array<P, 2> deinterleave(const P& low, const P& high,
                                             std::integer_sequence<int, Lane...>) {
  return {shuffle<(2 * Lane)...>(low, high), shuffle<(2 * Lane + 1)...>(low, high)};
}

/// Returns `values[offsets[i]]` and `values[offsets[i] + 1]` in lane i of two packs. One load for
/// each pair is faster than the processors' gather instructions.
template <class P>
FASTGMM_INLINE std::array<P, 2> gather_pairs(const float* values, const std::int32_t* offsets) {
  if constexpr (P::width == 1) {
    return {P{values[*offsets]}, P{values[*offsets + 1]}};
  } else {
    constexpr auto half = std::make_integer_sequence<int, P::width / 2>{};
    return deinterleave(load_pairs<P>(values, offsets, half),
                        load_pairs<P>(values, offsets + P::width / 2, half),
                        std::make_integer_sequence<int, P::width>{});
  }
}

}  // namespace fastgmm::detail
