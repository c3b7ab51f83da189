// Plain EM at a fixed size.
#pragma once

#include "fastgmm/detail/em/plain_em.hpp"
#include "fastgmm/learn/options.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Runs EM on a copy of all the points, and keeps the number of components. One that no point
/// reaches stays, with a weight of 0.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Points Any of the forms of points that FastGMM lists.
/// @param mixture The start, which is replaced by the result. It is unchanged if the call throws.
/// @param points N points of Dim axes. In a matrix, each is a column. A point with a
/// value that is not finite is skipped.
/// @param options When to stop, and how to regularize.
/// @return The iterations, why they ended, and the result's log-likelihood in nats per point.
/// @throws std::invalid_argument If the mixture is empty, the dimensions differ, no point is
/// usable, or an option is out of range.
template <class Scalar, int Dim, class Points>
Report refine(Mixture<Scalar, Dim>& mixture, const Points& points, const EmOptions& options = {}) {
  return detail::with_input<Scalar>(
      points, [&](const auto& input) { return detail::refine(mixture, input, options); });
}

/// Runs EM on a copy of all the weighted points, as `refine` without weights does.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Points Any of the forms of points that FastGMM lists.
/// @tparam Weights An Eigen vector or a std::vector of numbers.
/// @param mixture The start, which is replaced by the result. It is unchanged if the call throws.
/// @param points N points of Dim axes. In a matrix, each is a column.
/// @param weights N non-negative numbers.
/// @param options When to stop, and how to regularize.
/// @return The iterations, why they ended, and the result's log-likelihood in nats per point.
/// @throws std::invalid_argument As without weights, and if a weight is negative or not finite, all
/// are zero, or their number is not N.
template <class Scalar, int Dim, class Points, class Weights>
Report refine(Mixture<Scalar, Dim>& mixture, const Points& points, const Weights& weights,
              const EmOptions& options = {}) {
  return detail::with_input<Scalar>(
      points, weights, [&](const auto& input) { return detail::refine(mixture, input, options); });
}

}  // namespace fastgmm
