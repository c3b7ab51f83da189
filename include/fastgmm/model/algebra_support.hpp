// The algebra computes in double, and rounds once.
#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>

#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// Widens any covariance too thin to survive the rounding.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> rounded_mixture(Gaussians<Dim> gaussians) {
  typename Mixture<Scalar, Dim>::Components components;
  components.reserve(static_cast<std::size_t>(gaussians.size()));
  Whitening<Dim> whitening;
  for (Gaussian<Dim>& gaussian : gaussians) {
    whitening.template compute_widening<Scalar>(gaussian.covariance);
    components.push_back(gaussian.template cast<Scalar>());
  }
  return Mixture<Scalar, Dim>(std::move(components));
}

/// Copies a row or column of `dim` values. False if one is not finite.
template <class Derived, class Value>
bool read_point(const Eigen::DenseBase<Derived>& point, int dim, Value* values) {
  require_equal("the point's dimension", point.size(), dim);
  require_equal("the point's shorter side", std::min(point.rows(), point.cols()), 1);
  // Evaluating a block of a dynamic size would allocate.
  constexpr bool in_memory = (Derived::Flags & Eigen::DirectAccessBit) != 0;
  const std::conditional_t<in_memory, const Derived&, typename Derived::PlainObject> evaluated =
      point.derived();
  bool finite = true;
  for (int axis = 0; axis < dim; ++axis) {
    const bool is_row = point.rows() == 1;
    values[axis] = static_cast<Value>(evaluated.coeff(is_row ? 0 : axis, is_row ? axis : 0));
    finite &= kernel::is_finite(values[axis]);
  }
  return finite;
}

template <class Values>
void require_finite(const char* name, const Values& values) {
  for (Index i = 0; i < values.size(); ++i) {
    if (!kernel::is_finite(values.data()[i])) refuse(name, values.data()[i], "finite");
  }
}

}  // namespace fastgmm::detail
