// A distance between two mixtures.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/model/inner_product.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Computes ∫ (p/‖p‖ - q/‖q‖)² in closed form, where ‖p‖² = ∫ p². The result does not depend on
/// units, and its square root is a metric. Thin components barely overlap, so compare models of
/// surfaces after `blurred`.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param p A mixture.
/// @param q A mixture of the same dimension, and of any size.
/// @return A value from 0, for equal densities, to 2, for densities that do not overlap.
/// @throws std::invalid_argument If a mixture is empty, or their dimensions differ.
template <class Scalar, int Dim>
Scalar normalized_l2_distance(const Mixture<Scalar, Dim>& p, const Mixture<Scalar, Dim>& q) {
  detail::require_equal("the second mixture's dimension", detail::packed(q).dim,
                        detail::packed(p).dim);
  const detail::InnerProducts<Dim> a(p);
  const detail::InnerProducts<Dim> b(q);
  const double norms = (a.log2_with(a) + b.log2_with(b)) / 2;
  const double log_cosine = (a.log2_with(b) - norms) * detail::ln_2;
  return static_cast<Scalar>(std::max(0.0, -2 * std::expm1(log_cosine)));
}

}  // namespace fastgmm
