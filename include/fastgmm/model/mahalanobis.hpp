// The Mahalanobis distances of points from a mixture's components.
#pragma once

#include "fastgmm/detail/model/mahalanobis_queries.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Computes (x - μ)ᵀ Σ⁻¹ (x - μ) for every component and every point. For a component's own points
/// it follows χ² with Dim degrees of freedom.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
/// @param mixture A mixture of K components.
/// @param points N points of the mixture's dimension. A matrix holds one point a column.
/// @return A K × N matrix. The column of a point that is not finite is NaN, and a distance that
/// overflows is the largest `Scalar`.
/// @throws std::invalid_argument If the mixture is empty, or the points have another dimension.
template <class Scalar, int Dim, class Points>
Matrix<Scalar, Eigen::Dynamic> squared_mahalanobis(const Mixture<Scalar, Dim>& mixture,
                                                   const Points& points) {
  return detail::squared_distances(mixture, detail::as_source<Scalar>(points));
}

/// Computes (x - μ)ᵀ Σ⁻¹ (x - μ) for one component and one point, without allocating.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Derived The point's Eigen type.
/// @param mixture The mixture.
/// @param k The component's index, from 0 to `mixture.size() - 1`.
/// @param point A row or a column of `mixture.dim()` values.
/// @return The squared distance: NaN if the point is not finite, and the largest `Scalar` if the
/// distance overflows.
/// @throws std::invalid_argument If the mixture is empty, `k` is out of range, or the point has
/// another shape.
template <class Scalar, int Dim, class Derived>
Scalar squared_mahalanobis_one(const Mixture<Scalar, Dim>& mixture, int k,
                               const Eigen::DenseBase<Derived>& point) {
  const detail::StackPoint<Scalar, Dim> copy(point, detail::packed(mixture).dim);
  return detail::squared_distance_at(mixture, k, copy);
}

}  // namespace fastgmm
