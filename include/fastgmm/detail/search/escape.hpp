// Escapes from local optima by iterated local search: perturb the best mixture so far, let the
// search settle again, and keep the result if its score is higher.
#pragma once

#include <utility>

#include "fastgmm/detail/em/search_state.hpp"
#include "fastgmm/detail/moves/multiway_split.hpp"
#include "fastgmm/detail/moves/perturb.hpp"

namespace fastgmm::detail {

/// `force_splits(ranking)` is the caller's: it splits the listed components whatever that gains,
/// and returns whether there were any.
template <class Scalar, int Dim>
class LocalOptimumEscape {
 public:
  using State = SearchState<Scalar, Dim>;

  void begin() {
    best_.clear();
    last_ = Perturbation::forced_splits;
    failures_ = 0;
    is_half_done_ = false;
    multiway_has_failed_ = false;
  }

  /// Some structure shows only two splits deep, so splits are forced in two rounds. This is true
  /// between them.
  bool is_half_done() const { return is_half_done_; }

  /// Makes the second round of forced splits, if one is due. Returns whether it changed anything.
  template <class ForceSplits>
  bool finish_perturbation(State& state, const ForceSplits& force_splits) {
    if (!std::exchange(is_half_done_, false)) return false;
    choose_suspects(state);
    return force_splits(chosen_);
  }

  /// Makes a multiway split if many components look like rows of groups. Returns whether it did.
  bool split_many_rows(State& state) {
    best_.offer(state.population, state.score());
    return split_multiway(state, tuning::escape::early_targets);
  }

  /// Call this where no move gains. It judges the last perturbation, goes back to the best mixture,
  /// and makes the next one. Returns false if none is left to try.
  template <class ForceSplits>
  bool perturb(State& state, const ForceSplits& force_splits) {
    judge(state);
    const int weak = choose_removal(best_.population);
    const bool removes = weak >= 0 && best_.population.size() > state.options.min_components;
    if (removes) best_.population.states[weak].was_removed = true;
    restore_best(state);

    last_ = Perturbation::removal;
    if (removes) return state.count_changes(remove_component(state.population, weak));

    last_ = Perturbation::multiway_split;
    if (!multiway_has_failed_ && split_multiway(state, 1)) return true;

    last_ = Perturbation::forced_splits;
    if (failures_ == tuning::escape::most_failures) return false;
    choose_suspects(state);
    add_largest(state.population, state.population.size() / tuning::escape::largest_fraction,
                chosen_);
    for (const Ranked& chosen : chosen_) best_.population.states[chosen.index].was_forced = true;
    is_half_done_ = true;
    return force_splits(chosen_);
  }

  /// Goes back to the best mixture, unless the present one is better and within the cap.
  void end(State& state) {
    if (!best_.empty() && (state.room() < 0 || best_.score > state.score())) restore_best(state);
  }

 private:
  enum class Perturbation { removal, multiway_split, forced_splits };

  void judge(const State& state) {
    const double score = state.score();
    if (score > best_.score + tuning::escape::improvement * state.objective.penalty().usual()) {
      failures_ = 0;
    } else if (last_ == Perturbation::forced_splits) {
      ++failures_;
    } else if (last_ == Perturbation::multiway_split) {
      multiway_has_failed_ = true;
    }
    best_.offer(state.population, score);
  }

  void restore_best(State& state) const {
    best_.restore(state.population);
    state.restart_convergence();
  }

  /// The penalized gain above which a failed split still hints at structure.
  static double suspicious_gain(const Objective<Scalar, Dim>& objective) {
    const ComplexityPenalty<Dim>& penalty = objective.penalty();
    return tuning::escape::suspicious_nats * penalty.parameters() / objective.sample().count -
           penalty.usual();
  }

  /// Chooses up to half of the components.
  void choose_suspects(const State& state) {
    choose_near_misses(
        state.population, (state.population.size() + 1) / 2, suspicious_gain(state.objective),
        tuning::escape::forced_handicap * state.objective.penalty().usual(), chosen_);
  }

  bool split_multiway(State& state, int fewest) {
    const double* units = state.objective.floor().extent.data();
    return multiway_.select(state.population, units, suspicious_gain(state.objective)) >= fewest &&
           state.count_changes(
               multiway_.apply(state.population, units, state.options.max_components));
  }

  BestPopulation<Dim> best_;
  MultiwaySplit<Dim> multiway_;
  Ranking chosen_;
  Perturbation last_ = Perturbation::forced_splits;
  /// The rounds of forced splits that have failed in a row.
  int failures_ = 0;
  bool is_half_done_ = false;
  bool multiway_has_failed_ = false;
};

}  // namespace fastgmm::detail
