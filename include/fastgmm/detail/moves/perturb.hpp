// Perturbations are changes that lose at first, made in the hope that what follows gains more.
// These functions choose them, and search/escape.hpp judges them by the whole mixture's score.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/em/population.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

/// Lists the `count` components whose failed splits gained the most, of those above `least_gain`.
/// One that was forced before falls behind by `handicap`.
template <int Dim>
void choose_near_misses(const Population<Dim>& population, int count, double least_gain,
                        double handicap, Ranking& chosen) {
  chosen.clear();
  for (int k = 0; k < population.size(); ++k) {
    const ComponentState& state = population.states[k];
    if (state.split_gain <= least_gain) continue;
    chosen.push_back({(state.was_forced ? handicap : 0) - state.split_gain, k});
  }
  sort(chosen);
  chosen.resize(std::min(count, chosen.count()));
}

/// Adds the `count` components with the largest weight × volume, of those that are not listed yet
/// and were never forced.
template <int Dim>
void add_largest(const Population<Dim>& population, int count, Ranking& chosen) {
  const Index listed = chosen.size();
  for (int k = 0; k < population.size(); ++k) {
    const ComponentState& state = population.states[k];
    const auto is_k = [k](const Ranked& other) { return other.index == k; };
    if (state.was_forced || std::any_of(chosen.begin(), chosen.begin() + listed, is_k)) continue;
    chosen.push_back({-std::log(population.gaussians[k].weight) - state.log_det / 2, k});
  }
  std::sort(chosen.begin() + listed, chosen.end());
  chosen.resize(std::min(listed + count, chosen.size()));
}

/// The first component that is nearly redundant and has not been tried without, or -1. A broad,
/// light one can go only if all those under it widen together.
template <int Dim>
int choose_removal(const Population<Dim>& population) {
  for (int k = 0; k < population.size(); ++k) {
    if (population.states[k].is_nearly_redundant && !population.states[k].was_removed) return k;
  }
  return -1;
}

/// Deletes component k, and shares its weight among the others.
template <int Dim>
Changes remove_component(Population<Dim>& population, int k) {
  const double rest = 1 - population.gaussians[k].weight;
  for (auto& gaussian : population.gaussians) gaussian.weight /= rest;
  const Changes changes = population.replace(&k, 1, {});
  population.remove_dead();
  return changes;
}

}  // namespace fastgmm::detail
