// Draws random points from a mixture.
#pragma once

#include <random>
#include <vector>

#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Draws independent points from a mixture. It uses the standard library's distributions, so a seed
/// gives the same points only with the same standard library.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Generator A uniform random bit generator, such as `std::mt19937`.
/// @param mixture The density to draw from.
/// @param count The number of points.
/// @param generator The source of randomness, which is advanced.
/// @return A Dim × `count` matrix, with one point a column.
/// @throws std::invalid_argument If the mixture is empty, or `count` is negative.
template <class Scalar, int Dim, class Generator>
Matrix<Scalar, Dim, Eigen::Dynamic> draw_samples(const Mixture<Scalar, Dim>& mixture, Index count,
                                                 Generator& generator) {
  const int dim = detail::packed(mixture).dim;
  detail::require_at_least("the number of samples", count, 0);
  std::vector<double> weights;
  detail::Buffer<detail::Whitening<Dim>> whitenings;
  for (const auto& component : mixture) {
    weights.push_back(component.weight);
    whitenings.emplace_back().compute(component.covariance.template cast<double>());
  }
  std::discrete_distribution<int> choose(weights.begin(), weights.end());
  std::normal_distribution<double> normal;

  Matrix<Scalar, Dim, Eigen::Dynamic> points(dim, count);
  Vector<double, Dim> offset = Vector<double, Dim>::Zero(dim);
  for (Index point = 0; point < count; ++point) {
    const int k = choose(generator);
    // With z standard normal and W Σ Wᵀ = I, the solution of W offset = z has the covariance Σ.
    for (int i = 0; i < detail::fixed_or<Dim>(dim); ++i) {
      double z = normal(generator);
      for (int j = 0; j < i; ++j) z -= whitenings[k](i, j) * offset(j);
      offset(i) = z / whitenings[k](i, i);
      points(i, point) = static_cast<Scalar>(mixture[k].mean(i) + offset(i));
    }
  }
  return points;
}

}  // namespace fastgmm
