// The default search. It is "guarded" because a move is kept only if it improves the penalized
// likelihood: it runs EM, makes the moves that gain, enlarges the sample, and stops where none
// does.
#pragma once

#include <algorithm>

#include "fastgmm/detail/em/final_em.hpp"
#include "fastgmm/detail/search/move_rounds.hpp"

namespace fastgmm::detail {

/// What a climb tries at a plateau, which is where EM has settled and no split gains.
enum class Effort {
  /// Nothing. This is for the small samples at the start of a fit.
  grow,
  /// Pursuit, merges, and removals that need no EM. This is for updates, and under `min_gain`.
  prune,
  /// Also removals that refit the neighbors.
  refit,
  /// The same without pursuit, and with more patience. This is for after a perturbation.
  recover,
};

/// `first_shape` and `regularize` do nothing here. PointSearch gives them their meaning.
///
/// Colors do without the pursuit move, so that it costs them no time, also none to compile.
template <class Scalar, int Dim, bool Pursues = false>
class GuardedSearch {
 public:
  using State = SearchState<Scalar, Dim>;

  static Covariance first_shape(const Gaussians<Dim>& /*start*/, double /*count*/, int /*dim*/) {
    return Covariance::full;
  }

  /// Grows on ever larger samples of `input`, and searches fully on the first that suffices for the
  /// mixture. The final sample then has to show what is rare. `stage` is that of the present one.
  void fit(State& state, const Input<Scalar>& input, SampleStage stage) {
    const SampleSchedule& schedule = state.objective.schedule();
    const auto is_last = [&] {
      return stage.is_final || state.objective.sample().is_complete || state.is_interrupted();
    };
    const auto sufficient = [&] {
      return schedule.sufficient_size(state.population.size(),
                                      state.objective.penalty().parameters());
    };
    const auto enlarge = [&](bool has_searched) {
      stage = schedule.next(stage, sufficient(), state.is_capped(), has_searched);
      state.objective.resample(input, stage, state.population.gaussians);
      state.restart_convergence();
    };
    gave_up_ = false;
    while (!is_last()) {
      climb(state, Effort::grow);
      if (gave_up_ || stage.size >= sufficient()) break;
      enlarge(false);
    }
    // A histogram can count for far more than its bins, and EM is too slow to judge moves that
    // finely. So it too is searched as a smaller sample first.
    const auto modest = static_cast<double>(std::max(state.objective.sample().size, sufficient()));
    const bool is_heavy = state.objective.sample().count > 2 * modest;
    if (is_heavy) state.objective.limit_count(modest);
    search(state, gave_up_);
    // An escape may have found so many components that the sample no longer suffices.
    while (!is_last() && !is_heavy && has_escaped_ && stage.size < sufficient()) {
      enlarge(false);
      search(state);
    }
    if (is_heavy) {
      state.objective.limit_count();
      state.population.clear_tabu();
      final_em(state);
    }
    if (is_last() && !is_heavy) return;
    if (!is_last()) enlarge(true);
    if (gave_up_ || state.room() <= 0) {
      if (state.em_step() && moves_.try_births(state)) climb(state, Effort::prune);
      return;
    }
    const int splits = state.report().splits;
    if (!state.em_step()) return;
    // The gaps that pursuit finds were as plain on the last sample.
    for (int k = 0; k < state.population.size(); ++k) {
      state.population.make_tabu(k, TabuKind::pursuit);
    }
    const double before = state.score();
    climb(state, Effort::prune);
    // One more search is cheap on a histogram's few bins. On many points, it needs a visible gain.
    const Sample<Scalar>& sample = state.objective.sample();
    const bool has_few_bins = sample.count > 2 * static_cast<double>(sample.size);
    const bool may_pay = (has_few_bins && !gave_up_) || is_visible(state.score() - before);
    if (state.report().splits > splits && may_pay) search(state);
  }

  /// Searches fully on the present sample. If growth `gave_up`, it only tries to escape.
  void search(State& state, bool gave_up = false) {
    gave_up_ = gave_up;
    has_escaped_ = false;
    // The costlier steps find small gains, which a user who set `min_gain` does not want.
    const bool is_thorough = state.objective.penalty().is_criterion();
    if (!gave_up) climb(state, is_thorough ? Effort::refit : Effort::prune);
    if (is_thorough) escape(state);
  }

  void update(State& state) { climb(state, Effort::prune, tuning::online::tabu_scale); }

  static void regularize(State& /*state*/) {}

  MoveRounds<Scalar, Dim>& moves() { return moves_; }

 private:
  /// Runs EM and makes moves, until none gains or the gains are too slow.
  void climb(State& state, Effort effort, double tabu_scale = 1) {
    const bool pursues = Pursues && effort != Effort::recover;
    Patience patience(effort == Effort::recover ? tuning::convergence::recovery : 1);
    // Splits in two would blur a grid's rows. So pursuit comes first, for as long as it succeeds.
    bool pursues_first = pursues && state.population.size() == 1;
    for (int plateaus = 0; state.em_step();) {
      for (ComponentState& component : state.population.states) ++component.age;
      if (state.exhausts(patience)) {
        gave_up_ |= effort != Effort::recover;
        if (state.room() >= 0) return;
        moves_.try_removals(state, false);
        continue;
      }
      if (pursues_first) {
        if (state.convergence().steps <= state.options.age_threshold) continue;
        pursues_first = try_pursuit(state, tabu_scale);
        if (pursues_first) continue;
      }
      if (moves_.try_splits(state, size_limit(state.options, plateaus), tabu_scale)) continue;
      if (!has_settled(state, effort)) continue;
      if (effort == Effort::grow || is_cycling(state, ++plateaus)) return;
      if (!(pursues && try_pursuit(state, tabu_scale)) && !leave_plateau(state, effort)) return;
    }
  }

  bool try_pursuit([[maybe_unused]] State& state, [[maybe_unused]] double tabu_scale) {
    if constexpr (Pursues) return moves_.try_pursuit(state, tabu_scale);
    return false;
  }

  bool leave_plateau(State& state, Effort effort) {
    if (state.population.size() < state.options.min_components) return moves_.force_growth(state);
    return moves_.try_removals(state, effort != Effort::prune && state.room() > 0);
  }

  /// Iterated local search: perturbs the best mixture so far, climbs again, and keeps the better.
  /// The two perturbations alternate until both have failed.
  void escape(State& state) {
    best_.clear();
    best_.offer(state.population, state.score());
    Patience patience(tuning::convergence::recovery);
    for (int round = 0, failures = 0; failures < 2 && state.room() > 0 && !state.is_interrupted();
         ++round) {
      if (patience.is_exhausted(best_.score, state.objective.em().work)) return;
      const double before = best_.score;
      if (round % 2 == 0 ? moves_.force_round_parts(state, size_limit(state.options, 0))
                         : moves_.force_near_misses(state)) {
        climb(state, Effort::recover);
        if (state.room() >= 0) best_.offer(state.population, state.score());
        best_.restore(state.population);
        state.restart_convergence();
      }
      const double gain = best_.score - before;
      if (gave_up_ && !is_visible(gain)) return;
      gave_up_ = false;
      has_escaped_ |= is_visible(gain);
      const bool has_gained = gain > tuning::penalty::promising * state.objective.penalty().usual();
      failures = has_gained ? 0 : failures + 1;
    }
  }

  static bool is_visible(double gain) { return gain > tuning::convergence::visible_gain; }

  /// Until the first plateau, splits may pass `max_components`.
  static int size_limit(const Options& options, int plateaus) {
    const int overshoot = options.max_components * tuning::search::overshoot_percent / 100;
    return options.max_components + (plateaus == 0 ? overshoot : 0);
  }

  /// Whether EM has done enough since the last move.
  static bool has_settled(const State& state, Effort effort) {
    const Convergence& since_move = state.convergence();
    if (since_move.steps <= state.options.age_threshold) return false;
    return effort == Effort::grow || since_move.steps >= tuning::convergence::long_steps ||
           since_move.gain < state.tolerance(tuning::convergence::tolerance);
  }

  /// Whether there have been so many plateaus that moves, which are judged on samples, must be
  /// undoing each other.
  static bool is_cycling(const State& state, int plateaus) {
    const bool is_within_bounds =
        state.population.size() >= state.options.min_components && state.room() >= 0;
    return plateaus > tuning::convergence::long_steps && is_within_bounds;
  }

  MoveRounds<Scalar, Dim> moves_;
  BestPopulation<Dim> best_;
  /// Whether a climb of this fit has run out of patience.
  bool gave_up_ = false;
  /// Whether a perturbation of the last search gained visibly.
  bool has_escaped_ = false;
};

}  // namespace fastgmm::detail
