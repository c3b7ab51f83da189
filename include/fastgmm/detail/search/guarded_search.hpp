// The default search. It is "guarded" because a move is kept only if it improves the penalized
// likelihood: it runs EM, makes the moves that gain, enlarges the sample, and stops where none
// does.
#pragma once

#include <algorithm>

#include "fastgmm/detail/search/escape.hpp"
#include "fastgmm/detail/search/move_rounds.hpp"

namespace fastgmm::detail {

/// How far the search goes on one sample once no split gains.
enum class Effort {
  /// It stops there. This is for the small samples at the start of a fit.
  grow,
  /// It also merges and removes components. This is for updates, and for fits under `min_gain`.
  prune,
  /// Below `max_components`, it also refits after removals, and perturbs to escape local optima.
  escape,
};

template <class Scalar, int Dim>
class GuardedSearch {
 public:
  using State = SearchState<Scalar, Dim>;

  /// Searches on one sample, until no move gains. `tabu_scale` goes to `Population::is_tabu`.
  void run(State& state, Effort effort, double tabu_scale = 1) {
    escape_.begin();
    // A plateau is a place where EM has settled and no split gains.
    int plateaus = 0;
    while (state.em_step()) {
      for (ComponentState& component : state.population.states) ++component.age;
      if (moves_.try_splits(state, size_limit(state.options, plateaus), tabu_scale)) continue;
      if (!has_settled(state, effort)) continue;
      if (effort == Effort::grow || is_cycling(state, effort, ++plateaus)) break;
      if (!leave_plateau(state, effort, plateaus, tabu_scale)) break;
    }
    escape_.end(state);
  }

  /// Grows on small samples of `input`, and searches fully once the sample suffices for the
  /// mixture. On the final sample, it searches again only if a split gains there, or nearly does.
  /// `stage` is that of the objective's present sample.
  void fit(State& state, const Input<Scalar>& input, SampleStage stage) {
    const SampleSchedule& schedule = state.objective.schedule();
    // Escapes find small gains, which a user who set `min_gain` does not want.
    const auto search_fully = [&] {
      run(state, state.objective.penalty().is_criterion() ? Effort::escape : Effort::prune);
    };
    bool has_searched = false;
    while (!has_searched) {
      if (stage.is_final || state.objective.sample().is_complete) return search_fully();
      run(state, Effort::grow);
      const Index sufficient =
          schedule.sufficient_size(state.population.size(), input.points.dim());
      has_searched = stage.size >= sufficient;
      if (has_searched) search_fully();
      stage = schedule.next(stage, sufficient, state.is_capped(), has_searched);
      resample(state, input, stage);
      if (state.is_interrupted()) return;
    }
    const int splits = state.report().splits;
    if (state.room() > 0) run(state, Effort::grow);
    if (state.report().splits > splits || has_near_miss(state)) search_fully();
  }

  MoveRounds<Scalar, Dim>& moves() { return moves_; }

 private:
  /// Tries the other moves, and then a perturbation. Returns whether it changed the mixture.
  bool leave_plateau(State& state, Effort effort, int plateaus, double tabu_scale) {
    if (state.population.size() < state.options.min_components) return moves_.force_growth(state);
    const auto force_splits = [&](const Ranking& chosen) {
      return moves_.force_splits(state, chosen);
    };
    const bool escapes = effort == Effort::escape && state.room() > 0;
    const bool is_early = plateaus <= tuning::escape::early_plateaus;
    return escape_.finish_perturbation(state, force_splits) ||
           (escapes && is_early && escape_.split_many_rows(state)) ||
           moves_.try_removals(state, escapes, tabu_scale) ||
           (escapes && escape_.perturb(state, force_splits));
  }

  /// Until the first plateau, splits may pass `max_components`.
  static int size_limit(const Options& options, int plateaus) {
    const int overshoot = options.max_components * tuning::search::overshoot_percent / 100;
    return options.max_components + (plateaus == 0 ? overshoot : 0);
  }

  /// Whether EM has done enough since the last move.
  bool has_settled(const State& state, Effort effort) const {
    namespace tuned = tuning::convergence;
    const Convergence& since_move = state.convergence();
    if (since_move.steps <= state.options.age_threshold) return false;
    const bool is_passing = escape_.is_half_done() || state.room() < 0;
    const double share = (effort == Effort::escape ? tuned::escape_tolerance : tuned::tolerance) *
                         std::max(1, state.population.size() / tuned::components_per_tolerance);
    return effort == Effort::grow ||
           since_move.steps >= (is_passing ? tuned::passing_steps : tuned::settling_steps) ||
           since_move.gain < state.tolerance(share);
  }

  /// Whether there have been so many plateaus that moves must be undoing each other.
  static bool is_cycling(const State& state, Effort effort, int plateaus) {
    const int size = state.population.size();
    const int most = effort == Effort::escape ? tuning::search::most_escape_plateaus + size
                                              : tuning::search::most_plateaus;
    return plateaus > most + std::max(state.options.min_components - size, 0) && state.room() >= 0;
  }

  /// Whether a failed split gained a good part of its penalty.
  static bool has_near_miss(const State& state) {
    const double least = -tuning::search::near_miss * state.objective.penalty().usual();
    const auto is_near = [least](const ComponentState& component) {
      return component.split_gain > least;
    };
    const Buffer<ComponentState>& components = state.population.states;
    return state.room() > 0 && std::any_of(components.begin(), components.end(), is_near);
  }

  /// A move that failed on the last sample may gain on a larger one.
  static void resample(State& state, const Input<Scalar>& input, const SampleStage& stage) {
    state.objective.resample(input, stage, state.population.gaussians);
    state.restart_convergence();
    state.population.clear_tabu();
  }

  MoveRounds<Scalar, Dim> moves_;
  LocalOptimumEscape<Scalar, Dim> escape_;
};

}  // namespace fastgmm::detail
