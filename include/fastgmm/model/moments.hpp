// The mean and the covariance of a whole mixture.
#pragma once

#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {
namespace detail {

template <class Scalar, int Dim>
Gaussian<Dim> merge_all(const Mixture<Scalar, Dim>& mixture) {
  const int size = detail::packed(mixture).size;
  Gaussian<Dim> all = mixture[0].template cast<double>();
  for (int k = 1; k < size; ++k) merge(all, mixture[k].template cast<double>(), all);
  return all;
}

}  // namespace detail

/// Computes the mean of a whole mixture, Σ w μ.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param mixture The mixture.
/// @return A vector of `mixture.dim()` values.
/// @throws std::invalid_argument If the mixture is empty.
template <class Scalar, int Dim>
Vector<Scalar, Dim> overall_mean(const Mixture<Scalar, Dim>& mixture) {
  return detail::merge_all(mixture).mean.template cast<Scalar>();
}

/// Computes the covariance of a whole mixture: that within its components, plus that of their
/// means.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param mixture The mixture.
/// @return A Dim × Dim matrix, widened if need be to stay positive definite in `Scalar`.
/// @throws std::invalid_argument If the mixture is empty.
template <class Scalar, int Dim>
Matrix<Scalar, Dim> overall_covariance(const Mixture<Scalar, Dim>& mixture) {
  Matrix<double, Dim> covariance = detail::merge_all(mixture).covariance;
  detail::Whitening<Dim>().template compute_regularized<Scalar>(covariance);
  return covariance.template cast<Scalar>();
}

}  // namespace fastgmm
