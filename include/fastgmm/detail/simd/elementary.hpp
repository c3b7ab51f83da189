// Elementary functions of packs, accurate to their scalar type, also under -ffast-math.
#pragma once

#include <array>
#include <limits>

#include "fastgmm/detail/simd/avx512.hpp"

namespace fastgmm::detail {

inline constexpr double ln_2 = 0.693147180559945309417;
inline constexpr double log2_e = 1.442695040888963407360;
inline constexpr double ln_2_pi = 1.837877066409345483561;

/// Evaluates by Horner's rule. The highest power's coefficient comes first.
template <class P, std::size_t Size>
FASTGMM_INLINE P polynomial(const P& x, const std::array<typename P::Scalar, Size>& coefficients) {
  P value = P::all(coefficients[0]);
  FASTGMM_UNROLL
  for (std::size_t i = 1; i < Size; ++i) value = multiply_add(value, x, P::all(coefficients[i]));
  return value;
}

/// Near-minimax fits of 2^f on [-1, 0]: exact at 0, and not below 1/2 at -1.
inline constexpr std::array<float, 6> exp2_float = {0.000939619311F, 0.00919379409F, 0.0552879213F,
                                                    0.240177228F,    0.693143442F,   1};
inline constexpr std::array<double, 12> exp2_double = {
    3.24357030482093424e-10, 6.7850371529044773e-9,  1.01428622518275642e-7, 1.32125990414585055e-6,
    1.52525808361256483e-5,  1.54035251721506193e-4, 1.33335580350881713e-3, 9.6181291062413309e-3,
    5.55041086647328493e-2,  2.40226506959098497e-1, 6.931471805599453e-1,   1};

template <class P>
FASTGMM_INLINE P exp2_of_fraction(const P& fraction) {
  if constexpr (std::is_same_v<typename P::Scalar, float>) {
    return polynomial(fraction, exp2_float);
  } else {
    return polynomial(fraction, exp2_double);
  }
}

/// Returns 2^x, for x <= 0 and above the type's smallest exponent. It is exact where x is whole.
template <class T, int Width>
FASTGMM_INLINE Pack<T, Width> exp2(const Pack<T, Width>& x) {
  if constexpr (sizeof x == 64) {
    Pack<T, Width> fraction;
    subtract_ceiling(x, fraction);
    auto power = exp2_of_fraction(fraction);
    scale_by(power, x - fraction);
    return power;
  } else {
    const auto whole = x.template to<std::int32_t>();
    const auto power = exp2_of_fraction(x - whole.template to<T>());
    using Unsigned = std::make_unsigned_t<BitsOf<T>>;
    const auto exponent = whole.template to<BitsOf<T>>().template as<Unsigned>()
                          << fraction_bits<T>;
    return (power.template as<Unsigned>() + exponent).template as<T>();
  }
}

/// The series of log2((1 + s) / (1 - s)) / s in s², long enough for |s| < 0.172.
template <class T>
inline constexpr auto log2_series = [] {
  std::array<T, sizeof(T) == 4 ? 4 : 10> terms{};
  for (std::size_t i = 0; i < terms.size(); ++i) {
    terms[terms.size() - 1 - i] = static_cast<T>(2 * log2_e / static_cast<double>(2 * i + 1));
  }
  return terms;
}();

/// Returns log2 x, for positive normal x.
template <class T, int Width>
FASTGMM_INLINE Pack<T, Width> log2(const Pack<T, Width>& x) {
  using P = Pack<T, Width>;
  using Unsigned = std::make_unsigned_t<BitsOf<T>>;
  const P one = P::all(1);
  // x = 2^e m, with m in [1/√2, √2).
  const P scaled = x * P::all(static_cast<T>(1.4142135623730951));
  const auto biased = scaled.template as<Unsigned>() >> fraction_bits<T>;
  const auto shift = (biased << fraction_bits<T>)-one.template as<Unsigned>();
  const P m = (x.template as<Unsigned>() - shift).template as<T>();
  // The bias is subtracted as an integer, or -ffast-math would do it last and lose digits.
  const auto whole = biased.template to<std::int32_t>();
  const P e = (whole - decltype(whole)::all(exponent_bias<T>)).template to<T>();
  const P s = (m - one) / (m + one);
  return multiply_add(s, polynomial(s * s, log2_series<T>), e);
}

}  // namespace fastgmm::detail
