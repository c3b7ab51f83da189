// From a density to clusters: components with no dip between them are one group.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/clusters/ridgeline.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Groups {
 public:
  /// Leaves one Gaussian for each group.
  void merge_all(Workbench<Scalar, Dim>& bench) {
    bench_ = &bench;
    Gaussians<Dim>& gaussians = bench.population.gaussians;
    const int size = gaussians.count();
    survey();
    flood();
    // A broad component that covers another group's peak holds the tails of several. It is left
    // out, and its points go to the groups around.
    for (int k = 0; k < size; ++k) {
      if (leader(k) != k && covers_other_peak(k)) gaussians[k].weight = 0;
    }
    for (int k = 0; k < size; ++k) {
      if (leader(k) == k) continue;
      // The oldest identity goes on, so that a group keeps it through updates.
      auto& identity = bench.population.histories[leader(k)].identity;
      identity = std::min(identity, bench.population.histories[k].identity);
      merge(gaussians[leader(k)], gaussians[k], gaussians[leader(k)]);
      gaussians[k].weight = 0;
    }
    if (bench.note_moves(bench.report.merges, bench.population.remove_dead())) settle();
  }

 private:
  struct Pass {
    int a;
    int b;
    Height height;
  };

  /// Of b's mean, in a's standard deviations, squared.
  double& distance(int a, int b) { return distances_[Index{a} * leaders_.size() + b]; }

  /// The component at the highest peak of k's group.
  int leader(int k) const {
    while (leaders_[k] != k) k = leaders_[k];
    return k;
  }

  /// Measures each component's height, and the passes to its nearest neighbors.
  void survey() {
    const Gaussians<Dim>& gaussians = bench_->population.gaussians;
    const int size = gaussians.count();
    leaders_.resize(size);
    peaks_.resize(size);
    distances_.resize(Index{size} * size);
    for (int a = 0; a < size; ++a) {
      leaders_[a] = a;
      peaks_[a] = terrain_.lowest_between(*bench_, gaussians[a], gaussians[a], 1);
      covariance_ = gaussians[a].covariance;
      whitening_.template compute_regularized<double>(covariance_);
      for (int b = 0; b < size; ++b) {
        distance(a, b) = whitening_.squared_distance(gaussians[a].mean, gaussians[b].mean);
      }
    }
    // Means farther apart than this, in the deviations of both, have a deep dip between them.
    constexpr double neighboring = 7;
    constexpr Index most_neighbors = 8;
    constexpr int steps = 7;
    passes_.clear();
    for (int a = 0; a < size; ++a) {
      ranking_.clear();
      for (int b = 0; b < size; ++b) {
        const double nearest = std::min(distance(a, b), distance(b, a));
        const bool uphill = Ranked{peaks_[a].log_density, a} < Ranked{peaks_[b].log_density, b};
        if (uphill && nearest < neighboring * neighboring) ranking_.push_back({nearest, b});
      }
      sort(ranking_);
      ranking_.resize(std::min(most_neighbors, ranking_.size()));
      for (const Ranked& neighbor : ranking_) {
        const Height pass =
            terrain_.lowest_between(*bench_, gaussians[a], gaussians[neighbor.index], steps);
        passes_.push_back(
            {a, neighbor.index, pass.log_density < peaks_[a].log_density ? pass : peaks_[a]});
      }
    }
  }

  /// Goes from the highest pass down. Where two groups meet, the lower joins the higher unless its
  /// peak rises above the pass by a visible amount, and by more than chance.
  void flood() {
    ranking_.clear();
    for (int i = 0; i < passes_.size(); ++i) {
      ranking_.push_back({-passes_[i].height.log_density, i});
    }
    sort(ranking_);
    Index groups = leaders_.size();
    for (const Ranked& ranked : ranking_) {
      const Pass& pass = passes_[ranked.index];
      int high = leader(pass.a);
      int low = leader(pass.b);
      if (peaks_[high].log_density < peaks_[low].log_density) std::swap(high, low);
      const double dip = peaks_[low].log_density - pass.height.log_density;
      // The variance of a log count is not to be trusted below a few points.
      const double chance = std::sqrt(peaks_[low].variance +
                                      std::min(pass.height.variance, 3 * peaks_[low].variance));
      // Two lone components have shown already that they are two, and a large group has many
      // ripples.
      const double doubt = is_alone(high) && is_alone(low) ? 0.7 : 2;
      constexpr double visible = 0.1;
      if (high == low || groups <= bench_->options.min_components ||
          dip > visible + doubt * chance) {
        continue;
      }
      leaders_[low] = high;
      --groups;
    }
  }

  bool is_alone(int k) const { return std::count(leaders_.begin(), leaders_.end(), k) == 1; }

  bool covers_other_peak(int k) {
    constexpr double covering = 2.5 * 2.5;
    for (int other = 0; other < leaders_.size(); ++other) {
      if (leaders_[other] == other && other != leader(k) && distance(k, other) < covering) {
        return true;
      }
    }
    return false;
  }

  /// Plain EM would let one broad Gaussian take the tails of all the groups. So before each step,
  /// the volumes are drawn half way to their mean.
  void settle() {
    Gaussians<Dim>& gaussians = bench_->population.gaussians;
    MergeCost<Dim> cost;
    constexpr int steps = 5;
    bench_->budget = bench_->report.iterations + steps;
    for (int step = 0; step < steps && !bench_->is_interrupted(); ++step) {
      double mean_area = 0;
      for (const auto& gaussian : gaussians)
        mean_area += cost.log_det(gaussian) / gaussians.count();
      for (auto& gaussian : gaussians) {
        const double log_change = (mean_area - cost.log_det(gaussian)) / 2 / gaussian.dim();
        gaussian.covariance *= std::exp(std::clamp(log_change, -1.0, 1.0));
      }
      bench_->em_step();
    }
  }

  Workbench<Scalar, Dim>* bench_ = nullptr;
  Terrain<Scalar, Dim> terrain_;
  Matrix<double, Dim> covariance_;
  Whitening<Dim> whitening_;
  Buffer<double> distances_;
  Buffer<int> leaders_;
  Buffer<Height> peaks_;
  Buffer<Pass> passes_;
  Ranking ranking_;
};

}  // namespace fastgmm::detail
