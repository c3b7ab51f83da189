// The maximum-likelihood Gaussian of weighted points, from their sums.
#pragma once

#include "fastgmm/detail/model/gaussians.hpp"

namespace fastgmm::detail {

/// `sums` holds Σ w, then Σ w x, then the lower triangle of Σ w x xᵀ row by row. Σ w must be
/// positive, and `gaussian` must have its dimension already. Its weight becomes Σ w.
template <int Dim>
void fit_to_sums(const double* sums, Gaussian<Dim>& gaussian) {
  const Index dim = gaussian.mean.size();
  const double* first = sums + 1;
  const double* second = first + dim;
  const double per_weight = 1 / sums[0];
  gaussian.weight = sums[0];
  for (Index i = 0; i < dim; ++i) {
    const double mean = gaussian.mean(i) = first[i] * per_weight;
    for (Index j = 0; j <= i; ++j) {
      gaussian.covariance(i, j) = gaussian.covariance(j, i) =
          (*second++ - mean * first[j]) * per_weight;
    }
  }
}

}  // namespace fastgmm::detail
