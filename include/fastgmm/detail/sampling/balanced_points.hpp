// Points that stand for a Gaussian: they look drawn from it, and have its mean and covariance.
#pragma once

#include <cmath>
#include <cstdint>

#include "fastgmm/detail/model/whitening.hpp"
#include "fastgmm/detail/support/jitter.hpp"

namespace fastgmm::detail {

/// Calls `take(point)` for 2 × D × `sets` points. `key` advances past the hashes that were used.
template <int Dim, class Take>
void for_each_balanced_point(const Gaussian<Dim>& gaussian, Index sets, std::uint64_t& key,
                             const Take& take) {
  const int dim = gaussian.dim();
  const Index pairs = sets * dim;
  // Normal numbers by the Box-Muller transform, and their own second moments.
  Buffer<Vector<double, Dim>> normals;
  normals.assign(pairs, gaussian.mean);
  Matrix<double, Dim> moments = gaussian.covariance;
  moments.setZero();
  const double each = 1 / static_cast<double>(pairs);
  for (Vector<double, Dim>& normal : normals) {
    for (int i = 0; i < dim; ++i, key += 2) {
      normal(i) =
          std::sqrt(-2 * std::log1p(-jitter(key))) * std::cos(std::exp(ln_2_pi) * jitter(key + 1));
      variance_on(moments, i) += each * normal(i) * normal(i);
      for (int j = 0; j < stored_before(moments, i); ++j) {
        moments(j, i) += each * normal(i) * normal(j);
      }
    }
  }
  Whitening<Dim> own;
  own.template compute_regularized<double>(moments);
  Whitening<Dim> wanted;
  wanted.template compute_regularized<double>(moments = gaussian.covariance);
  Vector<double, Dim> offset = gaussian.mean;
  Vector<double, Dim> point = gaussian.mean;
  for (const Vector<double, Dim>& normal : normals) {
    // This solves W_wanted × offset = W_own × normal.
    for (int i = 0; i < dim; ++i) {
      double sum = 0;
      for (Index j = own.first_column(i); j <= i; ++j) sum += own(i, j) * normal(j);
      for (Index j = wanted.first_column(i); j < i; ++j) sum -= wanted(i, j) * offset(j);
      offset(i) = sum / wanted(i, i);
    }
    for (const double side : {1.0, -1.0}) {
      for (int i = 0; i < dim; ++i) point(i) = gaussian.mean(i) + side * offset(i);
      take(point);
    }
  }
}

}  // namespace fastgmm::detail
