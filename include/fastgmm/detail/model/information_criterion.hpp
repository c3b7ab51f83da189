// Evaluates an information criterion for a mixture on given points.
#pragma once

#include <optional>

#include "fastgmm/detail/model/parameter_count.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// Without a `structure`, or with `automatic`, the parameters are the mixture's own count.
template <class Scalar, int Dim>
double information_criterion(const Mixture<Scalar, Dim>& mixture, const PointSource<Scalar>& points,
                             Criterion criterion, std::optional<Covariance> structure) {
  if (structure) require_enum("covariance", *structure, Covariance::automatic);
  double log_likelihood = 0;
  double count = 0;
  for (const Scalar value : mixture.log_density(points)) {
    if (!is_finite(value)) continue;
    log_likelihood += value;
    count += 1;
  }
  require_at_least("the number of finite points", count, 1);
  const int dim = mixture.dim();
  const double parameters = structure.value_or(Covariance::automatic) == Covariance::automatic
                                ? mixture.parameter_count()
                                : parameter_count(mixture.size(), dim, *structure);
  return 2 * (parameters * parameter_penalty(criterion, count, dim) - log_likelihood);
}

}  // namespace fastgmm::detail
