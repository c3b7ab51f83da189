// Checks of arguments. Misuse throws std::invalid_argument, with a message that names the argument,
// its value and what is allowed.
#pragma once

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "fastgmm/detail/support/float_bits.hpp"

namespace fastgmm::detail {

/// Formats a number for an error message.
inline std::string text(double number) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.12g", number);
  return digits.data();
}

[[noreturn]] inline void throw_invalid_argument(const std::string& cause) {
  throw std::invalid_argument("fastgmm: " + cause);
}

[[noreturn]] inline void throw_invalid_argument(const char* name, double value,
                                                const std::string& allowed) {
  throw_invalid_argument(name + (" is " + text(value)) + ", but must be " + allowed);
}

[[noreturn]] inline void throw_out_of_range_argument(const char* name, double value, double low,
                                                     double high) {
  throw_invalid_argument(name, value,
                         low == high ? text(low) : "from " + text(low) + " to " + text(high));
}

template <class Number>
void require_between(const char* name, Number number, double low, double high) {
  const auto value = static_cast<double>(number);
  if (!is_finite(value) || value < low || value > high) {
    throw_out_of_range_argument(name, value, low, high);
  }
}

template <class Number>
void require_at_least(const char* name, Number number, double low) {
  const auto value = static_cast<double>(number);
  if (!is_finite(value)) throw_invalid_argument(name, value, "finite");
  if (value < low) throw_invalid_argument(name, value, "at least " + text(low));
}

template <class Number, class Other>
void require_equal(const char* name, Number number, Other expected) {
  require_between(name, number, static_cast<double>(expected), static_cast<double>(expected));
}

template <class Enum>
void require_enum(const char* name, Enum value, Enum last) {
  require_between(name, static_cast<int>(value), 0, static_cast<int>(last));
}

}  // namespace fastgmm::detail
