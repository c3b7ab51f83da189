// The marginal density of some of a mixture's axes.
#pragma once

#include <cstddef>
#include <vector>

#include "fastgmm/detail/model/axis_selection.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Integrates out all but some axes, which are listed in braces: `marginal(mixture, {2, 0})`.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Kept The length of the list.
/// @param mixture The joint density.
/// @param axes The axes to keep, counted from 0, in the order that the result will have them.
/// @return A mixture of the fixed dimension `Kept`, with the same weights.
/// @throws std::invalid_argument If the mixture is empty, or an axis is out of range or repeated.
template <class Scalar, int Dim, std::size_t Kept>
Mixture<Scalar, int{Kept}> marginal(const Mixture<Scalar, Dim>& mixture, const int (&axes)[Kept]) {
  return detail::marginal<int{Kept}>(mixture, std::vector<int>(axes, axes + Kept));
}

/// Integrates out all but some axes, which are chosen at run time.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param mixture The joint density.
/// @param axes The axes to keep, counted from 0, in the order that the result will have them.
/// @return A mixture of dynamic dimension, with the same weights.
/// @throws std::invalid_argument If the mixture or the list is empty, or an axis is out of range or
/// repeated.
template <class Scalar, int Dim>
Mixture<Scalar, Eigen::Dynamic> marginal(const Mixture<Scalar, Dim>& mixture,
                                         const std::vector<int>& axes) {
  return detail::marginal<Eigen::Dynamic>(mixture, axes);
}

}  // namespace fastgmm
