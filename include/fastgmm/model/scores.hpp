// AIC, BIC and MDL of a mixture on given points. Lower is better, on scikit-learn's scale:
// -2 ln L plus a price for each free parameter. Points that are not finite do not count.
#pragma once

#include "fastgmm/detail/model/parameter_count.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {
namespace detail {

template <class Scalar, int Dim, class Points>
double score(const Mixture<Scalar, Dim>& mixture, const Points& points, Criterion criterion,
             Covariance covariance) {
  double log_likelihood = 0;
  double count = 0;
  for (const Scalar value : mixture.log_density(points)) {
    if (!is_finite(value)) continue;
    log_likelihood += value;
    count += 1;
  }
  require_at_least("the number of finite points", count, 1);
  // The weights sum to 1, so one of them is not free.
  const double parameters = 1.0 * mixture.size() * parameter_count(mixture.dim(), covariance) - 1;
  return 2 * (parameters * parameter_penalty(criterion, count, mixture.dim()) - log_likelihood);
}

}  // namespace detail

/// 2 for each parameter. `covariance` is the shape that the mixture was fitted with.
template <class Scalar, int Dim, class Points>
double aic(const Mixture<Scalar, Dim>& mixture, const Points& points,
           Covariance covariance = Covariance::full) {
  return detail::score(mixture, points, Criterion::aic, covariance);
}

/// ln N for each parameter.
template <class Scalar, int Dim, class Points>
double bic(const Mixture<Scalar, Dim>& mixture, const Points& points,
           Covariance covariance = Covariance::full) {
  return detail::score(mixture, points, Criterion::bic, covariance);
}

/// ln(N D) for each parameter.
template <class Scalar, int Dim, class Points>
double mdl(const Mixture<Scalar, Dim>& mixture, const Points& points,
           Covariance covariance = Covariance::full) {
  return detail::score(mixture, points, Criterion::mdl, covariance);
}

}  // namespace fastgmm
