// The learner's entry point, for FastGMM and for the rest of the library.
#pragma once

#include <algorithm>

#include "fastgmm/detail/clusters/mode_merging.hpp"
#include "fastgmm/detail/em/final_em.hpp"
#include "fastgmm/detail/em/valid_options.hpp"
#include "fastgmm/detail/paper/paper_search.hpp"
#include "fastgmm/detail/search/guarded_search.hpp"
#include "fastgmm/detail/search/online.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

struct LearningResult {
  enum class Outcome {
    /// The input had no usable point. The report has only the number skipped.
    no_points,
    /// An update in the mode `hold_if_still` kept the mixture as it was.
    held,
    learned,
  };

  Outcome outcome = Outcome::no_points;
  /// Its log-likelihood is not set: see `Learner::log_likelihood`.
  Report report;

  bool has_points() const { return outcome != Outcome::no_points; }
};

/// The caller owns the population. To change nothing on a throw, it passes a copy, and on success
/// swaps that in and calls `commit`. The learner keeps its memory from call to call.
///
/// `Search` is the default search: GuardedSearch for colors, and PointSearch for other points.
template <class Scalar, int Dim, class Search = GuardedSearch<Scalar, Dim>>
class Learner {
 public:
  /// Throws if an option is out of range.
  explicit Learner(const Options& options, const SampleLimits& limits = {})
      : options_(validated(options)), objective_(options, limits) {}

  /// Learns from `input` alone. The population's Gaussians, if there are any, are a warm start.
  /// Every component gets a new identity.
  LearningResult fit(const Input<Scalar>& input, Population<Dim>& population) {
    begin_call(input);
    const bool is_cold = population.size() == 0;
    const int dim = input.points.dim();
    const auto count = static_cast<double>(input.points.size());
    set_shape(Search::first_shape(population.gaussians, count, dim), population);
    const SampleSchedule& schedule = objective_.schedule();
    const SampleStage stage = is_cold && is_guarded()
                                  ? schedule.first(parameter_count(dim, objective_.shape()))
                                  : schedule.largest();
    if (!objective_.begin_fit(input, stage, population.gaussians)) return no_points();
    if (is_cold) objective_.em().fit_one(population.gaussians, objective_.points());
    population.reset_states();

    State state(options_, objective_, population);
    if (is_guarded()) {
      guarded_.fit(state, input, stage);
    } else {
      paper_.run(state);
    }
    return finish(state, false);
  }

  /// Adapts the population to one more batch, in a bounded number of iterations. If it is empty,
  /// this is a fit.
  LearningResult update(const Input<Scalar>& batch, Population<Dim>& population,
                        const UpdateRules& rules = {}) {
    if (population.size() == 0) return fit(batch, population);
    begin_call(batch);
    const bool is_start = population.remembered_count == 0;
    set_shape(is_start ? Search::first_shape(population.gaussians, 0, 0) : population.shape,
              population);
    if (!objective_.begin_update(batch, rules.keeps_past, population.gaussians)) return no_points();
    State state(options_, objective_, population);
    state.set_budget(tuning::convergence::long_steps);
    const bool is_still = change_test_.is_still(state);
    if (rules.mode == UpdateMode::births_only) {
      final_em(state);
      population.make_all_tabu();
    }
    if (rules.mode == UpdateMode::anything && is_guarded()) {
      // The search could otherwise settle before any component was old enough to be tried.
      for (ComponentState& component : population.states) {
        component.age = std::max(component.age, options_.age_threshold);
      }
    }
    const bool has_births =
        is_guarded() && !state.is_interrupted() && guarded_.moves().try_births(state);
    if (rules.mode == UpdateMode::hold_if_still && is_still && !has_births) {
      change_test_.undo(population.gaussians);
      return {LearningResult::Outcome::held, state.report()};
    }
    if (rules.mode != UpdateMode::births_only) {
      is_guarded() ? guarded_.update(state) : paper_.run(state);
    }
    const bool was_cut_short = state.is_out_of_budget();
    state.set_budget(tuning::convergence::short_steps);
    return finish(state, was_cut_short);
  }

  /// Makes the last call's points the past of the next update.
  void commit() noexcept { objective_.remember_sample(); }

  /// Normalizes and regularizes `gaussians`, and copies them into memory that `mixture` keeps.
  void write(Gaussians<Dim>& gaussians, Mixture<Scalar, Dim>& mixture) {
    objective_.em().finish(gaussians);
    MixtureAccess::assign(mixture, gaussians, packer_);
    executor().workers.park();
  }

  /// The mean log density of the last call's sample. Call it before `commit`.
  double log_likelihood(const Mixture<Scalar, Dim>& mixture) {
    const double result = objective_.em().evaluate(packed(mixture), objective_.points());
    executor().workers.park();
    return result;
  }

  /// The Gaussians with the densities that EM gives them. The result holds until the next call.
  const PackedMixture<Scalar>& pack(Gaussians<Dim>& gaussians) {
    return objective_.em().pack(gaussians);
  }

  /// The covariance floor of the last call.
  const CovarianceFloor& floor() const { return objective_.floor(); }

  /// After `record_sampled_indices`, the indices of the input's points in the last call's sample.
  const Buffer<Index>& sampled_indices() const { return objective_.indices(); }
  void record_sampled_indices() { objective_.record_indices(); }

  const Options& options() const { return options_; }
  Executor& executor() { return objective_.em().executor; }

  /// Sizes every buffer that `update` uses, so that on one thread and at a fixed dimension, no
  /// update within `capacity` allocates.
  void reserve(const Capacity& capacity) {
    objective_.reserve(capacity);
    change_test_.reserve(capacity);
    guarded_.moves().reserve(capacity);
    paper_.reserve(capacity);
    if (options_.one_per_cluster) mode_merging_.reserve(capacity);
    packer_.reserve(capacity.components);
  }

 private:
  using State = SearchState<Scalar, Dim>;

  bool is_guarded() const { return options_.search == SearchMethod::guarded; }

  /// `chosen` applies unless the options name a structure.
  void set_shape(Covariance chosen, Population<Dim>& population) {
    population.shape = is_guarded() ? chosen : Covariance::full;
    if (options_.covariance != Covariance::automatic) population.shape = options_.covariance;
    population.parameters = 0;
    objective_.set_shape(population.shape, population.gaussians);
  }

  void begin_call(const Input<Scalar>& input) {
    if (input.points.size() > 0 && !options_.noise.empty()) {
      require_equal("the number of values in noise", options_.noise.size(), input.points.dim());
    }
    // A search makes dozens of passes.
    constexpr double operations_per_point = 2500;
    executor().workers.warm_up(operations_per_point * static_cast<double>(input.points.size()));
  }

  LearningResult no_points() const {
    LearningResult result;
    result.report.skipped = objective_.sample().skipped;
    return result;
  }

  /// The steps that follow either search.
  LearningResult finish(State& state, bool was_cut_short) {
    guarded_.moves().enforce_size(state);
    if (options_.final_em) final_em(state);
    if (options_.one_per_cluster) mode_merging_.run(state);
    guarded_.moves().enforce_size(state);
    if (is_guarded()) guarded_.regularize(state);

    Report report = state.report();
    report.skipped = objective_.sample().skipped;
    if (!state.is_interrupted() && state.room() == 0) report.stop = StopReason::max_components;
    if (!state.is_interrupted() && was_cut_short) report.stop = StopReason::max_iterations;
    return {LearningResult::Outcome::learned, report};
  }

  Options options_;
  Objective<Scalar, Dim> objective_;
  Search guarded_;
  PaperSearch<Scalar, Dim> paper_;
  ChangeTest<Scalar, Dim> change_test_;
  ModeMerging<Scalar, Dim> mode_merging_;
  Packer<Scalar, Dim> packer_;
};

}  // namespace fastgmm::detail
