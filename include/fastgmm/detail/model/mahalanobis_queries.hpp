// The work behind model/mahalanobis.hpp, which does not depend on how the caller holds the points.
#pragma once

#include <limits>

#include "fastgmm/detail/kernel/mahalanobis.hpp"
#include "fastgmm/detail/model/scanner.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
Matrix<Scalar, Eigen::Dynamic> squared_distances(const Mixture<Scalar, Dim>& mixture,
                                                 const PointSource<Scalar>& points) {
  require_dimension(points, packed(mixture).dim);
  Matrix<Scalar, Eigen::Dynamic> distances(mixture.size(), points.size());
  Executor executor;
  Scanner<Scalar>().scan(executor, points, 0, [&](ScannedTile<Scalar>& tile) {
    MahalanobisPass<Scalar, Dim> pass{packed(mixture), tile.rows.data(), tile.count,
                                      &distances(0, tile.first)};
    dispatch(executor.simd, pass);
    for (int i = 0; tile.usable < tile.count && i < tile.count; ++i) {
      if (tile.is_usable(i)) continue;
      distances.col(tile.first + i).setConstant(std::numeric_limits<Scalar>::quiet_NaN());
    }
  });
  return distances;
}

template <class Scalar, int Dim>
Scalar squared_distance_at(const Mixture<Scalar, Dim>& mixture, int k,
                           const StackPoint<Scalar, Dim>& point) {
  require_between("the component's index", k, 0, mixture.size() - 1);
  if (!point.finite) return std::numeric_limits<Scalar>::quiet_NaN();
  return squared_mahalanobis<Pack<Scalar, 1>, Dim>(packed(mixture), k, point.values, 1).lanes;
}

}  // namespace fastgmm::detail
