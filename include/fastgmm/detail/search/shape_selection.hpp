// Chooses how much structure the covariances can afford, for Covariance::automatic.
#pragma once

#include <algorithm>

#include "fastgmm/detail/em/search_state.hpp"

namespace fastgmm::detail {

/// Whether a component of the mean size could pay for a full covariance from a modest gain.
inline bool is_ample(double count, int components, int dim) {
  const double penalty =
      parameter_count(dim, Covariance::full) * parameter_penalty(Criterion::bic, count + 1, dim);
  return tuning::search::modest_gain * count / components >= penalty;
}

/// Whether factoring a covariance costs no more than a few hundred passes over the points.
template <class Scalar>
bool is_cheap_to_factor(const Sample<Scalar>& sample) {
  return Index{sample.dim()} * sample.dim() <= tuning::search::factoring_passes * sample.size;
}

/// With few points for their number of axes, a full covariance costs more than even a wide gap
/// gains. Mixtures with diagonal and with tied covariances then compete with it, as in mclust.
template <class Scalar, int Dim>
class ShapeSelection {
 public:
  using State = SearchState<Scalar, Dim>;

  /// The population must be the result of a search. `search()` makes one more, from the population.
  template <class Search>
  void run(State& state, const Search& search) {
    const Covariance first = state.objective.shape();
    const Sample<Scalar>& sample = state.objective.sample();
    const auto search_and_offer = [&] {
      search();
      offer(state);
    };
    best_.clear();
    offer(state);
    if (first != Covariance::diagonal) {
      state.restart(Covariance::diagonal);
      search_and_offer();
    }
    // No more points than axes always lie on a plane, which says nothing about correlations.
    const bool may_correlate = sample.count > sample.dim() + 1 && is_cheap_to_factor(sample);
    if (may_correlate && first != Covariance::full) {
      // The widest Gaussian sets the floor on a plane, which must be the same for all that compete.
      state.restart(Covariance::full);
      state.refit();
    }
    for (const Covariance shape : {Covariance::tied, Covariance::full}) {
      if (shape == first || !may_correlate || state.is_interrupted()) continue;
      // Diagonal components also model correlations, and may be far too many to start from. If the
      // points are several for each parameter, a full search from one Gaussian is cheaper.
      if (shape == Covariance::full &&
          sample.count > tuning::sampling::growth * parameter_count(sample.dim(), shape)) {
        state.restart(shape);
        search_and_offer();
        if (best_.population.shape == shape) continue;
      }
      // A richer structure is costly, and is searched only from a start where it wins already.
      const double before = best_.score;
      restore_best(state, shape);
      offer(state);
      if (shape == Covariance::tied) {
        state.restart(shape);
        offer(state);
      }
      if (best_.score == before && best_.population.size() > 1) continue;
      restore_best(state, shape);
      search_and_offer();
    }
    restore_best(state, best_.population.shape);
  }

  /// The penalty by which structures compare, in nats per point. A group has the same price under
  /// each, so that none wins by making groups cheap. Covariances only have to predict well, and so
  /// pay their expected optimism, as in the corrected AIC.
  static double penalty(const State& state) {
    const double count = state.objective.sample().count;
    const int dim = state.objective.sample().dim();
    const int size = state.population.size();
    const Covariance shape = state.objective.shape();
    const double group =
        state.objective.penalty().of_parameters(parameter_count(dim, Covariance::diagonal), count);
    const double support = shape == Covariance::tied ? count - size + 1 : count / size;
    const double needed = (has_correlations(shape) ? dim : 1) + 2;
    const double optimism = support / std::max(support - needed, 1.0);
    return size * std::max(group, state.options.min_gain) +
           optimism * parameter_count(size, dim, shape) / count;
  }

 private:
  void offer(State& state) {
    if (state.population.size() < state.options.min_components && !best_.empty()) return;
    const double log_likelihood = state.refit();
    best_.offer(state.population, log_likelihood - penalty(state));
  }

  /// Moves that failed under one structure may gain under another.
  void restore_best(State& state, Covariance shape) const {
    best_.restore(state.population);
    state.set_shape(shape);
    state.objective.adapt_floor(state.population.gaussians);
    if (shape != best_.population.shape) state.population.clear_tabu();
  }

  BestPopulation<Dim> best_;
};

}  // namespace fastgmm::detail
