// Chooses the components that can go: merged with another, or handed to their neighbors.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/learn/pairs.hpp"
#include "fastgmm/learn/workbench.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Merges {
 public:
  /// Makes the merges that lose less than they save, and some more if the mixture is over its cap.
  /// Returns how many it made.
  int run(Workbench<Scalar, Dim>& bench, bool with_help) {
    bench_ = &bench;
    Population<Dim>& population = bench.population;
    const int most = population.size() - bench.options.min_components;
    if (most <= 0) return 0;
    const double hopeless = (with_help ? most_help : 1) * bench.price.usual();
    pairs_ = &finder_.find(population.gaussians,
                           bench.excess() > 0 ? std::numeric_limits<double>::max() : hopeless);
    bench.find_own_points(nullptr);
    prices_.resize(population.size());
    for (int k = 0; k < population.size(); ++k) {
      prices_[k] =
          bench.price.hysteresis * bench.price.of(population.gaussians[k], population.gaussians, k);
    }
    ranking_.resize(pairs_->size());
    bench.share_out(pairs_->size(), [this](int i, Desk<Scalar, Dim>& desk, int /*worker*/) {
      ranking_[i] = {net_loss((*pairs_)[i], desk), i};
    });
    sort(ranking_);

    touched_.assign(population.size(), false);
    int count = merge_pairs(most);
    if (count == 0) count = remove_strays(most);
    if (count == 0 && with_help) count = merge_with_help(most);
    population.remove_dead();
    return count;
  }

 private:
  /// In prices: the most that neighbors are expected to win back after a merge.
  static constexpr double most_help = 4;
  /// Components less separate than this share points.
  static constexpr float nearby = 3;

  /// The log-likelihood lost on the pair's own points, less the price saved.
  double net_loss(const Pair& pair, Desk<Scalar, Dim>& desk) const {
    const int both[] = {pair.a, pair.b};
    const auto points = bench_->own_points.gather(both, 2, desk.gathered);
    const auto& gaussians = bench_->population.gaussians;
    desk.before.resize(2);
    desk.before[0] = gaussians[pair.a];
    desk.before[1] = gaussians[pair.b];
    desk.after.resize(1);
    merge(gaussians[pair.a], gaussians[pair.b], desk.after[0]);
    return desk.em.evaluate(desk.before, points) - desk.em.evaluate(desk.after, points) -
           std::min(prices_[pair.a], prices_[pair.b]);
  }

  int merge_pairs(int most) {
    auto& gaussians = bench_->population.gaussians;
    // Later merges are better chosen after EM has absorbed the first.
    const int required =
        std::min(bench_->excess(), std::max(bench_->excess() / 2, 1 + gaussians.size() / 32));
    int count = 0;
    for (const Ranked& ranked : ranking_) {
      const Pair& pair = (*pairs_)[ranked.index];
      if (count == most || (ranked.key >= 0 && count >= required)) break;
      if (touched_[pair.a] || touched_[pair.b]) continue;
      merge(gaussians[pair.a], gaussians[pair.b], gaussians[pair.a]);
      commit(pair, ranked.key);
      ++count;
    }
    return count;
  }

  /// Call with the result in `pair.a`.
  void commit(const Pair& pair, double net_loss) {
    Population<Dim>& population = bench_->population;
    population.gaussians[pair.b].weight = 0;
    // The split that would undo this merge is known to fail.
    History& history = population.histories[pair.a];
    history.area = cost_.area(population.gaussians[pair.a]);
    history.failed_split = population.fingerprint(pair.a);
    history.split_surplus = net_loss;
    touched_[pair.a] = touched_[pair.b] = true;
  }

  /// A light component that spans several others has no one partner to merge with.
  int remove_strays(int most) {
    auto& gaussians = bench_->population.gaussians;
    // Below the average, or among many components a few times it.
    const double ordinary =
        bench_->price.is_criterion() ? std::max(0.6 / gaussians.size(), 0.04) : 0;
    const double light = std::min(0.5, std::max(6 * bench_->price.lowest(), ordinary));
    const double total = bench_->sample.weight;
    int count = 0;
    for (int k = 0; k < gaussians.size() && count < most; ++k) {
      const double weight = gaussians[k].weight;
      bool& is_weak = bench_->population.histories[k].is_weak;
      is_weak = false;
      if (weight > light || touched_[k]) continue;
      // One that never has its points to itself loses little on each.
      const double little = std::max(2.5 * prices_[k], 0.6 * weight);
      const double freed = -std::log1p(-weight);
      const double loss =
          bench_->own_points.loss_without(k, (little + freed) * total) / total - freed;
      is_weak = loss < little;
      if (loss >= prices_[k]) continue;
      // Its neighbors' losses were counted with it in place.
      for (int other = 0; other < gaussians.size(); ++other)
        touched_[other] |= finder_.separation(k, other) < nearby;
      gaussians[k].weight = 0;
      ++count;
    }
    return count;
  }

  /// A pair that loses too much alone may do well without its lighter half, once the neighbors
  /// have moved to help.
  int merge_with_help(int most) {
    Population<Dim>& population = bench_->population;
    int count = 0;
    for (const Ranked& ranked : ranking_) {
      const Pair& pair = (*pairs_)[ranked.index];
      if (count == most || ranked.key > most_help * bench_->price.usual()) break;
      if (touched_[pair.a] || touched_[pair.b]) continue;
      if (population.is_unchanged(pair.b, population.histories[pair.b].failed_merge)) continue;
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
    neighbors_.clear();
    for (int k = 0; k < gaussians.size(); ++k) {
      if (k == pair.a || k == pair.b || touched_[k]) continue;
      const float nearest = std::min(finder_.separation(pair.a, k), finder_.separation(pair.b, k));
      if (nearest < nearby) neighbors_.push_back({nearest, k});
    }
    if (neighbors_.empty()) return false;
    sort(neighbors_);
    int members[most_neighbors + 2] = {pair.a};
    int kept = 1;
    for (; kept <= most_neighbors && kept <= neighbors_.size(); ++kept)
      members[kept] = neighbors_[kept - 1].index;
    members[kept] = pair.b;

    Desk<Scalar, Dim>& desk = *bench_;
    const auto points = bench_->own_points.gather(members, kept + 1, desk.gathered);
    desk.before.resize(kept + 1);
    for (int i = 0; i <= kept; ++i) desk.before[i] = gaussians[members[i]];
    const double weight = total_weight(desk.before);
    desk.after = desk.before;
    desk.after.resize(kept);
    // The neighbors start at rest with the pair whole, and far from it without.
    constexpr int steps_with = 4;
    constexpr int steps_without = 20;
    const double tolerance = 0.02 * desk.price.usual();
    const double with =
        desk.em.converge(desk.before, points, steps_with, tolerance) - prices_[pair.b];
    const double without = desk.em.converge(desk.after, points, steps_without, tolerance);
    if (without <= with) return false;
    scale_weights(desk.after, weight);
    for (int i = 0; i < kept; ++i) {
      gaussians[members[i]] = desk.after[i];
      touched_[members[i]] = true;
    }
    commit(pair, with - without);
    return true;
  }

  Workbench<Scalar, Dim>* bench_ = nullptr;
  const kernel::Buffer<Pair>* pairs_ = nullptr;
  Pairs<Dim> finder_;
  MergeCost<Dim> cost_;
  kernel::Buffer<double> prices_;
  kernel::Buffer<bool> touched_;
  Ranking ranking_;
  Ranking neighbors_;
};

}  // namespace fastgmm::detail
