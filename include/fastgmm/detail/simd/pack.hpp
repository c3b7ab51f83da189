// Pack, a SIMD register as a value. Every function here is inlined into a caller that names the
// instruction set (see dispatch.hpp), so one source serves every width.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "fastgmm/detail/support/float_bits.hpp"

#if defined(__GNUC__)
#define FASTGMM_HAS_VECTORS 1
#else
#define FASTGMM_HAS_VECTORS 0
#endif

#if FASTGMM_HAS_VECTORS && defined(__x86_64__)
#define FASTGMM_HAS_AVX_PATHS 1
#define FASTGMM_AVX2 __attribute__((target("avx2,fma")))
#define FASTGMM_AVX512 __attribute__((target("avx2,fma,avx512f,avx512dq,avx512bw,avx512vl")))
#else
#define FASTGMM_HAS_AVX_PATHS 0
#endif

namespace fastgmm::detail {

template <class T, int Width>
struct LanesOf {
#if FASTGMM_HAS_VECTORS
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef T Type __attribute__((vector_size(sizeof(T) * Width)));
  // NOLINTNEXTLINE(modernize-use-using)
  typedef T Unaligned __attribute__((vector_size(sizeof(T) * Width), aligned(sizeof(T))));
#endif
};

template <class T>
struct LanesOf<T, 1> {
  using Type = T;
  using Unaligned = T;
};

// x - 0 is x for every x, so each subtraction folds away and leaves a broadcast. GCC builds a wide
// vector lane by lane unless the function that names it has the instruction set.
#if FASTGMM_HAS_AVX_PATHS
template <class T, class Lanes, std::enable_if_t<sizeof(Lanes) == 64, int> = 0>
FASTGMM_AVX512 inline void broadcast(T value, Lanes& lanes) {
  lanes = value - Lanes{};
}

template <class T, class Lanes, std::enable_if_t<sizeof(Lanes) == 32, int> = 0>
FASTGMM_AVX2 inline void broadcast(T value, Lanes& lanes) {
  lanes = value - Lanes{};
}
#endif

template <class T, class Lanes, std::enable_if_t<sizeof(Lanes) <= 16, int> = 0>
FASTGMM_INLINE void broadcast(T value, Lanes& lanes) {
  lanes = value - Lanes{};
}

template <class T, int Width>
struct Pack {
  using Scalar = T;
  using Lanes = typename LanesOf<T, Width>::Type;
  using Unaligned = typename LanesOf<T, Width>::Unaligned;
  static constexpr int width = Width;

  Lanes lanes;

  static FASTGMM_INLINE Pack all(T value) {
    Pack result;
    broadcast(value, result.lanes);
    return result;
  }
  static FASTGMM_INLINE Pack load(const T* from) {
    return {*reinterpret_cast<const Unaligned*>(from)};
  }
  FASTGMM_INLINE void store(T* to) const { *reinterpret_cast<Unaligned*>(to) = lanes; }

  FASTGMM_INLINE Pack operator+(const Pack& b) const { return {lanes + b.lanes}; }
  FASTGMM_INLINE Pack operator-(const Pack& b) const { return {lanes - b.lanes}; }
  FASTGMM_INLINE Pack operator*(const Pack& b) const { return {lanes * b.lanes}; }
  FASTGMM_INLINE Pack operator/(const Pack& b) const { return {lanes / b.lanes}; }
  FASTGMM_INLINE Pack operator+(T b) const { return *this + all(b); }
  FASTGMM_INLINE Pack operator-(T b) const { return *this - all(b); }
  FASTGMM_INLINE Pack operator*(T b) const { return *this * all(b); }
  FASTGMM_INLINE Pack operator&(const Pack& b) const { return {lanes & b.lanes}; }
  FASTGMM_INLINE Pack operator|(const Pack& b) const { return {lanes | b.lanes}; }
  FASTGMM_INLINE Pack operator<<(int bits) const { return {lanes << bits}; }
  FASTGMM_INLINE Pack operator>>(int bits) const { return {lanes >> bits}; }

  /// Converts the values to another type, as static_cast does.
  template <class U>
  FASTGMM_INLINE Pack<U, Width> to() const {
    if constexpr (Width == 1) {
      return {static_cast<U>(lanes)};
    } else {
#if FASTGMM_HAS_VECTORS
      return {__builtin_convertvector(lanes, typename Pack<U, Width>::Lanes)};
#endif
    }
  }

  /// Reinterprets the bits as another type.
  template <class U>
  FASTGMM_INLINE Pack<U, Width> as() const {
    static_assert(sizeof(U) == sizeof(T));
    Pack<U, Width> result;
    std::memcpy(&result.lanes, &lanes, sizeof lanes);
    return result;
  }
};

FASTGMM_INLINE void prefetch([[maybe_unused]] const void* address) {
#if FASTGMM_HAS_VECTORS
  __builtin_prefetch(address);
#endif
}

/// Returns a b + c, as one expression so that every compiler fuses it.
template <class P>
FASTGMM_INLINE P multiply_add(const P& a, const P& b, const P& c) {
  return {a.lanes * b.lanes + c.lanes};
}

/// Returns c - a b.
template <class P>
FASTGMM_INLINE P multiply_subtract(const P& a, const P& b, const P& c) {
  return {c.lanes - a.lanes * b.lanes};
}

/// Returns a > b ? yes : no, in each lane.
template <class P, class Q>
FASTGMM_INLINE Q if_greater(const P& a, const P& b, const Q& yes, const Q& no) {
  return {a.lanes > b.lanes ? yes.lanes : no.lanes};
}

/// Returns b where a is NaN, as `smaller` does.
template <class P>
FASTGMM_INLINE P larger(const P& a, const P& b) {
  return {a.lanes > b.lanes ? a.lanes : b.lanes};
}

template <class P>
FASTGMM_INLINE P smaller(const P& a, const P& b) {
  return {a.lanes < b.lanes ? a.lanes : b.lanes};
}

/// Returns `low` where a is NaN.
template <class P>
FASTGMM_INLINE P clamped(const P& a, typename P::Scalar low, typename P::Scalar high) {
  return smaller(larger(a, P::all(low)), P::all(high));
}

template <class P>
FASTGMM_INLINE P square(const P& a) {
  return a * a;
}

template <class P>
FASTGMM_INLINE P magnitude(const P& a) {
  return larger(a, P::all(0) - a);
}

/// Picks lanes by index. The indices of b's lanes follow those of a's.
template <int... Lane, class T, int Width>
FASTGMM_INLINE Pack<T, Width> shuffle(const Pack<T, Width>& a, const Pack<T, Width>& b) {
#if defined(__clang__)
  return {__builtin_shufflevector(a.lanes, b.lanes, Lane...)};
#elif FASTGMM_HAS_VECTORS
  return {__builtin_shuffle(a.lanes, b.lanes, typename Pack<BitsOf<T>, Width>::Lanes{Lane...})};
#endif
}

enum class Fold { sum, largest, smallest };

template <Fold How, class P>
FASTGMM_INLINE P combine(const P& a, const P& b) {
  if constexpr (How == Fold::sum) return a + b;
  if constexpr (How == Fold::largest) return larger(a, b);
  if constexpr (How == Fold::smallest) return smaller(a, b);
}

/// Reduces all lanes to one value, by combining halves.
template <Fold How, class T, int Width>
FASTGMM_INLINE T fold(const Pack<T, Width>& pack) {
  if constexpr (Width == 1) {
    return pack.lanes;
  } else {
    Pack<T, Width / 2> low;
    Pack<T, Width / 2> high;
    std::memcpy(&low.lanes, &pack.lanes, sizeof low);
    std::memcpy(&high.lanes, reinterpret_cast<const char*>(&pack.lanes) + sizeof low, sizeof low);
    return fold<How>(combine<How>(low, high));
  }
}

}  // namespace fastgmm::detail
