// Chooses the pairs of components that do as well as one.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/learn/ranking.hpp"
#include "fastgmm/learn/workbench.hpp"
#include "fastgmm/model/merge.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Merges {
 public:
  /// Makes the merges that lose less than they save, and at least one if `excess` is positive.
  /// Returns how many it made.
  int run(Workbench<Scalar, Dim>& bench, int excess, bool with_help) {
    bench_ = &bench;
    Population<Dim>& population = bench.population;
    const int most = population.size() - bench.options.min_components;
    if (most <= 0) return 0;
    const double hopeless = (with_help ? most_help : 1) * bench.price.usual();
    find_pairs(excess > 0 ? std::numeric_limits<double>::max() : hopeless);
    bench.find_own_points([](int) { return true; });
    ranking_.clear();
    for (int i = 0; i < pairs_.size(); ++i) ranking_.push_back({net_loss(pairs_[i]), i});
    sort(ranking_);

    touched_.assign(population.size(), false);
    int count = 0;
    // Half at a time, since later merges are better chosen after EM has absorbed the first.
    const int required = (excess + 1) / 2;
    for (const Ranked& ranked : ranking_) {
      const Pair& pair = pairs_[ranked.index];
      if (count == most || touched_[pair.a] || touched_[pair.b]) continue;
      if (ranked.key >= 0 && count >= required) break;
      merge(population.gaussians[pair.a], population.gaussians[pair.b], local_[0]);
      commit(pair, local_[0], ranked.key);
      ++count;
    }
    if (count == 0 && remove_stray()) count = 1;
    if (count == 0 && with_help) count = merge_with_help(most);
    population.remove_dead();
    return count;
  }

 private:
  /// In prices: the most that neighbors are expected to win back after a merge.
  static constexpr double most_help = 4;

  /// `a` is the heavier.
  struct Pair {
    int a;
    int b;
  };

  /// The entropy of the choice between two components, times their weight.
  static double mixing_entropy(double a, double b) {
    return a * std::log((a + b) / a) + b * std::log((a + b) / b);
  }

  float& separation(int a, int b) { return separations_[Index{a} * bench_->population.size() + b]; }

  /// A merge loses between cost - entropy (no overlap) and cost (full overlap), so cost / entropy
  /// tells how separate two components are. Pairs each with its closest and with its cheapest.
  void find_pairs(double most_loss) {
    Population<Dim>& population = bench_->population;
    const auto& gaussians = population.gaussians;
    const int size = population.size();
    separations_.resize(Index{size} * size);
    partners_.assign(3 * Index{size}, {std::numeric_limits<double>::max(), -1});
    for (int k = 0; k < size; ++k) population.histories[k].area = cost_.area(gaussians[k]);
    for (int a = 0; a < size; ++a) {
      for (int b = 0; b < a; ++b) {
        const double cost = cost_(gaussians[a], population.histories[a].area, gaussians[b],
                                  population.histories[b].area);
        const double entropy = mixing_entropy(gaussians[a].weight, gaussians[b].weight);
        const double ratio = std::min(cost / entropy, 1e6);
        separation(a, b) = separation(b, a) = static_cast<float>(ratio);
        if (cost - entropy > most_loss) continue;
        for (const auto& [from, to] : {Pair{a, b}, Pair{b, a}}) {
          Ranked* best = partners_.data() + 3 * from;
          best[1] = std::min(best[1], Ranked{ratio, to});
          if (best[1] < best[0]) std::swap(best[0], best[1]);
          best[2] = std::min(best[2], Ranked{cost - 0.75 * entropy, to});
        }
      }
    }
    pairs_.clear();
    for (int k = 0; k < size; ++k) {
      for (int i = 0; i < 3; ++i) {
        const int other = partners_[3 * k + i].index;
        if (other < 0 || names(k, other, i) || (other < k && names(other, k, 3))) continue;
        const bool heavier = gaussians[k].weight >= gaussians[other].weight;
        pairs_.push_back(heavier ? Pair{k, other} : Pair{other, k});
      }
    }
  }

  /// Whether one of k's first `count` partners is `other`.
  bool names(int k, int other, int count) const {
    const Ranked* first = partners_.data() + 3 * k;
    return std::any_of(first, first + count, [other](const Ranked& r) { return r.index == other; });
  }

  double price_of(int k) {
    const auto& gaussians = bench_->population.gaussians;
    return bench_->price.hysteresis * bench_->price.of(gaussians[k], gaussians, k);
  }

  /// The log-likelihood lost on the pair's own points, less the price saved.
  double net_loss(const Pair& pair) {
    const int both[] = {pair.a, pair.b};
    const auto points = bench_->own_points.gather(both, 2);
    const auto& gaussians = bench_->population.gaussians;
    neighborhood_.resize(2);
    neighborhood_[0] = gaussians[pair.a];
    neighborhood_[1] = gaussians[pair.b];
    local_.resize(1);
    merge(gaussians[pair.a], gaussians[pair.b], local_[0]);
    return bench_->em.evaluate(neighborhood_, points) - bench_->em.evaluate(local_, points) -
           std::min(price_of(pair.a), price_of(pair.b));
  }

  void commit(const Pair& pair, const Gaussian<Dim>& merged, double net_loss) {
    Population<Dim>& population = bench_->population;
    population.gaussians[pair.a] = merged;
    population.gaussians[pair.b].weight = 0;
    // The split that would undo this merge is known to fail.
    History& history = population.histories[pair.a];
    history.area = cost_.area(merged);
    history.failed_split = population.fingerprint(pair.a);
    history.split_surplus = net_loss;
    touched_[pair.a] = touched_[pair.b] = true;
  }

  /// A light component that spans several others has no one partner to merge with.
  bool remove_stray() {
    const double light =
        std::max(6 * bench_->price.lowest(),
                 bench_->price.is_criterion() ? 0.6 / bench_->population.size() : 0);
    auto& gaussians = bench_->population.gaussians;
    for (int k = 0; k < gaussians.size(); ++k) {
      const double weight = gaussians[k].weight;
      bool& is_weak = bench_->population.histories[k].is_weak;
      is_weak = false;
      if (weight > std::min(0.5, light)) continue;
      const double loss =
          bench_->own_points.loss_without(k) / bench_->sample.weight + std::log1p(-weight);
      const double price = price_of(k);
      // One that never has its points to itself loses little on each.
      is_weak = loss < std::max(2.5 * price, 0.6 * weight);
      if (loss >= price) continue;
      gaussians[k].weight = 0;
      return true;
    }
    return false;
  }

  /// A pair that loses too much alone may do well without its lighter half, once the neighbors
  /// have moved to help.
  int merge_with_help(int most) {
    Population<Dim>& population = bench_->population;
    int count = 0;
    tried_.assign(population.size(), false);
    for (const Ranked& ranked : ranking_) {
      const Pair& pair = pairs_[ranked.index];
      if (count == most || ranked.key > most_help * bench_->price.usual()) break;
      if (touched_[pair.a] || touched_[pair.b] || tried_[pair.b]) continue;
      if (population.is_unchanged(pair.b, population.histories[pair.b].failed_merge)) continue;
      tried_[pair.b] = true;
      if (refit_without(pair)) {
        ++count;
      } else {
        population.histories[pair.b].failed_merge = population.fingerprint(pair.b);
      }
    }
    return count;
  }

  bool refit_without(const Pair& pair) {
    auto& gaussians = bench_->population.gaussians;
    constexpr int most_neighbors = 4;
    constexpr float nearby = 3;
    neighbors_.clear();
    for (int k = 0; k < gaussians.size(); ++k) {
      if (k == pair.a || k == pair.b || touched_[k]) continue;
      const float nearest = std::min(separation(pair.a, k), separation(pair.b, k));
      if (nearest < nearby) neighbors_.push_back({nearest, k});
    }
    if (neighbors_.empty()) return false;
    sort(neighbors_);
    int members[most_neighbors + 2] = {pair.a};
    int kept = 1;
    for (; kept <= most_neighbors && kept <= neighbors_.size(); ++kept) {
      members[kept] = neighbors_[kept - 1].index;
    }
    members[kept] = pair.b;
    const auto points = bench_->own_points.gather(members, kept + 1);
    neighborhood_.resize(kept + 1);
    double weight = 0;
    for (int i = 0; i <= kept; ++i) {
      neighborhood_[i] = gaussians[members[i]];
      weight += neighborhood_[i].weight;
    }
    local_ = neighborhood_;
    local_.resize(kept);

    auto& em = bench_->em;
    const double tolerance = 0.02 * bench_->price.usual();
    const double with = em.converge(neighborhood_, points, 4, tolerance) - price_of(pair.b);
    const double without = em.converge(local_, points, 20, tolerance);
    if (without <= with) return false;
    double found = 0;
    for (const auto& gaussian : local_) found += gaussian.weight;
    for (int i = 0; i < kept; ++i) {
      local_[i].weight *= weight / found;
      gaussians[members[i]] = local_[i];
      touched_[members[i]] = true;
    }
    commit(pair, local_[0], with - without);
    return true;
  }

  Workbench<Scalar, Dim>* bench_ = nullptr;
  MergeCost<Dim> cost_;
  kernel::Buffer<float> separations_;
  kernel::Buffer<Pair> pairs_;
  kernel::Buffer<bool> touched_;
  kernel::Buffer<bool> tried_;
  Ranking partners_;
  Ranking ranking_;
  Ranking neighbors_;
  Gaussians<Dim> neighborhood_;
  Gaussians<Dim> local_;
};

}  // namespace fastgmm::detail
