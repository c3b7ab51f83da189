// A mixture's overall moments, and the Mahalanobis distances of points from its components.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/model/algebra_support.hpp"
#include "fastgmm/model/merge.hpp"

namespace fastgmm {
namespace detail {

template <class Scalar, int Dim>
Gaussian<Dim> overall(const Mixture<Scalar, Dim>& mixture) {
  const int size = mixture.packed().size;
  Gaussian<Dim> all = mixture[0].template cast<double>();
  for (int k = 1; k < size; ++k) merge(all, mixture[k].template cast<double>(), all);
  return all;
}

/// Writes the squared distances from component k of `Lanes` points, whose axes are `stride` apart.
template <int Dim, int Lanes, class Scalar>
void squared_mahalanobis(const kernel::PackedMixture<Scalar>& mixture, int k, const Scalar* rows,
                         Index stride, Scalar* distances) {
  const int dim = kernel::fixed_or<Dim>(mixture.dim);
  const Scalar* mean = mixture.record(k) + 1;
  const Scalar* whitening = mean + dim;
  // A constant count and local sums let -O2 vectorize.
  Scalar sum[Lanes] = {};
  for (int i = 0; i < dim; ++i) {
    Scalar z[Lanes] = {};
    for (int j = 0; j <= i; ++j, ++whitening) {
      const Scalar* row = rows + j * stride;
      FASTGMM_UNROLL
      for (int lane = 0; lane < Lanes; ++lane) z[lane] += *whitening * (row[lane] - mean[j]);
    }
    FASTGMM_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) sum[lane] += z[lane] * z[lane];
  }
  constexpr auto from_base_2 = static_cast<Scalar>(2 * kernel::ln_2);
  for (int lane = 0; lane < Lanes; ++lane) distances[lane] = sum[lane] * from_base_2;
}

}  // namespace detail

template <class Scalar, int Dim>
Vector<Scalar, Dim> overall_mean(const Mixture<Scalar, Dim>& mixture) {
  return detail::overall(mixture).mean.template cast<Scalar>();
}

/// Within and between the components.
template <class Scalar, int Dim>
Matrix<Scalar, Dim> overall_covariance(const Mixture<Scalar, Dim>& mixture) {
  return detail::overall(mixture).covariance.template cast<Scalar>();
}

/// K × N values of (x - μ)ᵀ Σ⁻¹ (x - μ), which is χ² distributed for a component's own points.
/// A column is NaN where the point is not finite.
template <class Scalar, int Dim, class Points>
Matrix<Scalar, Eigen::Dynamic> squared_mahalanobis(const Mixture<Scalar, Dim>& mixture,
                                                   const Points& points) {
  const auto& source = detail::as_source<Scalar>(points);
  const auto& packed = mixture.packed();
  detail::require_dimension(source, packed.dim);
  Matrix<Scalar, Eigen::Dynamic> distances(packed.size, source.size());
  kernel::Executor executor;
  detail::Scanner<Scalar>().scan(executor, source, 0, [&](detail::ScannedTile<Scalar>& tile) {
    constexpr int lanes = 16;
    for (int first = 0; first < tile.count; first += lanes) {
      const int count = std::min(lanes, tile.count - first);
      for (int k = 0; k < packed.size; ++k) {
        Scalar values[lanes];
        detail::squared_mahalanobis<Dim, lanes>(packed, k, tile.rows.data() + first,
                                                kernel::row_stride, values);
        for (int i = 0; i < count; ++i) distances(k, tile.first + first + i) = values[i];
      }
    }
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
  const auto& packed = mixture.packed();
  detail::require_between("the component's index", k, 0, packed.size - 1);
  Scalar values[Dim > 0 ? Dim : dimension_limit];
  if (!detail::read_point(point, kernel::fixed_or<Dim>(packed.dim), values)) {
    return std::numeric_limits<Scalar>::quiet_NaN();
  }
  Scalar distance = 0;
  detail::squared_mahalanobis<Dim, 1>(packed, k, values, 1, &distance);
  return distance;
}

}  // namespace fastgmm
