// The information criteria AIC, BIC and MDL of a mixture on given points, on scikit-learn's scale.
#pragma once

#include <optional>

#include "fastgmm/detail/model/information_criterion.hpp"
#include "fastgmm/model/criteria.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Computes Akaike's information criterion, -2 ln L + 2 P, for P free parameters.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
/// @param mixture The mixture to score.
/// @param points Points of the mixture's dimension, one a column. Those not finite do not count.
/// @param covariance The structure whose parameters are counted. By default, their number
/// is `mixture.parameter_count()`.
/// @return The score. Lower is better.
/// @throws std::invalid_argument If the mixture is empty, the points have another dimension, or no
/// point is finite.
template <class Scalar, int Dim, class Points>
double aic(const Mixture<Scalar, Dim>& mixture, const Points& points,
           std::optional<Covariance> covariance = std::nullopt) {
  return detail::information_criterion(mixture, detail::as_source<Scalar>(points), Criterion::aic,
                                       covariance);
}

/// Computes the Bayesian information criterion, -2 ln L + P ln N, for P free parameters and N
/// finite points.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
/// @param mixture The mixture to score.
/// @param points Points of the mixture's dimension, one a column. Those not finite do not count.
/// @param covariance The structure whose parameters are counted. By default, their number
/// is `mixture.parameter_count()`.
/// @return The score. Lower is better.
/// @throws std::invalid_argument If the mixture is empty, the points have another dimension, or no
/// point is finite.
template <class Scalar, int Dim, class Points>
double bic(const Mixture<Scalar, Dim>& mixture, const Points& points,
           std::optional<Covariance> covariance = std::nullopt) {
  return detail::information_criterion(mixture, detail::as_source<Scalar>(points), Criterion::bic,
                                       covariance);
}

/// Computes the minimum description length, -2 ln L + P ln(N D), for P free parameters and N finite
/// points of D axes.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
/// @param mixture The mixture to score.
/// @param points Points of the mixture's dimension, one a column. Those not finite do not count.
/// @param covariance The structure whose parameters are counted. By default, their number
/// is `mixture.parameter_count()`.
/// @return The score. Lower is better.
/// @throws std::invalid_argument If the mixture is empty, the points have another dimension, or no
/// point is finite.
template <class Scalar, int Dim, class Points>
double mdl(const Mixture<Scalar, Dim>& mixture, const Points& points,
           std::optional<Covariance> covariance = std::nullopt) {
  return detail::information_criterion(mixture, detail::as_source<Scalar>(points), Criterion::mdl,
                                       covariance);
}

}  // namespace fastgmm
