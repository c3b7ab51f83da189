// Gives covariances the chosen structure.
#pragma once

#include <algorithm>
#include <vector>

#include "fastgmm/detail/model/gaussians.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"

namespace fastgmm::detail {

/// Gives every Gaussian the weighted mean of the covariances, among which that of `outside` counts.
template <int Dim>
void pool_covariances(Gaussians<Dim>& gaussians, const Gaussian<Dim>* outside) {
  const double total = total_weight(gaussians) + (outside != nullptr ? outside->weight : 0);
  if (total == 0) return;
  Matrix<double, Dim>& pooled = gaussians[0].covariance;
  pooled *= gaussians[0].weight / total;
  if (outside != nullptr) add_scaled(outside->weight / total, outside->covariance, pooled);
  for (int k = 1; k < gaussians.size(); ++k) {
    add_scaled(gaussians[k].weight / total, gaussians[k].covariance, pooled);
  }
  for (int k = 1; k < gaussians.size(); ++k) gaussians[k].covariance = pooled;
}

/// Makes a covariance diagonal or spherical, as `shape` says. `noise` is as in Options.
template <int Dim>
void drop_correlations(Covariance shape, const std::vector<double>& noise,
                       Matrix<double, Dim>& covariance) {
  const auto least = [&](Index i) { return noise.empty() ? 0 : noise.data()[i] * noise.data()[i]; };
  const Index dim = covariance.rows();
  double common = 0;
  for (Index i = 0; i < dim; ++i) common += variance_on(covariance, i) / static_cast<double>(dim);
  for (Index i = 0; i < dim; ++i) common = std::max(common, least(i));
  for (Index i = 0; i < dim; ++i) {
    for (Index j = 0; j < stored_before(covariance, i); ++j) {
      covariance(i, j) = covariance(j, i) = 0;
    }
    double& variance = variance_on(covariance, i);
    variance = shape == Covariance::spherical ? common : std::max(variance, least(i));
  }
}

}  // namespace fastgmm::detail
