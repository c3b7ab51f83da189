// Turns a density into clusters: components with no dip in density between them become one.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/clusters/ridgeline.hpp"
#include "fastgmm/detail/em/search_state.hpp"
#include "fastgmm/detail/support/ranking.hpp"
#include "fastgmm/detail/support/union_find.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class ModeMerging {
 public:
  /// Leaves one Gaussian for each cluster.
  void run(SearchState<Scalar, Dim>& state) {
    Objective<Scalar, Dim>& objective = state.objective;
    find_saddles(objective.em().executor.simd, objective.sample(), state.population.gaussians);
    join_by_persistence(state.options.min_components);
    if (state.count_changes(merge_clusters(state.population))) refit(state);
  }

  void reserve(const Capacity& capacity) {
    const Index size = capacity.components;
    density_.reserve(capacity.dim);
    distances_.reserve(size * size);
    peaks_.reserve(size);
    saddles_.reserve(size * tuning::clusters::most_neighbors);
    ranking_.reserve(size * tuning::clusters::most_neighbors);
    sets_.reserve(size);
    clusters_.reserve(size);
  }

 private:
  struct Saddle {
    int a;
    int b;
    LogDensity density;
  };

  struct Cluster {
    /// The component at its highest peak.
    int mode;
    int size;
  };

  /// The squared Mahalanobis distance of b's mean from component a.
  double& distance(int a, int b) { return distances_[a * peaks_.size() + b]; }
  Cluster& cluster_of(int k) { return clusters_[sets_.find(k)]; }

  /// Estimates the density at each mean, and at the saddles toward its nearest denser neighbors.
  void find_saddles(SimdLevel simd, const Sample<Scalar>& sample, const Gaussians<Dim>& gaussians) {
    namespace tuned = tuning::clusters;
    const int size = gaussians.count();
    peaks_.resize(size);
    distances_.resize(Index{size} * size);
    for (int a = 0; a < size; ++a) {
      peaks_[a] = density_.at_mean(simd, sample, gaussians[a]);
      covariance_ = gaussians[a].covariance;
      whitening_.template compute_regularized<double>(covariance_);
      for (int b = 0; b < size; ++b) {
        distance(a, b) = whitening_.squared_distance(gaussians[a].mean, gaussians[b].mean);
      }
    }
    saddles_.clear();
    for (int a = 0; a < size; ++a) {
      TopK<Ranked, tuned::most_neighbors> neighbors;
      for (int b = 0; b < size; ++b) {
        const double nearest = std::min(distance(a, b), distance(b, a));
        const bool is_denser = Ranked{peaks_[a].value, a} < Ranked{peaks_[b].value, b};
        if (is_denser && nearest < tuned::neighbor_deviations * tuned::neighbor_deviations) {
          neighbors.offer({nearest, b});
        }
      }
      for (const Ranked& b : neighbors) {
        const LogDensity saddle =
            density_.at_saddle(simd, sample, gaussians[a], gaussians[b.index]);
        saddles_.push_back({a, b.index, saddle.value < peaks_[a].value ? saddle : peaks_[a]});
      }
    }
  }

  /// Goes from the highest saddle down. Where two clusters meet, the lower joins the higher unless
  /// its persistence, the height of its peak above the saddle, is visible and is more than chance.
  void join_by_persistence(int fewest) {
    namespace tuned = tuning::clusters;
    int count = peaks_.count();
    sets_.reset(count);
    clusters_.clear();
    for (int k = 0; k < count; ++k) clusters_.push_back({k, 1});
    ranking_.clear();
    for (int i = 0; i < saddles_.size(); ++i) ranking_.push_back({-saddles_[i].density.value, i});
    sort(ranking_);
    for (const Ranked& ranked : ranking_) {
      const Saddle& saddle = saddles_[ranked.index];
      Cluster high = cluster_of(saddle.a);
      Cluster low = cluster_of(saddle.b);
      if (high.mode == low.mode || count <= fewest) continue;
      if (peaks_[high.mode].value < peaks_[low.mode].value) std::swap(high, low);
      const LogDensity& peak = peaks_[low.mode];
      const double error =
          std::sqrt(peak.variance +
                    std::min(saddle.density.variance, tuned::most_variance_ratio * peak.variance));
      const double errors =
          high.size + low.size == 2 ? tuned::single_errors : tuned::cluster_errors;
      if (peak.value - saddle.density.value > tuned::visible_dip + errors * error) continue;
      clusters_[sets_.join(sets_.find(saddle.a), sets_.find(saddle.b))] = {high.mode,
                                                                           high.size + low.size};
      --count;
    }
  }

  bool covers_other_mode(int k) {
    constexpr double reach = tuning::clusters::covering_deviations;
    for (int other = 0; other < peaks_.size(); ++other) {
      const bool is_other_mode = cluster_of(other).mode == other && other != cluster_of(k).mode;
      if (is_other_mode && distance(k, other) < reach * reach) return true;
    }
    return false;
  }

  /// Gives each mode the moments of its cluster, and removes the other components.
  Changes merge_clusters(Population<Dim>& population) {
    Gaussians<Dim>& gaussians = population.gaussians;
    for (int k = 0; k < population.size(); ++k) {
      const int mode = cluster_of(k).mode;
      if (mode == k) continue;
      // A broad component that covers another cluster's mode holds the tails of several. It adds
      // nothing, and its points go to the clusters around it.
      if (covers_other_mode(k)) gaussians[k].weight = 0;
      // The oldest identity goes on, so that a cluster keeps it through updates.
      std::uint64_t& identity = population.states[mode].identity;
      identity = std::min(identity, population.states[k].identity);
      merge(gaussians[mode], gaussians[k], gaussians[mode]);
      gaussians[k].weight = 0;
    }
    const int removed = population.remove_dead();
    return {removed, 0, removed};
  }

  /// Plain EM would let one broad Gaussian take the tails of all the clusters. So before each step,
  /// the log-volumes are drawn half way to their mean.
  static void refit(SearchState<Scalar, Dim>& state) {
    Gaussians<Dim>& gaussians = state.population.gaussians;
    MergeCost<Dim> cost;
    state.set_budget(tuning::clusters::steps);
    for (int step = 0; step < tuning::clusters::steps && !state.is_interrupted(); ++step) {
      double mean_log_det = 0;
      for (const auto& gaussian : gaussians) {
        mean_log_det += cost.log_det(gaussian) / gaussians.count();
      }
      for (auto& gaussian : gaussians) {
        const double log_change = (mean_log_det - cost.log_det(gaussian)) / 2 / gaussian.dim();
        gaussian.covariance *= std::exp(std::clamp(log_change, -1.0, 1.0));
      }
      state.em_step();
    }
  }

  RidgelineDensity<Scalar, Dim> density_;
  Matrix<double, Dim> covariance_;
  Whitening<Dim> whitening_;
  Buffer<double> distances_;
  Buffer<LogDensity> peaks_;
  Buffer<Saddle> saddles_;
  Ranking ranking_;
  UnionFind sets_;
  /// The entry at the root of each set describes its cluster.
  Buffer<Cluster> clusters_;
};

}  // namespace fastgmm::detail
