// Which pairs of components are worth trying to merge.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fastgmm/detail/kernel/parallel_em.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

/// `a` is the heavier.
struct Pair {
  int a;
  int b;
};

/// A merge loses between its cost less the entropy of the choice between the two (no overlap) and
/// its whole cost (full overlap). So cost / entropy tells how separate two components are.
template <int Dim>
class Pairs {
 public:
  /// Pairs each component with its two closest and with its cheapest, unless they are sure to lose
  /// more than `most_loss`.
  const Buffer<Pair>& find(const Gaussians<Dim>& gaussians, double most_loss, ThreadPool& workers) {
    constexpr int many = 32;
    bool only_nearby = gaussians.count() > many;
    do {
      compare_all(gaussians, most_loss, only_nearby, workers);
      choose_partners(gaussians.count());
      list_pairs(gaussians);
    } while (pairs_.empty() && std::exchange(only_nearby, false));
    return pairs_;
  }

  /// Components less separate than this share points.
  static constexpr float nearby = 3;

  float separation(int a, int b) const {
    return a == b ? apart : comparisons_[place(std::max(a, b), std::min(a, b))].separation;
  }

 private:
  static constexpr float apart = 1e6;
  /// Six deviations between two equal components.
  static constexpr double distant = 18;
  static constexpr float hopeless = std::numeric_limits<float>::max();
  static constexpr int partner_count = 3;

  struct Comparison {
    float separation = apart;
    float likely_loss = hopeless;
  };

  /// In the lower triangle, for b < a.
  static Index place(int a, int b) { return triangle(a - 1) + b; }

  void compare_all(const Gaussians<Dim>& gaussians, double most_loss, bool only_nearby,
                   ThreadPool& workers) {
    const int size = gaussians.count();
    comparisons_.resize(place(size, 0));
    areas_.resize(size);
    for (int a = 0; a < size; ++a) areas_[a] = costs_[0].log_det(gaussians[a]);
    constexpr double operations_per_pair = 500;
    const bool shared =
        workers.should_parallelize(operations_per_pair * static_cast<double>(comparisons_.size()));
    if (shared) costs_.prepare(workers.threads());
    workers.for_each(size, shared, [&](Index row, int worker) {
      const int a = size - 1 - static_cast<int>(row);
      for (int b = 0; b < a; ++b) {
        Comparison& found = comparisons_[place(a, b)] = {};
        if (only_nearby && is_apart(gaussians[a], gaussians[b], distant)) continue;
        const double cost = costs_[worker](gaussians[a], areas_[a], gaussians[b], areas_[b]);
        const double wa = gaussians[a].weight;
        const double wb = gaussians[b].weight;
        const double entropy = wa * std::log1p(wb / wa) + wb * std::log1p(wa / wb);
        found.separation = static_cast<float>(std::min<double>(cost / entropy, apart));
        // Neighbors overlap a little, so a loss lies nearer to its lower bound.
        if (cost - entropy <= most_loss) {
          found.likely_loss = static_cast<float>(cost - 0.75 * entropy);
        }
      }
    });
  }

  void choose_partners(int size) {
    partners_.assign(Index{size} * partner_count, {std::numeric_limits<double>::max(), -1});
    for (int a = 0; a < size; ++a) {
      for (int b = 0; b < a; ++b) {
        const auto [ratio, loss] = comparisons_[place(a, b)];
        if (loss == hopeless) continue;
        offer(a, b, ratio, loss);
        offer(b, a, ratio, loss);
      }
    }
  }

  void list_pairs(const Gaussians<Dim>& gaussians) {
    pairs_.clear();
    for (int k = 0; k < gaussians.count(); ++k) {
      for (int i = 0; i < partner_count; ++i) {
        const int other = partners_[partner_count * k + i].index;
        if (other < 0 || names(k, other, i) || (other < k && names(other, k, partner_count))) {
          continue;
        }
        pairs_.push_back(gaussians[k].weight >= gaussians[other].weight ? Pair{k, other}
                                                                        : Pair{other, k});
      }
    }
  }

  void offer(int to, int other, double ratio, double loss) {
    Ranked* best = partners_.data() + partner_count * to;
    best[1] = std::min(best[1], Ranked{ratio, other});
    if (best[1] < best[0]) std::swap(best[0], best[1]);
    best[2] = std::min(best[2], Ranked{loss, other});
  }

  /// Whether one of k's first `count` partners is `other`.
  bool names(int k, int other, int count) const {
    const Ranked* first = partners_.data() + partner_count * k;
    return std::any_of(first, first + count, [other](const Ranked& r) { return r.index == other; });
  }

  PerWorker<MergeCost<Dim>> costs_;
  Buffer<double> areas_;
  Buffer<Comparison> comparisons_;
  Buffer<Pair> pairs_;
  Ranking partners_;
};

}  // namespace fastgmm::detail
