// Support for queries on a single point, which need no tile and allocate nothing.
#pragma once

#include <algorithm>
#include <type_traits>

#include "fastgmm/detail/kernel/log_joint.hpp"
#include "fastgmm/detail/model/as_source.hpp"

namespace fastgmm::detail {

/// Copies a row or a column of `dim` values, and returns whether they are all finite.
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

/// A user's point, copied to the stack in the mixture's scalar type.
template <class Scalar, int Dim>
struct StackPoint {
  template <class Derived>
  StackPoint(const Eigen::DenseBase<Derived>& point, int dim) {
    // The compiler cannot tell that the kernel's blocks of axes read only values that are set.
    if constexpr (Dim < 0) std::fill_n(values, 8, Scalar{0});
    finite = read_point(point, fixed_or<Dim>(dim), values);
  }

  Scalar values[Dim > 0 ? Dim : dimension_limit];
  bool finite;
};

/// Calls `take(component, log joint)` for each component, at a finite point.
template <int Dim, class Scalar, class Take>
void for_each_component(const PackedMixture<Scalar>& mixture, const Scalar* point,
                        const Take& take) {
  using One = Pack<Scalar, 1>;
  for (int k = 0; k < mixture.size; ++k) {
    for_each_log_joint<One, Dim>(mixture, k, point, 1, 1, [&](int, const One& value) {
      take(k, larger(value, One{log_of_zero<Scalar>}).lanes);
    });
  }
}

}  // namespace fastgmm::detail
