// Chooses the vector width at run time, so that a plain -O2 build uses the widest registers.
#pragma once

#include "fastgmm/detail/simd/pack.hpp"

namespace fastgmm::detail {

/// Instruction sets, from narrowest to widest. A processor that has one has all before it.
/// `bytes16` is the baseline's 128-bit vectors, such as SSE2 or NEON.
enum class SimdLevel { scalar, bytes16, avx2, avx512 };

inline SimdLevel widest_simd() {
#if FASTGMM_HAS_AVX_PATHS
  static const SimdLevel widest = [] {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
      return SimdLevel::bytes16;
    }
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    return avx512 ? SimdLevel::avx512 : SimdLevel::avx2;
  }();
  return widest;
#else
  return FASTGMM_HAS_VECTORS ? SimdLevel::bytes16 : SimdLevel::scalar;
#endif
}

template <class Job, int Bytes>
using PackOf = Pack<typename Job::Scalar, Bytes / static_cast<int>(sizeof(typename Job::Scalar))>;

#if FASTGMM_HAS_AVX_PATHS
template <class Job>
FASTGMM_AVX512 void run_avx512(Job& job) {
  job.template run<PackOf<Job, 64>>();
}

template <class Job>
FASTGMM_AVX2 void run_avx2(Job& job) {
  job.template run<PackOf<Job, 32>>();
}
#endif

/// Calls `job.run<Pack>()`, compiled for `simd`. Where vectors exist, only tests ask for the
/// scalar path, so it is compiled only under FASTGMM_SCALAR_PATH.
template <class Job>
void dispatch([[maybe_unused]] SimdLevel simd, Job& job) {
#if FASTGMM_HAS_AVX_PATHS
  if (simd == SimdLevel::avx512) return run_avx512(job);
  if (simd == SimdLevel::avx2) return run_avx2(job);
#endif
#if !FASTGMM_HAS_VECTORS || defined(FASTGMM_SCALAR_PATH)
  if (simd == SimdLevel::scalar) return job.template run<Pack<typename Job::Scalar, 1>>();
#endif
#if FASTGMM_HAS_VECTORS
  job.template run<PackOf<Job, 16>>();
#endif
}

}  // namespace fastgmm::detail
