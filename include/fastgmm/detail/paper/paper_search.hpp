// FASTGMM as it is printed, in two papers by Greggio, Bernardino and Santos-Victor:
// - the segmentation paper, "Image Segmentation for Robots: Fast Self-Adapting Gaussian Mixture
//   Model", whose Algorithm 2.1 has the line numbers below;
// - the greedy paper, "Unsupervised Learning of Finite Gaussian Mixture Models (GMMs): A Greedy
//   Approach".
// docs/algorithm.md says how we read their misprints.
#pragma once

#include "fastgmm/detail/em/search_state.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/paper/ages.hpp"
#include "fastgmm/detail/paper/split.hpp"
#include "fastgmm/detail/paper/stopping.hpp"
#include "fastgmm/detail/paper/thresholds.hpp"

namespace fastgmm::detail {

/// Lines 9 and 13: the largest component that is past both thresholds, or -1.
template <int Dim>
int component_to_split(const Population<Dim>& population, int age_threshold, double least_log_det) {
  int largest = -1;
  for (int k = 0; k < population.size(); ++k) {
    const ComponentState& state = population.states[k];
    if (state.age <= age_threshold || state.log_det <= least_log_det) continue;
    largest = k;
    least_log_det = state.log_det;
  }
  return largest;
}

template <class Scalar, int Dim>
class PaperSearch {
 public:
  void run(SearchState<Scalar, Dim>& state) {
    const Options& options = state.options;
    Population<Dim>& population = state.population;

    // Line 1. The mean and covariance of all the data are the greedy paper's equation 11.
    state.objective.em().fit_one(scratch_, state.objective.points());
    Ages<Dim> ages(scratch_[0], state.objective.sample().input_count);
    Thresholds thresholds(options, MergeCost<Dim>().log_det(scratch_[0]));
    StoppingCriterion stopping(options);
    best_.clear();

    while (state.em_step()) {                             // Lines 4 to 6.
      ages.advance(population, thresholds.likelihood());  // Lines 3, 10 and 11; equation 2.
      thresholds.decay(population.size());                // Line 23; equation 8.
      const double log_likelihood = state.convergence().log_likelihood;
      if (options.keep_best) best_.offer(population, log_likelihood);
      if (stopping.reached(log_likelihood)) break;  // Line 2.

      const int k = component_to_split(population, options.age_threshold, thresholds.log_det());
      if (k < 0 || state.room() <= 0) continue;                            // Line 14.
      split_as_printed(options.split, population.gaussians[k], scratch_);  // Equations 4 to 6.
      state.count_changes(population.replace(&k, 1, scratch_));            // Lines 15, 16 and 19.
      thresholds.reset(population.size());  // Lines 17 and 18; equation 7.
    }
    if (best_.empty()) return;
    best_.restore(population);
    state.restart_convergence();
  }

  void reserve(const Capacity& capacity) {
    scratch_.reserve(2);
    best_.population.reserve(capacity.components);
  }

 private:
  Gaussians<Dim> scratch_;
  BestPopulation<Dim> best_;
};

}  // namespace fastgmm::detail
