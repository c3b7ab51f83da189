// The algebra computes in double, and rounds once.
#pragma once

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
    whitening.template compute_regularized<Scalar>(gaussian.covariance);
    components.push_back(gaussian.template cast<Scalar>());
  }
  return Mixture<Scalar, Dim>(std::move(components));
}

template <class Values>
void require_finite(const char* name, const Values& values) {
  for (Index i = 0; i < values.size(); ++i) {
    if (!is_finite(values.data()[i])) throw_invalid_argument(name, values.data()[i], "finite");
  }
}

}  // namespace fastgmm::detail
