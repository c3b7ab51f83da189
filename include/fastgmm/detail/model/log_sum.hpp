// The log-sum-exp in base 2, accumulated one term at a time.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/kernel/packed_mixture.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// Computes log2 Σ 2^x without overflow, by keeping the sum relative to its largest term.
template <class Scalar>
class Log2Sum {
 public:
  void add(Scalar exponent) {
    constexpr Scalar lowest = -exact_cutoff<Scalar>;
    const Scalar gap = std::max(-std::abs(exponent - largest_), lowest);
    const Scalar ratio = exp2(Pack<Scalar, 1>{gap}).lanes;
    sum_ = exponent > largest_ ? sum_ * ratio + 1 : sum_ + ratio;
    largest_ = std::max(largest_, exponent);
  }
  /// A term below this exponent would be lost to rounding.
  Scalar negligible() const { return largest_ - exact_cutoff<Scalar>; }
  Scalar value() const { return largest_ + std::log2(sum_); }

 private:
  Scalar largest_ = log_of_zero<Scalar>;
  Scalar sum_ = 0;
};

}  // namespace fastgmm::detail
