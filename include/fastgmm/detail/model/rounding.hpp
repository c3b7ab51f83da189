// The operations on mixtures compute in double. This rounds their results to the user's type.
#pragma once

#include <cstddef>
#include <utility>

#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// Widens any covariance that is too thin to stay positive definite in `Scalar`.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> rounded_mixture(Gaussians<Dim> gaussians) {
  typename Mixture<Scalar, Dim>::Components components;
  components.reserve(static_cast<std::size_t>(gaussians.size()));
  Whitening<Dim> whitening;
  for (Gaussian<Dim>& gaussian : gaussians) {
    whitening.template compute_regularized<Scalar>(gaussian.covariance);
    components.push_back(gaussian.template cast<Scalar>());
  }
  return Mixture<Scalar, Dim>(std::move(components));
}

}  // namespace fastgmm::detail
