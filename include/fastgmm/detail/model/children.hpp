// The geometry of making two Gaussians of one.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "fastgmm/detail/model/gaussians.hpp"

namespace fastgmm::detail {

/// Makes two copies of the parent, each with half its weight.
template <int Dim>
void halve(const Gaussian<Dim>& parent, Gaussians<Dim>& children) {
  children.resize(2);
  for (auto& child : children) {
    child = parent;
    child.weight /= 2;
  }
}

template <int Dim>
int heaviest(const Gaussians<Dim>& gaussians) {
  const auto lighter = [](const auto& a, const auto& b) { return a.weight < b.weight; };
  return static_cast<int>(std::max_element(gaussians.begin(), gaussians.end(), lighter) -
                          gaussians.begin());
}

/// The first child inherits its parent's identity, so that should be the heaviest.
template <int Dim>
void put_heaviest_first(Gaussians<Dim>& children) {
  if (const int k = heaviest(children); k > 0) std::swap(children[0], children[k]);
}

struct ChildOnAxis {
  /// The child's share of its parent's weight.
  double weight;
  /// How far its mean moves along the axis, in the parent's standard deviations.
  double shift;
  /// Its share of the parent's variance along the axis.
  double variance;
};

using AxisSplit = std::array<ChildOnAxis, 2>;

// Each of these keeps the parent's mean and covariance.
inline constexpr AxisSplit even_split{{{0.5, 0.8, 0.36}, {0.5, -0.8, 0.36}}};
/// The uneven ones take one end off a row of three groups, whose middle an even split would cut.
inline constexpr AxisSplit low_end_split{{{0.75, 0.4, 0.64}, {0.25, -1.2, 0.16}}};
inline constexpr AxisSplit high_end_split{{{0.75, -0.4, 0.64}, {0.25, 1.2, 0.16}}};

/// Turns a copy of the parent into this child. `axis` must be one standard deviation long:
/// axisᵀ Σ⁻¹ axis = 1.
template <int Dim>
void place_on_axis(const Vector<double, Dim>& axis, const ChildOnAxis& place,
                   Gaussian<Dim>& child) {
  child.weight *= place.weight;
  for (Index i = 0; i < axis.size(); ++i) {
    child.mean(i) += place.shift * axis(i);
    const double narrowing = (1 - place.variance) * axis(i);
    variance_on(child.covariance, i) -= narrowing * axis(i);
    for (Index j = 0; j < stored_before(child.covariance, i); ++j) {
      child.covariance(i, j) = child.covariance(j, i) -= narrowing * axis(j);
    }
  }
}

/// `places` is a list of ChildOnAxis.
template <int Dim, class Places>
void split_along(const Gaussian<Dim>& parent, const Vector<double, Dim>& axis, const Places& places,
                 Gaussians<Dim>& children) {
  Gaussian<Dim>* child = children.resize(static_cast<Index>(places.size()));
  for (const ChildOnAxis& place : places) place_on_axis(axis, place, *child++ = parent);
}

/// The second child lies at `place`, with `share` of the weight and `variance` times the
/// covariance. The first is like the parent.
template <int Dim>
void split_off(const Gaussian<Dim>& parent, const Vector<double, Dim>& place, double share,
               double variance, Gaussians<Dim>& children) {
  halve(parent, children);
  children[0].weight = parent.weight * (1 - share);
  children[1].weight = parent.weight * share;
  children[1].mean = place;
  children[1].covariance *= variance;
}

/// A wide and a narrow child on the parent's mean, which together keep its moments.
template <int Dim>
void split_concentric(const Gaussian<Dim>& parent, double narrow_variance,
                      Gaussians<Dim>& children) {
  split_off(parent, parent.mean, 0.5, narrow_variance, children);
  children[0].covariance *= 2 - narrow_variance;
}

}  // namespace fastgmm::detail
