#pragma once

#include <random>
#include <vector>

#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Dim × count independent points, from any of the standard library's generators.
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
    // Solves W offset = z for a standard normal z.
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
