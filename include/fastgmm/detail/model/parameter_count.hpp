// How many parameters a component has, and what an information criterion charges for each.
#pragma once

#include <cmath>

#include "fastgmm/detail/model/gaussians.hpp"
#include "fastgmm/model/criteria.hpp"

namespace fastgmm::detail {

constexpr bool has_correlations(Covariance covariance) {
  return covariance != Covariance::diagonal && covariance != Covariance::spherical;
}

/// The parameters that one more component adds, including its weight.
constexpr int parameter_count(int dim, Covariance covariance) {
  switch (covariance) {
    case Covariance::diagonal: return 1 + 2 * dim;
    case Covariance::spherical: return 2 + dim;
    case Covariance::tied: return 1 + dim;
    default: return 1 + dim + dim * (dim + 1) / 2;
  }
}

/// The free parameters of a mixture of this size. The weights sum to 1, so one of them is not free.
constexpr double parameter_count(int size, int dim, Covariance covariance) {
  const int shared = covariance == Covariance::tied ? dim * (dim + 1) / 2 : 0;
  return static_cast<double>(size) * parameter_count(dim, covariance) + shared - 1;
}

/// The simplest structure that these components have exactly.
template <class Components>
Covariance simplest_structure(const Components& components) {
  const auto& first = components.begin()->covariance;
  bool diagonal = true;
  bool spherical = true;
  bool tied = true;
  for (const auto& component : components) {
    diagonal = diagonal && is_diagonal(component.covariance);
    for (Index i = 0; i < first.rows(); ++i) {
      spherical = spherical && variance_on(component.covariance, i) == component.covariance(0, 0);
    }
    tied = tied && are_equal(first, component.covariance);
  }
  if (!diagonal) return tied && components.size() > 1 ? Covariance::tied : Covariance::full;
  return spherical ? Covariance::spherical : Covariance::diagonal;
}

template <class Components>
double parameter_count(const Components& components) {
  return parameter_count(static_cast<int>(components.size()), components.begin()->dim(),
                         simplest_structure(components));
}

/// The penalty for one parameter, in nats of log-likelihood, given `count` points. MDL counts every
/// coordinate as a datum, since it would equal BIC if it counted points.
inline double parameter_penalty(Criterion criterion, double count, int dim) {
  switch (criterion) {
    case Criterion::aic: return 1;
    case Criterion::mdl: return std::log(count * dim) / 2;
    default: return std::log(count) / 2;
  }
}

}  // namespace fastgmm::detail
