// Perturbations are changes that lose at first, made in the hope that what follows gains more.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/em/population.hpp"
#include "fastgmm/detail/model/children.hpp"
#include "fastgmm/detail/model/principal_axes.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

/// Lists the `count` components whose failed splits gained the most, of those above `least_gain`.
template <int Dim>
void choose_near_misses(const Population<Dim>& population, int count, double least_gain,
                        Ranking& chosen) {
  chosen.clear();
  for (int k = 0; k < population.size(); ++k) {
    const double gain = population.states[k].split_gain;
    if (gain > least_gain) chosen.push_back({-gain, k});
  }
  sort(chosen);
  chosen.resize(std::min(count, chosen.count()));
}

/// The length of the longest axis over that of the second, rounded down, and that longest axis.
/// `units` has a length for each axis.
template <int Dim>
int elongation(const Gaussian<Dim>& gaussian, const double* units, Vector<double, Dim>& longest) {
  PrincipalAxes<Dim> axes(gaussian.covariance, units);
  longest = axes.next(PrincipalAxes<Dim>::rough);
  const double length = axes.length();
  axes.next(PrincipalAxes<Dim>::rough);
  // A line or a plane may have no width at all.
  constexpr double most = 12;
  return static_cast<int>(axes.length() * most > length ? length / axes.length() : most);
}

/// Long components may lie along the rows of a grid of groups, and overlap so that no single move
/// gains. This cuts them all into round parts at once, unless there would be more than `most`.
template <int Dim>
Changes cut_into_round_parts(Population<Dim>& population, const double* units, int most) {
  const int size = population.size();
  Vector<double, Dim> axis;
  int total = 0;
  for (const Gaussian<Dim>& gaussian : population.gaussians) {
    total += std::max(elongation(gaussian, units, axis), 1);
  }
  Changes changes;
  Buffer<ChildOnAxis> parts;
  Gaussians<Dim> children;
  for (int k = 0; k < size && total <= most && axis.size() > 1; ++k) {
    const double count = elongation(population.gaussians[k], units, axis);
    if (count < 2) continue;
    // These are equal parts of a uniform distribution.
    parts.clear();
    for (int i = 0; i < count; ++i) {
      parts.push_back(
          {1 / count, std::sqrt(3.0) * (2 * i + 1 - count) / count, 1 / (count * count)});
    }
    split_along(population.gaussians[k], axis, parts, children);
    changes += population.replace(&k, 1, children);
  }
  return changes;
}

}  // namespace fastgmm::detail
