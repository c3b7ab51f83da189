// Ways to make two Gaussians of one.
#pragma once

#include <array>
#include <cmath>

#include "fastgmm/detail/model/gaussians.hpp"

namespace fastgmm::detail {

template <int Dim>
void halve(const Gaussian<Dim>& parent, Gaussians<Dim>& children) {
  children.resize(2);
  for (auto& child : children) {
    child = parent;
    child.weight /= 2;
  }
}

/// The segmentation paper's children.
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

/// A child's shares of its parent's weight and of its variance along an axis, and how far it moves,
/// in standard deviations.
struct ChildOnAxis {
  double weight;
  double shift;
  double variance;
};

using AxisSplit = std::array<ChildOnAxis, 2>;

/// The greedy paper's children.
inline constexpr AxisSplit half_way_split{{{0.5, 0.5, 0.25}, {0.5, -0.5, 0.25}}};
/// These keep the parent's moments. The uneven ones peel an end off a row of three groups, where
/// an even split would cut the middle one.
inline constexpr AxisSplit even_split{{{0.5, 0.8, 0.36}, {0.5, -0.8, 0.36}}};
inline constexpr AxisSplit low_end_split{{{0.75, 0.4, 0.64}, {0.25, -1.2, 0.16}}};
inline constexpr AxisSplit high_end_split{{{0.75, -0.4, 0.64}, {0.25, 1.2, 0.16}}};

/// The halves of an even row.
inline constexpr AxisSplit flat_split{{{0.5, 0.866, 0.25}, {0.5, -0.866, 0.25}}};

/// `axis` is one standard deviation long: axisᵀ Σ⁻¹ axis = 1.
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

/// A narrow child at `place`, with a share of the weight, inside a child like the parent.
template <int Dim>
void split_off(const Gaussian<Dim>& parent, const Vector<double, Dim>& place, double share,
               double variance, Gaussians<Dim>& children) {
  halve(parent, children);
  children[0].weight = parent.weight * (1 - share);
  children[1].weight = parent.weight * share;
  children[1].mean = place;
  children[1].covariance *= variance;
}

/// A narrow and a wide child on the parent's mean, which keep its moments.
template <int Dim>
void split_core_and_halo(const Gaussian<Dim>& parent, Gaussians<Dim>& children) {
  constexpr double core_variance = 0.4;
  split_off(parent, parent.mean, 0.5, core_variance, children);
  children[0].covariance *= 2 - core_variance;
}

}  // namespace fastgmm::detail
