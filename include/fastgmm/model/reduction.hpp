// Joins two mixtures, and reduces one to fewer components.
#pragma once

#include <utility>

#include "fastgmm/detail/model/greedy_reduction.hpp"
#include "fastgmm/detail/model/rounding.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Forms the weighted sum (1 - share) a + share b of two mixtures.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param a A mixture.
/// @param b A mixture of the same dimension.
/// @param share The total weight of b's components, from 0 to 1. For models of two sets of points,
/// it is the fraction of all the points that b models.
/// @return A mixture with a's components, followed by b's.
/// @throws std::invalid_argument If a mixture is empty, their dimensions differ, `share` is out of
/// range, or the result would have more than `component_limit` components.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> joined(const Mixture<Scalar, Dim>& a, const Mixture<Scalar, Dim>& b,
                            double share = 0.5) {
  detail::require_equal("the second mixture's dimension", detail::packed(b).dim,
                        detail::packed(a).dim);
  detail::require_between("the second mixture's share", share, 0, 1);
  typename Mixture<Scalar, Dim>::Components components;
  const auto add = [&](const Mixture<Scalar, Dim>& part, double scale) {
    for (const auto& [weight, mean, covariance] : part) {
      components.push_back({static_cast<Scalar>(weight * scale), mean, covariance});
    }
  };
  add(a, 1 - share);
  add(b, share);
  return Mixture<Scalar, Dim>(std::move(components));
}

/// Reduces a mixture by repeatedly merging the pair of components that loses the least likelihood,
/// by Runnalls's bound. Its time grows with the square of the mixture's size.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param mixture The mixture to reduce.
/// @param size The most components to keep, at least 1.
/// @return A mixture with the same overall mean and covariance. It is a copy if `mixture` is small
/// enough already.
/// @throws std::invalid_argument If the mixture is empty, `size` is below 1, or components lie so
/// far apart that merging them overflows.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> reduced(const Mixture<Scalar, Dim>& mixture, int size) {
  detail::require_at_least("the reduced size", size, 1);
  if (detail::packed(mixture).size <= size) return mixture;
  detail::Gaussians<Dim> gaussians;
  detail::copy_gaussians(mixture, gaussians);
  detail::GreedyReduction<Dim> reduction(gaussians);
  while (gaussians.count() > size) reduction.merge_cheapest();
  return detail::rounded_mixture<Scalar>(std::move(gaussians));
}

}  // namespace fastgmm
