// Misuse throws std::invalid_argument, naming the argument, what it was and what is allowed.
#pragma once

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "fastgmm/kernel/elementary.hpp"

namespace fastgmm {

/// Limits that lie above real use. Input past one is refused before any work.
inline constexpr int dimension_limit = 1024;
inline constexpr int component_limit = 4096;
inline constexpr int thread_limit = 256;

namespace detail {

inline std::string text(double number) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.12g", number);
  return digits.data();
}

[[noreturn]] inline void refuse(const std::string& cause) {
  throw std::invalid_argument("fastgmm: " + cause);
}

[[noreturn]] inline void refuse(const char* name, double value, const std::string& allowed) {
  refuse(name + (" is " + text(value)) + ", but must be " + allowed);
}

[[noreturn]] inline void refuse_range(const char* name, double value, double low, double high) {
  refuse(name, value, low == high ? text(low) : "from " + text(low) + " to " + text(high));
}

template <class Number>
void require_between(const char* name, Number number, double low, double high) {
  const auto value = static_cast<double>(number);
  if (!kernel::is_finite(value) || value < low || value > high) {
    refuse_range(name, value, low, high);
  }
}

template <class Number>
void require_at_least(const char* name, Number number, double low) {
  const auto value = static_cast<double>(number);
  if (!kernel::is_finite(value)) refuse(name, value, "finite");
  if (value < low) refuse(name, value, "at least " + text(low));
}

template <class Number, class Other>
void require_equal(const char* name, Number number, Other expected) {
  require_between(name, number, static_cast<double>(expected), static_cast<double>(expected));
}

}  // namespace detail
}  // namespace fastgmm
