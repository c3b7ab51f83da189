// The papers' two ways to split a component. paper_search.hpp names the papers.
#pragma once

#include <cmath>

#include "fastgmm/detail/model/children.hpp"
#include "fastgmm/detail/model/principal_axes.hpp"
#include "fastgmm/learn/options.hpp"

namespace fastgmm::detail {

/// Segmentation paper, equations 4 to 6: the means move half a standard deviation on every axis,
/// and each child keeps half the variances, no correlation, and half the weight.
template <int Dim>
void split_on_every_axis(const Gaussian<Dim>& parent, Gaussians<Dim>& children) {
  halve(parent, children);
  double side = 0.5;
  for (auto& child : children) {
    child.covariance.setZero();
    for (Index i = 0; i < parent.mean.size(); ++i) {
      child.mean(i) += side * std::sqrt(parent.covariance(i, i));
      child.covariance(i, i) = parent.covariance(i, i) / 2;
    }
    side = -side;
  }
}

/// Greedy paper, equations 12 to 14: the means move half a standard deviation along the principal
/// axis, and each child keeps a quarter of the variance on it, and half the weight.
template <int Dim>
void split_on_principal_axis(const Gaussian<Dim>& parent, Gaussians<Dim>& children) {
  constexpr AxisSplit printed{{{0.5, 0.5, 0.25}, {0.5, -0.5, 0.25}}};
  PrincipalAxes<Dim> axes(parent.covariance, nullptr);
  split_along(parent, axes.next(PrincipalAxes<Dim>::exact), printed, children);
}

/// `rule` must be one of the papers'.
template <int Dim>
void split_as_printed(SplitRule rule, const Gaussian<Dim>& parent, Gaussians<Dim>& children) {
  if (rule == SplitRule::every_axis) {
    split_on_every_axis(parent, children);
  } else {
    split_on_principal_axis(parent, children);
  }
}

}  // namespace fastgmm::detail
