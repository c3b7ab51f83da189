// Chooses the components that can go: merged with another, or handed to their neighbors.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/moves/remove.hpp"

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
                           bench.excess() > 0 ? std::numeric_limits<double>::max() : hopeless,
                           bench.em.executor.workers);
    bench.find_own_points(nullptr);
    prices_.resize(population.size());
    losses_.assign(population.size(), std::numeric_limits<double>::max());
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
        std::min(bench_->excess(), std::max(bench_->excess() / 2, 1 + gaussians.count() / 32));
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
    history.area = cost_.log_det(population.gaussians[pair.a]);
    history.failed_split = population.fingerprint(pair.a);
    history.split_surplus = net_loss;
    touched_[pair.a] = touched_[pair.b] = true;
  }

  /// A light component that spans several others has no one partner to merge with.
  int remove_strays(int most) {
    auto& gaussians = bench_->population.gaussians;
    // Below the average, or among many components a few times it.
    const double ordinary =
        bench_->price.is_criterion() ? std::max(0.6 / gaussians.count(), 0.04) : 0;
    const double light = std::min(0.5, std::max(6 * bench_->price.lowest(), ordinary));
    const double total = bench_->sample.weight;
    bench_->share_out(gaussians.count(), [&](int k, Desk<Scalar, Dim>& /*desk*/, int /*worker*/) {
      const double weight = gaussians[k].weight;
      // One that never has its points to itself loses little on each.
      const double little = std::max(2.5 * prices_[k], 0.6 * weight);
      if (weight <= light) {
        const double freed = -std::log1p(-weight);
        losses_[k] = bench_->own_points.loss_without(k, (little + freed) * total) / total - freed;
      }
      bench_->population.histories[k].is_weak = losses_[k] < little;
    });
    int count = 0;
    for (int k = 0; k < gaussians.count() && count < most; ++k) {
      if (touched_[k]) bench_->population.histories[k].is_weak = false;
      if (touched_[k] || losses_[k] >= prices_[k]) continue;
      // Its neighbors' losses were counted with it in place.
      for (int other = 0; other < gaussians.count(); ++other) {
        touched_[other] |= finder_.separation(k, other) < finder_.nearby;
      }
      gaussians[k].weight = 0;
      ++count;
    }
    return count;
  }

  /// A pair that loses too much alone may do well without its lighter half, once the neighbors
  /// have moved to help.
  int merge_with_help(int most) {
    int count = 0;
    while (count < most && list_handovers()) {
      bench_->share_out(handovers_.size(), [this](int i, Desk<Scalar, Dim>& desk, int /*worker*/) {
        handovers_[i].try_out(*bench_, desk, prices_[handovers_[i].pair.b]);
      });
      for (const Handover<Dim>& handover : handovers_) {
        if (count == most || handover.net_loss >= 0) continue;
        for (const int k : handover) touched_[k] = true;
        handover.apply(bench_->population.gaussians);
        commit(handover.pair, handover.net_loss);
        ++count;
      }
    }
    return count;
  }

  /// The most promising that are untried and share no component. False if none is left.
  bool list_handovers() {
    Population<Dim>& population = bench_->population;
    handovers_.clear();
    busy_ = touched_;
    for (const Ranked& ranked : ranking_) {
      const Pair& pair = (*pairs_)[ranked.index];
      if (ranked.key > most_help * bench_->price.usual()) break;
      History& lighter = population.histories[pair.b];
      if (busy_[pair.a] || busy_[pair.b] || population.is_unchanged(pair.b, lighter.failed_merge)) {
        continue;
      }
      const Handover<Dim> handover(pair, finder_, touched_);
      if (std::any_of(handover.begin(), handover.end(), [this](int k) { return busy_[k]; })) {
        continue;
      }
      for (const int k : handover) busy_[k] = true;
      lighter.failed_merge = population.fingerprint(pair.b);
      handovers_.push_back(handover);
    }
    return !handovers_.empty();
  }

  Workbench<Scalar, Dim>* bench_ = nullptr;
  const Buffer<Pair>* pairs_ = nullptr;
  Pairs<Dim> finder_;
  MergeCost<Dim> cost_;
  Buffer<double> prices_;
  Buffer<double> losses_;
  /// Changed by a move of this round; and that, or part of a listed handover.
  Buffer<bool> touched_;
  Buffer<bool> busy_;
  Ranking ranking_;
  Buffer<Handover<Dim>> handovers_;
};

}  // namespace fastgmm::detail
