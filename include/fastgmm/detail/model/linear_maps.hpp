// The work behind model/transform.hpp, on arguments that have been evaluated to double.
#pragma once

#include <utility>

#include "fastgmm/detail/model/matrix_checks.hpp"
#include "fastgmm/detail/model/rounding.hpp"

namespace fastgmm::detail {

/// The density of A x + b, whose components have the means A μ + b and the covariances A Σ Aᵀ.
template <class Scalar, int Dim, int Rows>
Mixture<Scalar, Rows> map_affinely(const Mixture<Scalar, Dim>& mixture,
                                   const Matrix<double, Rows, Dim>& a,
                                   const Vector<double, Rows>& b) {
  require_finite("a value of the matrix", a);
  require_finite("a value of the offset", b);
  require_independent_rows<Rows, Dim>(a, mixture[0].covariance.diagonal().template cast<double>());
  Gaussians<Rows> gaussians;
  for (const auto& component : mixture) {
    const auto [weight, mean, covariance] = component.template cast<double>();
    const Matrix<double, Rows, Dim> left = a.lazyProduct(covariance);
    const Matrix<double, Rows> mapped = left.lazyProduct(a.transpose());
    gaussians.push_back({weight, a.lazyProduct(mean) + b, (mapped + mapped.transpose()) / 2});
  }
  return rounded_mixture<Scalar>(std::move(gaussians));
}

/// The density of x plus Gaussian noise of the covariance `blur`.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> convolve(const Mixture<Scalar, Dim>& mixture,
                              const Matrix<double, Dim>& blur) {
  require_finite("a value of the blur's covariance", blur);
  require_semidefinite<Dim>("the blur's covariance", blur);
  Gaussians<Dim> gaussians;
  copy_gaussians(mixture, gaussians);
  for (auto& gaussian : gaussians) gaussian.covariance += (blur + blur.transpose()) / 2;
  return rounded_mixture<Scalar>(std::move(gaussians));
}

}  // namespace fastgmm::detail
