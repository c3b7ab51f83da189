// How many parameters a component has, and what an information criterion charges for each.
#pragma once

#include <cmath>

#include "fastgmm/model/criteria.hpp"

namespace fastgmm::detail {

/// The parameters of one component, including its weight.
constexpr int parameter_count(int dim, Covariance covariance) {
  switch (covariance) {
    case Covariance::diagonal: return 1 + 2 * dim;
    case Covariance::spherical: return 2 + dim;
    default: return 1 + dim + dim * (dim + 1) / 2;
  }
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
