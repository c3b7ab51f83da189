// Two AVX-512 instructions that no compiler finds by itself. They are in assembly, since
// <immintrin.h> takes longer to parse than all of this folder.
#pragma once

#include "fastgmm/detail/simd/pack.hpp"

#if FASTGMM_HAS_AVX_PATHS
// This spells an instruction in both AT&T and Intel syntax.
#define FASTGMM_ASM(name, att, intel) "{" name " " att ", %1, %0|" name " %0, %1, " intel "}"

namespace fastgmm::detail {

/// Computes result = x - ⌈x⌉.
template <class T, int Width>
FASTGMM_AVX512 inline void subtract_ceiling(const Pack<T, Width>& x, Pack<T, Width>& result) {
  if constexpr (std::is_same_v<T, float>) {
    asm(FASTGMM_ASM("vreduceps", "$10", "10") : "=v"(result.lanes) : "v"(x.lanes));
  } else {
    asm(FASTGMM_ASM("vreducepd", "$10", "10") : "=v"(result.lanes) : "v"(x.lanes));
  }
}

/// Computes x *= 2^⌊power⌋.
template <class T, int Width>
FASTGMM_AVX512 inline void scale_by(Pack<T, Width>& x, const Pack<T, Width>& power) {
  if constexpr (std::is_same_v<T, float>) {
    asm(FASTGMM_ASM("vscalefps", "%2", "%2") : "=v"(x.lanes) : "v"(x.lanes), "v"(power.lanes));
  } else {
    asm(FASTGMM_ASM("vscalefpd", "%2", "%2") : "=v"(x.lanes) : "v"(x.lanes), "v"(power.lanes));
  }
}

}  // namespace fastgmm::detail

#undef FASTGMM_ASM
#endif
