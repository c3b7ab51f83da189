// The density of A x + b, and of x plus Gaussian noise.
#pragma once

#include <limits>
#include <string>
#include <utility>

#include "fastgmm/detail/model/algebra_support.hpp"

namespace fastgmm {
namespace detail {

/// Dependent rows would flatten every component. Axes are scaled by `spread`, to drop their units.
template <int Rows, int Dim>
void require_independent_rows(const Matrix<double, Rows, Dim>& linear,
                              const Vector<double, Dim>& spread) {
  // Rows that differ only by float's rounding count as dependent.
  constexpr double worst_conditioning = 1e12;
  const Matrix<double, Rows, Dim> scaled = linear * spread.asDiagonal();
  const Matrix<double, Rows> gram = scaled.lazyProduct(linear.transpose());
  Whitening<Rows> whitening;
  bool independent = whitening.compute(gram);
  for (Index i = 0; independent && i < gram.rows(); ++i) {
    independent = gram(i, i) * whitening.precision(i) < worst_conditioning;
  }
  if (!independent)
    throw_invalid_argument("the matrix is singular, but its rows must be independent");
}

template <int Dim>
void require_semidefinite(const char* name, Matrix<double, Dim> covariance) {
  // Allows for a product such as R Σ Rᵀ, computed in float. Each axis is judged in its own units.
  constexpr double rounding = 1e-4;
  bool symmetric = true;
  for (Index i = 0; i < covariance.rows(); ++i) {
    covariance(i, i) += rounding * covariance(i, i) + 2 * std::numeric_limits<double>::min();
    for (Index j = 0; j < i; ++j) {
      const double difference = covariance(i, j) - covariance(j, i);
      symmetric &=
          difference * difference <= rounding * rounding * covariance(i, i) * covariance(j, j);
    }
  }
  if (!symmetric || !Whitening<Dim>().factor(covariance)) {
    throw_invalid_argument(std::string(name) + " must be symmetric and positive semidefinite");
  }
}

}  // namespace detail

/// Of `linear` x + `offset`. A matrix with fewer rows than columns projects.
template <class Scalar, int Dim, class Linear, class Offset>
Mixture<Scalar, Linear::RowsAtCompileTime> transformed(const Mixture<Scalar, Dim>& mixture,
                                                       const Eigen::MatrixBase<Linear>& linear,
                                                       const Eigen::MatrixBase<Offset>& offset) {
  constexpr int rows = Linear::RowsAtCompileTime;
  detail::require_equal("the matrix's number of columns", linear.cols(),
                        detail::packed(mixture).dim);
  detail::require_between("the matrix's number of rows", linear.rows(), 1, mixture.dim());
  detail::require_equal("the offset's number of rows", offset.rows(), linear.rows());
  detail::require_equal("the offset's number of columns", offset.cols(), 1);
  const Matrix<double, rows, Dim> a = linear.template cast<double>();
  const Vector<double, rows> b = offset.template cast<double>();
  detail::require_finite("a value of the matrix", a);
  detail::require_finite("a value of the offset", b);
  detail::require_independent_rows<rows, Dim>(
      a, mixture[0].covariance.diagonal().template cast<double>());

  detail::Gaussians<rows> gaussians;
  for (const auto& component : mixture) {
    const auto [weight, mean, covariance] = component.template cast<double>();
    const Matrix<double, rows, Dim> half = a.lazyProduct(covariance);
    const Matrix<double, rows> whole = half.lazyProduct(a.transpose());
    gaussians.push_back({weight, a.lazyProduct(mean) + b, (whole + whole.transpose()) / 2});
  }
  return detail::rounded_mixture<Scalar>(std::move(gaussians));
}

/// By an Eigen::Isometry3f, an Eigen::Affine2d and so on.
template <class Scalar, int Dim, class Other, int PoseDim, int Mode, int Storage>
Mixture<Scalar, PoseDim> transformed(const Mixture<Scalar, Dim>& mixture,
                                     const Eigen::Transform<Other, PoseDim, Mode, Storage>& pose) {
  static_assert(Mode != Eigen::Projective, "fastgmm: a projective map does not keep Gaussians");
  return transformed(mixture, pose.linear(), pose.translation());
}

/// Convolved with a Gaussian of this covariance, which may be singular.
template <class Scalar, int Dim, class Derived>
Mixture<Scalar, Dim> blurred(const Mixture<Scalar, Dim>& mixture,
                             const Eigen::MatrixBase<Derived>& covariance) {
  detail::require_equal("the blur's number of rows", covariance.rows(),
                        detail::packed(mixture).dim);
  detail::require_equal("the blur's number of columns", covariance.cols(), mixture.dim());
  const Matrix<double, Dim> blur = covariance.template cast<double>();
  detail::require_finite("a value of the blur's covariance", blur);
  detail::require_semidefinite<Dim>("the blur's covariance", blur);
  detail::Gaussians<Dim> gaussians;
  detail::copy_gaussians(mixture, gaussians);
  for (auto& gaussian : gaussians) gaussian.covariance += (blur + blur.transpose()) / 2;
  return detail::rounded_mixture<Scalar>(std::move(gaussians));
}

/// With the same standard deviation on every axis.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> blurred(const Mixture<Scalar, Dim>& mixture, double deviation) {
  detail::require_at_least("the blur's deviation", deviation, 0);
  const int dim = detail::packed(mixture).dim;
  return blurred(mixture, Matrix<double, Dim>::Identity(dim, dim) * (deviation * deviation));
}

}  // namespace fastgmm
