// Evaluates an information criterion for a mixture on given points.
#pragma once

#include <optional>

#include "fastgmm/detail/model/parameter_count.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// The simplest structure that every covariance has exactly.
template <class Scalar, int Dim>
Covariance covariance_structure(const Mixture<Scalar, Dim>& mixture) {
  if (!packed(mixture).diagonal) return Covariance::full;
  for (const auto& component : mixture) {
    const auto variances = component.covariance.diagonal().array();
    if ((variances != variances(0)).any()) return Covariance::diagonal;
  }
  return Covariance::spherical;
}

/// Without a `structure`, the parameters are those of the structure that the mixture has.
template <class Scalar, int Dim>
double information_criterion(const Mixture<Scalar, Dim>& mixture, const PointSource<Scalar>& points,
                             Criterion criterion, std::optional<Covariance> structure) {
  if (structure) require_enum("covariance", *structure, Covariance::spherical);
  double log_likelihood = 0;
  double count = 0;
  for (const Scalar value : mixture.log_density(points)) {
    if (!is_finite(value)) continue;
    log_likelihood += value;
    count += 1;
  }
  require_at_least("the number of finite points", count, 1);
  const int dim = mixture.dim();
  const double each = parameter_count(dim, structure.value_or(covariance_structure(mixture)));
  // The weights sum to 1, so one of them is not free.
  const double parameters = mixture.size() * each - 1;
  return 2 * (parameters * parameter_penalty(criterion, count, dim) - log_likelihood);
}

}  // namespace fastgmm::detail
