// A mixture's overall moments.
#pragma once

#include "fastgmm/detail/model/algebra_support.hpp"
#include "fastgmm/detail/model/moment_match.hpp"

namespace fastgmm {
namespace detail {

template <class Scalar, int Dim>
Gaussian<Dim> overall(const Mixture<Scalar, Dim>& mixture) {
  const int size = detail::packed(mixture).size;
  Gaussian<Dim> all = mixture[0].template cast<double>();
  for (int k = 1; k < size; ++k) merge(all, mixture[k].template cast<double>(), all);
  return all;
}

}  // namespace detail

template <class Scalar, int Dim>
Vector<Scalar, Dim> overall_mean(const Mixture<Scalar, Dim>& mixture) {
  return detail::overall(mixture).mean.template cast<Scalar>();
}

/// Within and between the components.
template <class Scalar, int Dim>
Matrix<Scalar, Dim> overall_covariance(const Mixture<Scalar, Dim>& mixture) {
  Matrix<double, Dim> covariance = detail::overall(mixture).covariance;
  detail::Whitening<Dim>().template compute_regularized<Scalar>(covariance);
  return covariance.template cast<Scalar>();
}

}  // namespace fastgmm
