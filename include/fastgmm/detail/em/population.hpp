// The components of a mixture that is being learned, and what a search remembers about each.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "fastgmm/detail/model/gaussians.hpp"
#include "fastgmm/detail/search/tuning.hpp"
#include "fastgmm/model/criteria.hpp"

namespace fastgmm::detail {

/// The kinds of move whose failures are remembered. `count` is their number.
enum class TabuKind { split, pursuit, removal, count };

/// A component as it was when a move on it failed. The move is not tried again until it changes.
struct TabuEntry {
  /// Its observations in the sample.
  double support = 0;
  double log_det = 0;
  double travel = 0;
};

struct ComponentState {
  /// A number that stays with the component, and is never given to another.
  std::uint64_t identity = 0;
  /// The iterations that count toward its next split. Each search has its own rule for them.
  int age = 0;
  /// Its observations in the sample.
  double support = 0;
  /// The log-determinant of the covariance, which the papers call its area.
  double log_det = 0;
  /// The length of the mean's path so far, in standard deviations.
  double travel = 0;

  /// Only the papers' search uses this. See Ages.
  double own_likelihood = std::numeric_limits<double>::lowest() / 2;

  // Only the default search uses the rest.
  std::array<TabuEntry, static_cast<std::size_t>(TabuKind::count)> tabu{};
  /// The penalized gain of the split that failed.
  double split_gain = 0;
};

/// Counts the changes made to a population.
struct Changes {
  int moves = 0;
  /// The components that those moves added and removed.
  int added = 0;
  int removed = 0;

  explicit operator bool() const { return moves > 0; }
  void operator+=(const Changes& more) {
    moves += more.moves;
    added += more.added;
    removed += more.removed;
  }
};

template <int Dim>
struct Population {
  Gaussians<Dim> gaussians;
  /// One for each Gaussian.
  Buffer<ComponentState> states;
  std::uint64_t next_identity = 0;
  /// The structure of the covariances, where the learner chooses it.
  Covariance shape = Covariance::full;
  /// The effective number of parameters if the covariances have been shrunk, and otherwise 0.
  double parameters = 0;
  /// The observations that the last call remembered, and about the share of them that has changed
  /// since they were last fitted afresh.
  double remembered_count = 0;
  double staleness = 0;

  int size() const { return gaussians.count(); }

  /// Gives every Gaussian a new state and a new identity.
  void reset_states() {
    states.clear();
    while (states.size() < size()) states.push_back({next_identity++});
  }

  void clear() {
    gaussians.clear();
    states.clear();
  }

  void reserve(int components) {
    gaussians.reserve(components);
    states.reserve(components);
  }

  /// Notes that this kind of move has failed on component k as it is now.
  void make_tabu(int k, TabuKind kind) {
    states[k].tabu[static_cast<std::size_t>(kind)] = snapshot(k);
  }

  /// Whether this kind of move has failed on component k, which has changed little since. `scale`
  /// multiplies the tolerances.
  bool is_tabu(int k, TabuKind kind, double scale) const {
    const TabuEntry& then = states[k].tabu[static_cast<std::size_t>(kind)];
    const TabuEntry now = snapshot(k);
    // To first order, each of these is the change in the component's log density, in nats.
    const double most = scale * tuning::search::tabu_change;
    return std::abs(now.support - then.support) < most * then.support &&
           std::abs(now.log_det - then.log_det) / 2 < most && now.travel - then.travel < most;
  }

  void make_all_tabu() {
    for (int k = 0; k < size(); ++k) states[k].tabu.fill(snapshot(k));
  }

  void clear_tabu() {
    for (ComponentState& state : states) state.tabu = {};
  }

  /// Puts `result[i]` in the place of component `replaced[i]`, whose identity it takes. Further
  /// results are appended with new identities. Further replaced components get a weight of 0, so
  /// indices hold until `remove_dead`. Unless the mixture shrinks, the rest of each state is reset.
  Changes replace(const int* replaced, int count, const Gaussians<Dim>& result) {
    const int added = result.count() - count;
    for (int i = 0; i < count; ++i) {
      const int k = replaced[i];
      if (i < result.size()) {
        if (gaussians[k].weight > 0) states[k].support *= result[i].weight / gaussians[k].weight;
        gaussians[k] = result[i];
      } else {
        gaussians[k].weight = 0;
      }
      if (added >= 0) states[k] = {states[k].identity};
    }
    for (int i = count; i < result.size(); ++i) {
      gaussians.push_back(result[i]);
      states.push_back({next_identity++});
    }
    return {1, std::max(added, 0), std::max(-added, 0)};
  }

  /// Removes the components without weight, and keeps the order of the rest. Returns how many went.
  int remove_dead() {
    const int before = size();
    int kept = 0;
    for (int k = 0; k < before; ++k) {
      if (gaussians[k].weight == 0) continue;
      if (kept < k) {
        gaussians[kept] = gaussians[k];
        states[kept] = states[k];
      }
      ++kept;
    }
    gaussians.resize(kept);
    states.resize(kept);
    return before - kept;
  }

 private:
  TabuEntry snapshot(int k) const {
    return {states[k].support, states[k].log_det, states[k].travel};
  }
};

/// The population with the highest score that a search has seen.
template <int Dim>
struct BestPopulation {
  static constexpr double no_score = std::numeric_limits<double>::lowest();

  Population<Dim> population;
  double score = no_score;

  bool empty() const { return score == no_score; }
  void clear() { score = no_score; }

  void offer(const Population<Dim>& candidate, double its_score) {
    if (its_score <= score) return;
    score = its_score;
    population = candidate;
  }

  /// Identities that were given out since the best are not given again.
  void restore(Population<Dim>& into) const {
    into.gaussians = population.gaussians;
    into.states = population.states;
  }
};

}  // namespace fastgmm::detail
