// The density of A x + b, and of x plus Gaussian noise.
#pragma once

#include "fastgmm/detail/model/linear_maps.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Maps a mixture by x ↦ A x + b. A matrix with fewer rows than columns projects.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Linear The Eigen type of A, whose number of rows is the result's `Dim`.
/// @tparam Offset The Eigen type of b.
/// @param mixture The density of x.
/// @param linear A: an M × `mixture.dim()` matrix with independent rows.
/// @param offset b: a column of M values.
/// @return The density of A x + b, in M dimensions.
/// @throws std::invalid_argument If the mixture is empty, a shape is wrong, a value is not finite,
/// or the rows of A are dependent.
template <class Scalar, int Dim, class Linear, class Offset>
Mixture<Scalar, Linear::RowsAtCompileTime> transformed(const Mixture<Scalar, Dim>& mixture,
                                                       const Eigen::MatrixBase<Linear>& linear,
                                                       const Eigen::MatrixBase<Offset>& offset) {
  detail::require_equal("the matrix's number of columns", linear.cols(),
                        detail::packed(mixture).dim);
  detail::require_between("the matrix's number of rows", linear.rows(), 1, mixture.dim());
  detail::require_equal("the offset's number of rows", offset.rows(), linear.rows());
  detail::require_equal("the offset's number of columns", offset.cols(), 1);
  return detail::map_affinely<Scalar, Dim, Linear::RowsAtCompileTime>(
      mixture, linear.template cast<double>(), offset.template cast<double>());
}

/// Maps a mixture by a pose, such as an `Eigen::Isometry3f` or an `Eigen::Affine2d`.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Other The pose's scalar type, which need not be the mixture's.
/// @tparam PoseDim The pose's dimension, which must be the mixture's.
/// @tparam Mode The pose's kind, which must not be `Eigen::Projective`.
/// @tparam Storage The pose's storage options.
/// @param mixture The density of x.
/// @param pose The map from the mixture's frame to the result's.
/// @return The density of `pose * x`.
/// @throws std::invalid_argument If the mixture is empty or has another dimension, or the pose is
/// singular or not finite.
template <class Scalar, int Dim, class Other, int PoseDim, int Mode, int Storage>
Mixture<Scalar, PoseDim> transformed(const Mixture<Scalar, Dim>& mixture,
                                     const Eigen::Transform<Other, PoseDim, Mode, Storage>& pose) {
  static_assert(Mode != Eigen::Projective, "fastgmm: a projective map does not keep Gaussians");
  return transformed(mixture, pose.linear(), pose.translation());
}

/// Convolves a mixture with a Gaussian, which adds its covariance to every component's.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Derived The covariance's Eigen type.
/// @param mixture The density of x.
/// @param covariance A Dim × Dim matrix, in the points' units squared. It may be singular.
/// @return The density of x plus Gaussian noise of that covariance.
/// @throws std::invalid_argument If the mixture is empty, or the covariance has another shape or is
/// not finite, symmetric and positive semidefinite.
template <class Scalar, int Dim, class Derived>
Mixture<Scalar, Dim> blurred(const Mixture<Scalar, Dim>& mixture,
                             const Eigen::MatrixBase<Derived>& covariance) {
  detail::require_equal("the blur's number of rows", covariance.rows(),
                        detail::packed(mixture).dim);
  detail::require_equal("the blur's number of columns", covariance.cols(), mixture.dim());
  return detail::convolve<Scalar, Dim>(mixture, covariance.template cast<double>());
}

/// Convolves a mixture with an isotropic Gaussian.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param mixture The density of x.
/// @param deviation The standard deviation on every axis, in the points' units. It may be 0.
/// @return The density of x plus Gaussian noise of that deviation.
/// @throws std::invalid_argument If the mixture is empty, or `deviation` is negative or not finite.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> blurred(const Mixture<Scalar, Dim>& mixture, double deviation) {
  detail::require_at_least("the blur's deviation", deviation, 0);
  const int dim = detail::packed(mixture).dim;
  return blurred(mixture, Matrix<double, Dim>::Identity(dim, dim) * (deviation * deviation));
}

}  // namespace fastgmm
