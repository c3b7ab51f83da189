// The layout of float and double, for tests of a value that -ffast-math cannot remove.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "fastgmm/detail/support/compiler.hpp"

namespace fastgmm::detail {

/// The signed integer as wide as a floating-point type.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

template <class T>
inline constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
template <class T>
inline constexpr int exponent_bias = std::numeric_limits<T>::max_exponent - 1;
template <class T>
inline constexpr BitsOf<T> exponent_mask = BitsOf<T>{2 * exponent_bias<T> + 1} << fraction_bits<T>;

/// Reads the bits, because -ffast-math turns std::isfinite into `true`.
template <class T>
FASTGMM_INLINE bool is_finite(T value) {
  BitsOf<T> bits = 0;
  static_assert(sizeof bits == sizeof value);
  std::memcpy(&bits, &value, sizeof bits);
  return (bits & exponent_mask<T>) != exponent_mask<T>;
}

inline std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// The e for which a positive, normal value is from 2^e to 2^(e + 1). It is faster than std::ilogb.
inline int binary_exponent(double value) { return static_cast<int>(bits_of(value) >> 52U) - 1023; }

}  // namespace fastgmm::detail
