// Chooses the pairs of components that are worth trying to merge, from their parameters alone.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fastgmm/detail/kernel/packed_mixture.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/search/tuning.hpp"
#include "fastgmm/detail/support/per_worker.hpp"
#include "fastgmm/detail/support/ranking.hpp"
#include "fastgmm/detail/support/thread_pool.hpp"

namespace fastgmm::detail {

struct ComponentPair {
  int heavier;
  int lighter;
};

/// A merge of components that overlap fully loses its whole Runnalls cost. One of components that
/// do not overlap regains the entropy of the choice between them. So a pair's separation,
/// cost / entropy, tells how few points they share. For equal components d standard deviations
/// apart it is log2(1 + d² / 4) / 2: 0.5 at d = 2, 1.2 at 4, 1.7 at 6, and 3 at 16.
template <int Dim>
class MergeCandidates {
 public:
  /// The most pairs for each component.
  static constexpr int partner_count = 3;

  /// Pairs each component with the two components of least separation from it, and with the one
  /// whose merge is expected to lose least. Pairs that are sure to lose more than `most_loss` are
  /// left out.
  void find(const Gaussians<Dim>& gaussians, double most_loss, ThreadPool& workers) {
    bool only_nearby = gaussians.size() > tuning::merge::many;
    do {
      compare_all(gaussians, most_loss, only_nearby, workers);
      choose_partners(gaussians.count());
      list_pairs(gaussians);
    } while (pairs_.empty() && std::exchange(only_nearby, false));
  }

  const Buffer<ComponentPair>& pairs() const { return pairs_; }

  /// A component is not its own neighbor, so this is very large for a == b.
  float separation(int a, int b) const {
    return a == b ? apart : comparisons_[place(std::max(a, b), std::min(a, b))].separation;
  }

  void reserve(int components) {
    log_dets_.reserve(components);
    comparisons_.reserve(place(components, 0));
    pairs_.reserve(Index{partner_count} * components);
    partners_.reserve(components);
  }

 private:
  static constexpr float apart = 1e6;
  static constexpr float hopeless = std::numeric_limits<float>::max();

  struct Comparison {
    float separation = apart;
    float likely_loss = hopeless;
  };

  struct Partners {
    TopK<Ranked, partner_count - 1> closest;
    TopK<Ranked, 1> cheapest;

    bool is_close(int k) const {
      return std::any_of(closest.begin(), closest.end(),
                         [k](const Ranked& r) { return r.index == k; });
    }
    bool has(int k) const { return is_close(k) || (cheapest.is_full() && cheapest[0].index == k); }
  };

  /// The index in the lower triangle, for b < a.
  static Index place(int a, int b) { return triangle(a - 1) + b; }

  void compare_all(const Gaussians<Dim>& gaussians, double most_loss, bool only_nearby,
                   ThreadPool& workers) {
    const int size = gaussians.count();
    comparisons_.resize(place(size, 0));
    log_dets_.resize(size);
    for (int a = 0; a < size; ++a) log_dets_[a] = costs_[0].log_det(gaussians[a]);
    constexpr double operations_per_pair = 500;
    const bool parallel =
        workers.should_parallelize(operations_per_pair * static_cast<double>(comparisons_.size()));
    if (parallel) costs_.prepare(workers.threads());
    workers.for_each(size, parallel, [&](Index row, int worker) {
      const int a = size - 1 - static_cast<int>(row);
      for (int b = 0; b < a; ++b) {
        Comparison& found = comparisons_[place(a, b)] = {};
        if (only_nearby && is_apart(gaussians[a], gaussians[b], tuning::merge::distant)) continue;
        const double cost = costs_[worker](gaussians[a], log_dets_[a], gaussians[b], log_dets_[b]);
        const double wa = gaussians[a].weight;
        const double wb = gaussians[b].weight;
        const double entropy = wa * std::log1p(wb / wa) + wb * std::log1p(wa / wb);
        found.separation = static_cast<float>(std::min<double>(cost / entropy, apart));
        if (cost - entropy <= most_loss) {
          found.likely_loss = static_cast<float>(cost - tuning::merge::entropy_share * entropy);
        }
      }
    });
  }

  void choose_partners(int size) {
    partners_.assign(size, {});
    for (int a = 0; a < size; ++a) {
      for (int b = 0; b < a; ++b) {
        const Comparison& found = comparisons_[place(a, b)];
        if (found.likely_loss == hopeless) continue;
        for (const auto& [k, other] : {std::pair{a, b}, std::pair{b, a}}) {
          partners_[k].closest.offer({found.separation, other});
          partners_[k].cheapest.offer({found.likely_loss, other});
        }
      }
    }
  }

  /// Lists each pair once.
  void list_pairs(const Gaussians<Dim>& gaussians) {
    pairs_.clear();
    for (int k = 0; k < gaussians.size(); ++k) {
      const auto add = [&](int other) {
        if (other < k && partners_[other].has(k)) return;
        const bool is_heavier = gaussians[k].weight >= gaussians[other].weight;
        pairs_.push_back(is_heavier ? ComponentPair{k, other} : ComponentPair{other, k});
      };
      for (const Ranked& partner : partners_[k].closest) add(partner.index);
      for (const Ranked& partner : partners_[k].cheapest) {
        if (!partners_[k].is_close(partner.index)) add(partner.index);
      }
    }
  }

  PerWorker<MergeCost<Dim>> costs_;
  Buffer<double> log_dets_;
  Buffer<Comparison> comparisons_;
  Buffer<Partners> partners_;
  Buffer<ComponentPair> pairs_;
};

}  // namespace fastgmm::detail
