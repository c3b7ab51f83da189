// The rounds of moves that the default search makes. GuardedSearch decides when each runs.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/em/search_state.hpp"
#include "fastgmm/detail/moves/perturb.hpp"
#include "fastgmm/detail/moves/remove.hpp"
#include "fastgmm/detail/moves/runner.hpp"
#include "fastgmm/detail/moves/split.hpp"

namespace fastgmm::detail {

/// Each `try_` and `force_` member returns whether it changed the mixture.
template <class Scalar, int Dim>
class MoveRounds {
 public:
  using State = SearchState<Scalar, Dim>;

  /// Makes the splits that gain, up to a size of `most`. `tabu_scale` goes to `is_tabu`.
  bool try_splits(State& state, int most, double tabu_scale) {
    if (state.population.size() >= most) return false;
    Split<Scalar, Dim> split(state.options.split, state.options.age_threshold, tabu_scale);
    const bool changed = run({&split}, {1, most}, state);
    if (split.was_tried()) reset_ages(state.population);
    return changed;
  }

  /// Looks in every component for a small group that has just appeared.
  bool try_births(State& state) {
    Birth<Scalar, Dim> birth;
    return state.room() > 0 && run({&birth}, {1, state.options.max_components}, state);
  }

  /// Tries the cheapest way to lose a component first, and the costliest only if `refits`. Over
  /// `max_components`, it merges even at a loss.
  bool try_removals(State& state, bool refits, double tabu_scale) {
    const int size = state.population.size();
    if (size <= state.options.min_components) return false;
    const ComplexityPenalty<Dim>& penalty = state.objective.penalty();
    const double recovered = tuning::removal::most_recovered * penalty.usual();
    const int excess = -state.room();
    const double most_loss =
        excess > 0 ? std::numeric_limits<double>::max() : (refits ? recovered : penalty.usual());
    candidates_.find(state.population.gaussians, most_loss, state.objective.em().executor.workers);
    const int forced =
        std::min(excess, std::max(excess / 2, 1 + size / tuning::merge::forced_fraction));

    Merge<Scalar, Dim> merge(candidates_, forced, -recovered, failed_pairs_);
    RemoveRedundant<Scalar, Dim> remove(candidates_, penalty);
    DeleteAndRefit<Scalar, Dim> refit(candidates_, failed_pairs_, tabu_scale);
    const SizeBounds bounds{state.options.min_components, state.options.max_components};
    return refits ? run({&merge, &remove, &refit}, bounds, state)
                  : run({&merge, &remove}, bounds, state);
  }

  /// Splits the listed components, whatever that gains, and also past `max_components`.
  bool force_splits(State& state, const Ranking& components) {
    if (components.empty()) return false;
    ForcedSplit<Scalar, Dim> split(state.options.split, components);
    reset_ages(state.population);
    return run({&split}, {}, state);
  }

  /// Splits the components that lose the least by it, to approach `min_components`.
  bool force_growth(State& state) {
    choose_near_misses(state.population, state.options.min_components - state.population.size(),
                       Proposal<Dim>::no_gain,
                       tuning::escape::forced_handicap * state.objective.penalty().usual(),
                       chosen_);
    return force_splits(state, chosen_);
  }

  /// Brings the size within the options' bounds without any EM, whatever a search left.
  void enforce_size(State& state) {
    while (state.room() < 0) try_removals(state, false, 1);
    Population<Dim>& population = state.population;
    while (population.size() < state.options.min_components) {
      const int k = heaviest(population.gaussians);
      PrincipalAxes<Dim> axes(population.gaussians[k].covariance,
                              state.objective.floor().extent.data());
      split_along(population.gaussians[k], axes.next(PrincipalAxes<Dim>::exact), even_split,
                  children_);
      state.count_changes(population.replace(&k, 1, children_));
    }
  }

  /// Sizes the buffers for an update, whose moves involve at most two components.
  void reserve(const Capacity& capacity) {
    const int pairs = MergeCandidates<Dim>::partner_count * capacity.components;
    runner_.reserve(capacity, pairs, 2);
    candidates_.reserve(capacity.components);
    failed_pairs_.reserve(pairs);
    chosen_.reserve(capacity.components);
    children_.reserve(2);
  }

 private:
  bool run(typename MoveRunner<Scalar, Dim>::MoveList moves, const SizeBounds& bounds,
           State& state) {
    return state.count_changes(runner_.run(moves, bounds, state.objective, state.population));
  }

  /// After a round of splits, every component waits for EM to settle before it is tried again.
  static void reset_ages(Population<Dim>& population) {
    for (ComponentState& component : population.states) component.age = 0;
  }

  static int heaviest(const Gaussians<Dim>& gaussians) {
    const auto lighter = [](const auto& a, const auto& b) { return a.weight < b.weight; };
    return static_cast<int>(std::max_element(gaussians.begin(), gaussians.end(), lighter) -
                            gaussians.begin());
  }

  MoveRunner<Scalar, Dim> runner_;
  MergeCandidates<Dim> candidates_;
  Buffer<ComponentPair> failed_pairs_;
  Ranking chosen_;
  Gaussians<Dim> children_;
};

}  // namespace fastgmm::detail
