// The geometry of making two Gaussians of one.
#pragma once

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

/// The first child inherits its parent's identity, so that should be the heavier.
template <int Dim>
void put_heavier_first(Gaussians<Dim>& children) {
  if (children[0].weight < children[1].weight) std::swap(children[0], children[1]);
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
/// These are the two halves of a uniform distribution.
inline constexpr AxisSplit uniform_split{{{0.5, 0.866, 0.25}, {0.5, -0.866, 0.25}}};

/// `axis` must be one standard deviation long: axisᵀ Σ⁻¹ axis = 1.
template <int Dim>
void split_along(const Gaussian<Dim>& parent, const Vector<double, Dim>& axis,
                 const AxisSplit& split, Gaussians<Dim>& children) {
  halve(parent, children);
  auto child = children.begin();
  for (const auto& [weight, shift, variance] : split) {
    child->weight = parent.weight * weight;
    for (Index i = 0; i < axis.size(); ++i) {
      child->mean(i) += shift * axis(i);
      for (Index j = 0; j < axis.size(); ++j) {
        child->covariance(j, i) -= (1 - variance) * (axis(i) * axis(j));
      }
    }
    ++child;
  }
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
