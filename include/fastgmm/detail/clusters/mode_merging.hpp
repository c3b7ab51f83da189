// Turns a density into clusters: components with no dip in density between them become one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "fastgmm/detail/clusters/ridgeline.hpp"
#include "fastgmm/detail/em/search_state.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class ModeMerging {
 public:
  /// Leaves one Gaussian for each cluster. Small pieces have gaps between them by chance, which
  /// vanish at the scale of what they merge into. So it repeats until nothing merges.
  void run(SearchState<Scalar, Dim>& state) {
    Population<Dim>& population = state.population;
    const int before = population.size();
    set_columns(population.gaussians, false);
    pieces_.assign(before, 1);
    do {
      find_ridges(state.objective, population.gaussians);
      join_by_persistence(state.options.min_components);
    } while (state.count_changes(merge_clusters(population)));
    if (population.size() < before) refit(state);
  }

  void reserve(const Capacity& capacity) {
    density_.reserve(capacity.dim);
    pieces_.reserve(capacity.components);
    nodes_.reserve(capacity.components);
    ridges_.reserve(Index{capacity.components} * most_neighbors);
    ranking_.reserve(Index{capacity.components} * most_neighbors);
  }

 private:
  static constexpr int most_neighbors = 8;

  struct Ridge {
    int ends[2];
    RidgeProfile profile;
    /// Whether the distance between the two, and not just their shapes, pays for a component.
    bool is_told_apart;
  };

  struct Node {
    /// The component at the highest peak of its cluster, and how many that cluster has.
    int mode = 0;
    int cluster_size = 1;
    /// The log density at its mean, above a level that is common to its cluster alone.
    LogDensity density{};
  };

  /// Follows the ridge from each component to its nearest denser neighbors.
  void find_ridges(Objective<Scalar, Dim>& objective, const Gaussians<Dim>& gaussians) {
    const int size = gaussians.count();
    nodes_.resize(size);
    for (int k = 0; k < size; ++k) {
      nodes_[k] = {k, 1, {std::log(gaussians[k].weight) - cost_.log_det(gaussians[k]) / 2, 0}};
    }
    ridges_.clear();
    ranking_.clear();
    for (int a = 0; a < size; ++a) {
      TopK<Ranked, most_neighbors> neighbors;
      for (int b = 0; b < size; ++b) {
        if (Ranked{nodes_[a].density.value, a} < Ranked{nodes_[b].density.value, b}) {
          neighbors.offer({squared_distance(gaussians[a], gaussians[b], 0.5), b});
        }
      }
      for (const auto& [squared, b] : neighbors) {
        if (squared > tuning::clusters::reach * tuning::clusters::reach) break;
        const RidgeProfile profile = density_.profile(
            objective.em().executor.simd, objective.sample(), gaussians[a], gaussians[b]);
        ranking_.push_back({-profile.saddle.value, ridges_.count()});
        ridges_.push_back({{a, b},
                           profile,
                           pieces_[a] + pieces_[b] == 2 &&
                               is_told_apart(gaussians[a], gaussians[b], squared, objective)});
      }
    }
    sort(ranking_);
  }

  /// That of the means, under a's covariance with this share of b's mixed in.
  double squared_distance(const Gaussian<Dim>& a, const Gaussian<Dim>& b, double share) {
    covariance_ = a.covariance;
    covariance_ *= 1 - share;
    add_scaled(share, b.covariance, covariance_);
    whitening_.template compute_regularized<double>(covariance_);
    return whitening_.squared_distance(a.mean, b.mean);
  }

  /// With equal covariances, a merge loses between its Runnalls cost and that less the entropy of
  /// the choice between the two. This takes the middle.
  static bool is_told_apart(const Gaussian<Dim>& a, const Gaussian<Dim>& b, double squared_distance,
                            const Objective<Scalar, Dim>& objective) {
    const double weight = a.weight + b.weight;
    const double p = a.weight / weight;
    const double q = b.weight / weight;
    const double loss =
        weight * (std::log1p(p * q * squared_distance) + p * std::log(p) + q * std::log(q)) / 2;
    return loss > objective.penalty().usual();
  }

  /// The most standard errors by which a member of a cluster rises above `saddle`. The estimates
  /// are like counts, whose roots have a variance of 1 / 4.
  double significance(int mode, double saddle) const {
    double most = 0;
    for (const Node& node : nodes_) {
      const double dip = node.density.value - saddle;
      if (node.mode != mode || dip <= 0) continue;
      most = std::max(most, -std::expm1(-dip / 2) * std::sqrt(2 / node.density.variance));
    }
    return most;
  }

  /// The largest of n standard normals is about √(2 ln n), and each piece of these two clusters is
  /// one more chance of a ripple.
  double largest_ripple(const int* modes) const {
    int pieces = 0;
    for (int k = 0; k < nodes_.size(); ++k) {
      if (nodes_[k].mode == modes[0] || nodes_[k].mode == modes[1]) pieces += pieces_[k];
    }
    return std::sqrt(2 * std::log(pieces));
  }

  /// Goes from the highest saddle down. Two clusters that meet are joined, unless each rises above
  /// the saddle by more than chance.
  void join_by_persistence(int fewest) {
    int count = nodes_.count();
    for (const Ranked& ranked : ranking_) {
      const auto& [ends, profile, is_told_apart] = ridges_[ranked.index];
      const int modes[] = {nodes_[ends[0]].mode, nodes_[ends[1]].mode};
      if (modes[0] == modes[1] || count <= fewest) continue;
      // The saddle's level, as each of the two clusters counts.
      double levels[2] = {};
      for (int i = 0; i < 2; ++i) {
        Node& end = nodes_[ends[i]];
        if (end.cluster_size == 1) end.density = profile.ends[i];
        levels[i] = end.density.value - (profile.ends[i].value - profile.saddle.value);
      }
      const int size = nodes_[ends[0]].cluster_size + nodes_[ends[1]].cluster_size;
      const double by_chance = size == 2 && is_told_apart
                                   ? tuning::clusters::single_errors
                                   : tuning::clusters::cluster_errors * largest_ripple(modes);
      if (std::min(significance(modes[0], levels[0]), significance(modes[1], levels[1])) >
          by_chance) {
        continue;
      }
      const auto peak = [&](int i) { return nodes_[modes[i]].density.value - levels[i]; };
      const int mode = modes[peak(1) > peak(0) ? 1 : 0];
      for (Node& node : nodes_) {
        if (node.mode != modes[0] && node.mode != modes[1]) continue;
        node = {
            mode,
            size,
            {node.density.value - levels[node.mode == modes[0] ? 0 : 1], node.density.variance}};
      }
      --count;
    }
  }

  bool covers_other_mode(const Gaussians<Dim>& gaussians, int k) {
    const double reach = tuning::clusters::covering_deviations;
    for (int other = 0; other < nodes_.size(); ++other) {
      const bool is_other_mode = nodes_[other].mode == other && other != nodes_[k].mode;
      if (is_other_mode && squared_distance(gaussians[k], gaussians[other], 0) < reach * reach) {
        return true;
      }
    }
    return false;
  }

  /// Gives each mode the moments of its cluster, and removes the other components.
  Changes merge_clusters(Population<Dim>& population) {
    Gaussians<Dim>& gaussians = population.gaussians;
    // A broad component that covers another cluster's mode holds the tails of several. It adds
    // nothing, and its points go to the clusters around it.
    for (int k = 0; k < population.size(); ++k) {
      if (nodes_[k].mode != k && covers_other_mode(gaussians, k)) gaussians[k].weight = 0;
    }
    for (int k = 0; k < population.size(); ++k) {
      const int mode = nodes_[k].mode;
      if (mode == k) continue;
      // The oldest identity goes on, so that a cluster keeps it through updates.
      std::uint64_t& identity = population.states[mode].identity;
      identity = std::min(identity, population.states[k].identity);
      merge(gaussians[mode], gaussians[k], gaussians[mode]);
      gaussians[k].weight = 0;
      pieces_[mode] += std::exchange(pieces_[k], 0);
    }
    pieces_.erase_if([](int count) { return count == 0; });
    const int removed = population.remove_dead();
    return {removed, 0, removed};
  }

  /// Plain EM would let one broad Gaussian take the tails of all the clusters. So before each step,
  /// the log-volumes are drawn half way to their mean.
  void refit(SearchState<Scalar, Dim>& state) {
    Gaussians<Dim>& gaussians = state.population.gaussians;
    state.set_budget(tuning::convergence::short_steps);
    for (int step = 0; step < tuning::convergence::short_steps && !state.is_interrupted(); ++step) {
      double mean_log_det = 0;
      for (const auto& gaussian : gaussians) {
        mean_log_det += cost_.log_det(gaussian) / gaussians.count();
      }
      for (auto& gaussian : gaussians) {
        const double log_change = (mean_log_det - cost_.log_det(gaussian)) / 2 / gaussian.dim();
        gaussian.covariance *= std::exp(std::clamp(log_change, -1.0, 1.0));
      }
      state.em_step();
    }
  }

  RidgelineDensity<Scalar, Dim> density_;
  MergeCost<Dim> cost_;
  Matrix<double, Dim> covariance_;
  Whitening<Dim> whitening_;
  /// How many of the search's components each Gaussian holds.
  Buffer<int> pieces_;
  Buffer<Node> nodes_;
  Buffer<Ridge> ridges_;
  Ranking ranking_;
};

}  // namespace fastgmm::detail
