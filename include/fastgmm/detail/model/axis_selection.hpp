// Restricts components and mixtures to a list of their axes.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// Throws unless the list holds at least one of the `dim` axes, and none twice.
inline void require_axes(const std::vector<int>& axes, int dim) {
  require_at_least("the number of axes", axes.size(), 1);
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    require_between("an axis", *axis, 0, dim - 1);
    if (std::find(axes.begin(), axis, *axis) != axis) {
      throw_invalid_argument("axis " + text(*axis) + " is named twice");
    }
  }
}

template <int Kept, class Scalar, int Dim>
Component<Scalar, Kept> select_axes(const Component<Scalar, Dim>& component,
                                    const std::vector<int>& axes) {
  const auto dim = static_cast<Index>(axes.size());
  const int* from = axes.data();
  Component<Scalar, Kept> selected;
  selected.weight = component.weight;
  selected.mean.resize(dim);
  selected.covariance.resize(dim, dim);
  for (Index i = 0; i < selected.mean.size(); ++i) {
    selected.mean(i) = component.mean(from[i]);
    for (Index j = 0; j < selected.mean.size(); ++j) {
      selected.covariance(i, j) = component.covariance(from[i], from[j]);
    }
  }
  return selected;
}

template <int Kept, class Scalar, int Dim>
Mixture<Scalar, Kept> marginal(const Mixture<Scalar, Dim>& mixture, const std::vector<int>& axes) {
  require_axes(axes, detail::packed(mixture).dim);
  typename Mixture<Scalar, Kept>::Components components;
  for (const auto& component : mixture) components.push_back(select_axes<Kept>(component, axes));
  return Mixture<Scalar, Kept>(std::move(components));
}

}  // namespace fastgmm::detail
