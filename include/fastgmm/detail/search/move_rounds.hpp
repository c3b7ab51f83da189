// The rounds of moves that the default search makes. GuardedSearch decides when each runs.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/em/search_state.hpp"
#include "fastgmm/detail/moves/perturb.hpp"
#include "fastgmm/detail/moves/pursuit.hpp"
#include "fastgmm/detail/moves/remove.hpp"
#include "fastgmm/detail/moves/runner.hpp"
#include "fastgmm/detail/moves/split.hpp"

namespace fastgmm::detail {

/// Each `try_` and `force_` member returns whether it changed the mixture. Each `tabu_scale` goes
/// to `Population::is_tabu`.
template <class Scalar, int Dim>
class MoveRounds {
 public:
  using State = SearchState<Scalar, Dim>;

  /// Makes the splits that gain, up to a size of `most`.
  bool try_splits(State& state, int most, double tabu_scale) {
    if (state.population.size() >= most) return false;
    Split<Scalar, Dim> split(state.options.split, state.options.age_threshold, tabu_scale);
    const bool changed = run(split, {1, most}, state);
    if (split.was_tried()) reset_ages(state.population);
    return changed;
  }

  bool try_pursuit(State& state, double tabu_scale) {
    Pursuit<Scalar, Dim> pursuit(state.options.max_components, tabu_scale);
    return state.room() > 0 && run(pursuit, {1, state.options.max_components}, state);
  }

  /// Looks in every component for a small group that has just appeared.
  bool try_births(State& state) {
    Birth<Scalar, Dim> birth;
    return state.room() > 0 && run(birth, {1, state.options.max_components}, state);
  }

  /// Tries merges, and if none gains, removals, with EM on the neighbors if it `refits`. Over
  /// `max_components`, it merges even at a loss.
  bool try_removals(State& state, bool refits) {
    const int size = state.population.size();
    if (size <= state.options.min_components) return false;
    const double usual = state.objective.penalty().usual();
    const int excess = -state.room();
    const auto& partition = runner_.begin_round(state.objective, state.population);
    candidates_.find(state.population.gaussians, partition,
                     excess > 0 ? std::numeric_limits<double>::max() : usual);
    Merge<Scalar, Dim> merge(candidates_, excess);
    const SizeBounds bounds{state.options.min_components, state.options.max_components};
    if (run(merge, bounds, state, true)) return true;
    find_dispensable(state.population, partition, usual, refits, chosen_);
    Removal<Scalar, Dim> removal(candidates_, chosen_, refits);
    return run(removal, bounds, state, true);
  }

  /// Splits up to half of the components, from those whose failed splits gained more than chance.
  bool force_near_misses(State& state) {
    const ComplexityPenalty<Dim>& penalty = state.objective.penalty();
    choose_near_misses(state.population, (state.population.size() + 1) / 2,
                       penalty.by_chance() - penalty.usual(), chosen_);
    return force_splits(state);
  }

  bool force_round_parts(State& state, int most) {
    return state.count_changes(
        cut_into_round_parts(state.population, state.objective.floor().extent.data(), most));
  }

  /// Splits the components that lose the least by it, to approach `min_components`. One that holds
  /// a single place gains no likelihood, and waits until no other is left.
  bool force_growth(State& state) {
    const int lacking = state.options.min_components - state.population.size();
    const double no_likelihood =
        -(1 - tuning::convergence::tolerance) * state.objective.penalty().usual();
    choose_near_misses(state.population, lacking, no_likelihood, chosen_);
    if (chosen_.empty()) {
      choose_near_misses(state.population, lacking, Proposal<Dim>::no_gain, chosen_);
    }
    return force_splits(state);
  }

  /// Brings the size within the options' bounds without any EM, whatever a search left.
  void enforce_size(State& state) {
    while (state.room() < 0) try_removals(state, false);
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

  /// Sizes the buffers for an update of colors.
  void reserve(const Capacity& capacity) {
    const int pairs = MergeCandidates<Dim>::partner_count * capacity.components;
    runner_.reserve(capacity, pairs, Proposal<Dim>::most_replaced);
    candidates_.reserve(capacity);
    chosen_.reserve(capacity.components);
    children_.reserve(2);
  }

 private:
  bool run(Move<Scalar, Dim>& move, const SizeBounds& bounds, State& state,
           bool is_partitioned = false) {
    return state.count_changes(
        runner_.run(move, bounds, state.objective, state.population, is_partitioned));
  }

  /// Splits the chosen components, whatever that gains, and also past `max_components`.
  bool force_splits(State& state) {
    if (chosen_.empty()) return false;
    ForcedSplit<Scalar, Dim> split(state.options.split, chosen_);
    reset_ages(state.population);
    return run(split, {}, state);
  }

  /// After a round of splits, every component waits for EM to settle before it is tried again.
  static void reset_ages(Population<Dim>& population) {
    for (ComponentState& component : population.states) component.age = 0;
  }

  MoveRunner<Scalar, Dim> runner_;
  MergeCandidates<Dim> candidates_;
  Ranking chosen_;
  Gaussians<Dim> children_;
};

}  // namespace fastgmm::detail
