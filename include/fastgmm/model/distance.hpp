#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/model/mixture.hpp"

namespace fastgmm {
namespace detail {

/// log2 ⟨p, q⟩, where ⟨p, q⟩ = ∫ p q = Σi Σj ai bj N(μi; νj, Si + Tj).
template <class Scalar, int Dim>
double log2_inner_product(const Mixture<Scalar, Dim>& p, const Mixture<Scalar, Dim>& q) {
  const bool symmetric = &p == &q;
  Log2Sum<double> sum;
  Whitening<Dim> whitening;
  Matrix<double, Dim> spread;
  for (int i = 0; i < p.size(); ++i) {
    for (int j = 0; j < (symmetric ? i + 1 : q.size()); ++j) {
      const double weight =
          double{p[i].weight} * double{q[j].weight} * (symmetric && j < i ? 2 : 1);
      if (weight == 0) continue;
      spread = p[i].covariance.template cast<double>() + q[j].covariance.template cast<double>();
      if (!whitening.compute(spread)) whitening.template compute_widening<double>(spread);
      const double exponent = whitening.squared_distance(p[i].mean, q[j].mean) / 2;
      sum.add((std::log(weight) + whitening.log_peak() - exponent) * kernel::log2_e);
    }
  }
  return sum.value();
}

}  // namespace detail

/// ∫ (p/‖p‖ - q/‖q‖)², from 0 for equal mixtures to 2 for ones that do not overlap. It does not
/// depend on units, and its square root is a metric.
template <class Scalar, int Dim>
Scalar normalized_l2_distance(const Mixture<Scalar, Dim>& p, const Mixture<Scalar, Dim>& q) {
  detail::require_equal("the second mixture's dimension", q.packed().dim, p.packed().dim);
  const double norms = (detail::log2_inner_product(p, p) + detail::log2_inner_product(q, q)) / 2;
  const double log_cosine = (detail::log2_inner_product(p, q) - norms) * kernel::ln_2;
  return static_cast<Scalar>(std::max(0.0, -2 * std::expm1(log_cosine)));
}

}  // namespace fastgmm
