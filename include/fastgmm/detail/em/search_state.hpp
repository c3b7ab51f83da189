// The progress of one call of a learner: its EM iterations, their convergence, and its report.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "fastgmm/detail/em/objective.hpp"
#include "fastgmm/detail/em/population.hpp"

namespace fastgmm::detail {

/// Only the loops that drive a search take this. The moves and the rules that they call get just
/// what they read.
template <class Scalar, int Dim>
class SearchState {
 public:
  const Options& options;
  Objective<Scalar, Dim>& objective;
  Population<Dim>& population;

  SearchState(const Options& settings, Objective<Scalar, Dim>& goal, Population<Dim>& components)
      : options(settings), objective(goal), population(components) {}

  /// Takes one EM step, drops the components that lost all their points, and calls the callback.
  /// Returns false once the search must end.
  bool em_step() {
    if (is_interrupted()) return false;
    if (report_.iterations >= budget_) {
      is_out_of_budget_ = true;
      return false;
    }
    convergence_.add(objective.em_step(population.gaussians));
    for (int k = 0; k < population.size(); ++k) {
      population.states[k].support = population.gaussians[k].weight * objective.sample().count;
      population.states[k].log_det = objective.em().log_det(k);
      population.states[k].travel += objective.em().shift(k);
    }
    population.remove_dead();
    const Progress progress{++report_.iterations, population.size(), convergence_.log_likelihood};
    if (options.callback && !options.callback(progress)) {
      report_.stop = StopReason::callback;
    } else if (report_.iterations >= options.max_iterations) {
      report_.stop = StopReason::max_iterations;
    }
    return !is_interrupted();
  }

  /// Takes a few EM steps that the report does not count, after which the covariances have their
  /// structure and their floor. Returns the log-likelihood.
  double refit() {
    double log_likelihood = 0;
    for (int step = 0; step < tuning::convergence::short_steps; ++step) {
      log_likelihood = objective.em_step(population.gaussians);
      population.remove_dead();
    }
    return log_likelihood;
  }

  void set_shape(Covariance shape) {
    objective.set_shape(population.shape = shape, population.gaussians);
    restart_convergence();
  }

  /// Goes back to a single Gaussian of this structure.
  void restart(Covariance shape) {
    population.clear();
    set_shape(shape);
    objective.em().fit_one(population.gaussians, objective.points());
    population.reset_states();
  }

  /// Counts the changes in the report, and returns whether there were any.
  bool count_changes(const Changes& changes) {
    report_.splits += changes.added;
    report_.merges += changes.removed;
    if (changes) restart_convergence();
    return static_cast<bool>(changes);
  }

  /// Call this when the mixture or the sample has changed other than by EM.
  void restart_convergence() { convergence_ = {}; }

  /// The EM steps since the last change.
  const Convergence& convergence() const { return convergence_; }
  const Report& report() const { return report_; }

  /// The penalized log-likelihood, which is known only after an EM step.
  double score() const {
    if (convergence_.steps == 0) return BestPopulation<Dim>::no_score;
    return convergence_.log_likelihood - objective.penalty().total(population.gaussians);
  }

  /// Call this after an EM step.
  bool exhausts(Patience& patience) const {
    const double rough_score =
        convergence_.log_likelihood - population.size() * objective.penalty().usual();
    return patience.is_exhausted(rough_score, objective.em().work);
  }

  /// A gain too small to matter: about this share of what a component is worth.
  double tolerance(double share) const {
    const double at_cap =
        is_capped() ? tuning::convergence::capped_tolerance / population.size() : 0;
    return std::max(share * objective.penalty().usual(), at_cap);
  }

  /// The components that may still be added. It is negative over `max_components`.
  int room() const { return options.max_components - population.size(); }
  /// Whether there are many components, and no room for more.
  bool is_capped() const {
    return room() <= 0 && population.size() * tuning::sampling::points_per_component >=
                              tuning::sampling::fewest_points;
  }

  /// Whether the callback or `max_iterations` has ended the call.
  bool is_interrupted() const { return report_.stop != StopReason::converged; }

  /// Allows only this many further iterations, until the next call of this.
  void set_budget(int iterations) {
    budget_ = std::int64_t{report_.iterations} + iterations;
    is_out_of_budget_ = false;
  }
  /// Whether the budget has refused a step.
  bool is_out_of_budget() const { return is_out_of_budget_; }

 private:
  Report report_;
  Convergence convergence_;
  std::int64_t budget_ = std::numeric_limits<int>::max();
  bool is_out_of_budget_ = false;
};

}  // namespace fastgmm::detail
