// The default search for points. Around GuardedSearch, it chooses the covariances' structure, and
// keeps a stream's mixture where a fit would be. Colors need neither.
#pragma once

#include <algorithm>
#include <utility>

#include "fastgmm/detail/em/shrinkage.hpp"
#include "fastgmm/detail/search/guarded_search.hpp"
#include "fastgmm/detail/search/shape_selection.hpp"
#include "fastgmm/detail/search/succession.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class PointSearch {
 public:
  using State = SearchState<Scalar, Dim>;

  /// The structure that a search on this many points starts with. A start in many axes keeps its
  /// own if that is diagonal, since full covariances might cost it its groups.
  static Covariance first_shape(const Gaussians<Dim>& start, double count, int dim) {
    const bool is_full =
        start.empty() ? is_ample(count, 1, dim)
                      : start[0].dim() <= few_axes || has_correlations(simplest_structure(start));
    return is_full ? Covariance::full : Covariance::diagonal;
  }

  void fit(State& state, const Input<Scalar>& input, const SampleStage& stage) {
    Population<Dim>& population = state.population;
    const bool has_start = population.size() > 1;
    guarded_.fit(state, input, stage);
    if (has_start) start_ = population;
    if (try_other_shapes(state) && has_start) inherit_identities(start_, population);
    population.remembered_count = state.objective.sample().input_count;
    population.staleness = 0;
  }

  /// A few local steps follow each batch, but they can stay in a local optimum. So once enough has
  /// changed, the remembered points are also fitted afresh. A steady source never causes that.
  void update(State& state) {
    Population<Dim>& population = state.population;
    start_ = population;
    guarded_.update(state);
    const double count = state.objective.sample().input_count;
    const double before = std::exchange(population.remembered_count, count);
    const bool has_moved = state.report().splits + state.report().merges > 0;
    population.staleness += (before > 0 ? std::max(1 - before / count, 0.0) : 0) +
                            (has_moved ? state.options.forgetting : 0);
    if (population.staleness < tuning::online::most_staleness || state.is_interrupted()) return;
    population.staleness = 0;
    state.set_budget(state.options.max_iterations);
    fit_afresh(state);
  }

  /// Shrinks the covariances of a final mixture that rests on few points.
  static void regularize(State& state) {
    if (!is_automatic(state) || has_ample_points(state) ||
        !is_cheap_to_factor(state.objective.sample())) {
      return;
    }
    Population<Dim>& population = state.population;
    population.parameters =
        Shrinkage<Scalar, Dim>(state.objective, population.gaussians).apply(population.gaussians);
    // The next call starts from the structure that was searched, which the population keeps.
    state.objective.set_shape(Covariance::full, population.gaussians);
  }

  MoveRounds<Scalar, Dim>& moves() { return guarded_.moves(); }

 private:
  static bool is_automatic(const State& state) {
    return state.options.covariance == Covariance::automatic;
  }

  static bool has_ample_points(const State& state) {
    const Sample<Scalar>& sample = state.objective.sample();
    return is_ample(sample.count, state.population.size(), sample.dim());
  }

  /// Returns whether another structure won.
  bool try_other_shapes(State& state) {
    const Covariance first = state.objective.shape();
    const bool is_settled = first == Covariance::full && has_ample_points(state);
    if (!is_automatic(state) || is_settled || state.is_interrupted()) return false;
    shapes_.run(state, [&] { guarded_.search(state); });
    return state.objective.shape() != first;
  }

  /// Searches from a single Gaussian, and keeps the result if it beats the present mixture.
  void fit_afresh(State& state) {
    Population<Dim>& population = state.population;
    const ComplexityPenalty<Dim>& penalty = state.objective.penalty();
    const Sample<Scalar>& sample = state.objective.sample();
    const double old_log_likelihood = state.refit();
    const double old_shape_penalty = shapes_.penalty(state);
    // The same mixture, found again, must not win by rounding.
    const double old_penalty =
        penalty.total(population.gaussians) - tuning::penalty::promising * penalty.usual();
    const Population<Dim> before = population;
    state.restart(is_automatic(state) ? first_shape({}, sample.count, sample.dim())
                                      : population.shape);
    guarded_.search(state);
    try_other_shapes(state);
    const double gain = state.refit() - old_log_likelihood;
    const double cost = population.shape == before.shape
                            ? penalty.total(population.gaussians) - old_penalty
                            : shapes_.penalty(state) - old_shape_penalty;
    if (gain > cost && !state.is_interrupted()) return inherit_identities(start_, population);
    population.gaussians = before.gaussians;
    population.states = before.states;
    state.set_shape(before.shape);
    state.objective.adapt_floor(population.gaussians);
  }

  GuardedSearch<Scalar, Dim, true> guarded_;
  ShapeSelection<Scalar, Dim> shapes_;
  /// The mixture whose identities the result keeps.
  Population<Dim> start_;
};

}  // namespace fastgmm::detail
