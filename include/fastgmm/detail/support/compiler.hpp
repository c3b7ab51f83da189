// Hints to the compiler. They are empty where the compiler does not know them.
#pragma once

// nvcc passes GCC's pragmas on to the host compiler, but warns that it does not know them.
#if defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#define FASTGMM_GCC_PRAGMA(text)                                               \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma(text) \
      _Pragma("nv_diagnostic pop")
#else
#define FASTGMM_GCC_PRAGMA(text) _Pragma(text)
#endif

#if defined(__GNUC__)
#define FASTGMM_INLINE_LAMBDA __attribute__((always_inline))
#define FASTGMM_UNROLL FASTGMM_GCC_PRAGMA("GCC unroll 16")
#define FASTGMM_UNROLL_FEW FASTGMM_GCC_PRAGMA("GCC unroll 4")
#define FASTGMM_NOINLINE __attribute__((noinline))
#else
#define FASTGMM_INLINE_LAMBDA
#define FASTGMM_UNROLL
#define FASTGMM_UNROLL_FEW
#define FASTGMM_NOINLINE
#endif
#define FASTGMM_INLINE inline FASTGMM_INLINE_LAMBDA

// FASTGMM_API marks a function whose definition is in a header named *_impl.hpp. The CMake target
// fastgmm::compiled defines FASTGMM_COMPILED and builds those headers once. Without it, each public
// header includes its definitions, which are then inline.
#ifdef FASTGMM_COMPILED
#define FASTGMM_API
#else
#define FASTGMM_API inline
#endif
