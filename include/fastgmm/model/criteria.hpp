// What a parameter costs, in nats of log-likelihood.
#pragma once

#include <cmath>

namespace fastgmm {

enum class Criterion { bic, aic, mdl };
enum class Covariance { full, diagonal, spherical };

namespace detail {

/// Of one component, with its weight.
constexpr int parameter_count(int dim, Covariance covariance) {
  switch (covariance) {
    case Covariance::diagonal: return 1 + 2 * dim;
    case Covariance::spherical: return 2 + dim;
    default: return 1 + dim + dim * (dim + 1) / 2;
  }
}

/// MDL counts every coordinate as a datum; with points as data it would equal BIC.
inline double parameter_penalty(Criterion criterion, double count, int dim) {
  switch (criterion) {
    case Criterion::aic: return 1;
    case Criterion::mdl: return std::log(count * dim) / 2;
    default: return std::log(count) / 2;
  }
}

}  // namespace detail
}  // namespace fastgmm
