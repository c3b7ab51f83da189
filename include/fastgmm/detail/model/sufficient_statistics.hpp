// The maximum-likelihood Gaussian of weighted points, from their sums.
#pragma once

#include "fastgmm/detail/model/gaussians.hpp"

namespace fastgmm::detail {

/// `sums` holds Σ w, then Σ w x, then the lower triangle of Σ w x xᵀ row by row. Σ w must be
/// positive, and `gaussian` must have its dimension already. Its weight becomes Σ w.
/// If `is_diagonal`, the triangle has only its diagonal, and the correlations are left alone.
template <int Dim>
void fit_to_sums(const double* sums, Gaussian<Dim>& gaussian, bool is_diagonal = false) {
  const Index dim = gaussian.mean.size();
  const double* first = sums + 1;
  const double* second = first + dim;
  const double per_weight = 1 / sums[0];
  gaussian.weight = sums[0];
  for (Index i = 0; i < dim; ++i) {
    const double mean = gaussian.mean(i) = first[i] * per_weight;
    for (Index j = 0; j < i && !is_diagonal; ++j) {
      gaussian.covariance(i, j) = gaussian.covariance(j, i) =
          (*second++ - mean * first[j]) * per_weight;
    }
    variance_on(gaussian.covariance, i) = (*second++ - mean * first[i]) * per_weight;
  }
}

}  // namespace fastgmm::detail
