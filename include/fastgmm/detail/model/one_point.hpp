// Queries on a single point, which need no tile and allocate nothing.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "fastgmm/detail/kernel/log_joint.hpp"
#include "fastgmm/detail/model/as_source.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// Copies a row or column of `dim` values. False if one is not finite.
template <class Derived, class Value>
bool read_point(const Eigen::DenseBase<Derived>& point, int dim, Value* values) {
  require_equal("the point's dimension", point.size(), dim);
  require_equal("the point's shorter side", std::min(point.rows(), point.cols()), 1);
  // Evaluating a block of a dynamic size would allocate.
  const std::conditional_t<is_in_memory<Derived>, const Derived&, typename Derived::PlainObject>
      evaluated = point.derived();
  bool finite = true;
  for (int axis = 0; axis < dim; ++axis) {
    const bool is_row = point.rows() == 1;
    values[axis] = static_cast<Value>(evaluated.coeff(is_row ? 0 : axis, is_row ? axis : 0));
    finite &= is_finite(values[axis]);
  }
  return finite;
}

/// Calls `take(component, log joint)` for each component. False if the point is not finite.
template <int Dim, class Scalar, class Derived, class Take>
bool for_each_component(const PackedMixture<Scalar>& mixture,
                        const Eigen::DenseBase<Derived>& point, const Take& take) {
  Scalar values[Dim > 0 ? Dim : dimension_limit];
  // So that the compiler sees that no block of axes reads an unset value.
  if constexpr (Dim < 0) std::fill_n(values, 8, Scalar{0});
  if (!read_point(point, fixed_or<Dim>(mixture.dim), values)) return false;
  using One = Pack<Scalar, 1>;
  for (int k = 0; k < mixture.size; ++k) {
    for_each_log_joint<One, Dim>(mixture, k, values, 1, 1, [&](int, const One& value) {
      take(k, larger(value, One{log_of_zero<Scalar>}).lanes);
    });
  }
  return true;
}

/// The logarithm of a sum of powers of two, a term at a time.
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
