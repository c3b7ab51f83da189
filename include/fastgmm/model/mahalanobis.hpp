// The Mahalanobis distances of points from a mixture's components.
#pragma once

#include <limits>

#include "fastgmm/detail/kernel/mahalanobis.hpp"
#include "fastgmm/detail/model/algebra_support.hpp"

namespace fastgmm {

/// K × N values of (x - μ)ᵀ Σ⁻¹ (x - μ), which is χ² distributed for a component's own points.
/// A column is NaN where the point is not finite.
template <class Scalar, int Dim, class Points>
Matrix<Scalar, Eigen::Dynamic> squared_mahalanobis(const Mixture<Scalar, Dim>& mixture,
                                                   const Points& points) {
  const auto& source = detail::as_source<Scalar>(points);
  const auto& packed = detail::packed(mixture);
  detail::require_dimension(source, packed.dim);
  Matrix<Scalar, Eigen::Dynamic> distances(packed.size, source.size());
  detail::Executor executor;
  detail::Scanner<Scalar>().scan(executor, source, 0, [&](detail::ScannedTile<Scalar>& tile) {
    detail::MahalanobisPass<Scalar, Dim> pass{packed, tile.rows.data(), tile.count,
                                              &distances(0, tile.first)};
    detail::dispatch(executor.simd, pass);
    for (int i = 0; tile.usable < tile.count && i < tile.count; ++i) {
      if (tile.is_usable(i)) continue;
      distances.col(tile.first + i).setConstant(std::numeric_limits<Scalar>::quiet_NaN());
    }
  });
  return distances;
}

/// Of one point from component k, without allocating.
template <class Scalar, int Dim, class Derived>
Scalar squared_mahalanobis_one(const Mixture<Scalar, Dim>& mixture, int k,
                               const Eigen::DenseBase<Derived>& point) {
  const auto& packed = detail::packed(mixture);
  detail::require_between("the component's index", k, 0, packed.size - 1);
  Scalar values[Dim > 0 ? Dim : dimension_limit];
  if (!detail::read_point(point, detail::fixed_or<Dim>(packed.dim), values)) {
    return std::numeric_limits<Scalar>::quiet_NaN();
  }
  return detail::squared_mahalanobis<detail::Pack<Scalar, 1>, Dim>(packed, k, values, 1).lanes;
}

}  // namespace fastgmm
