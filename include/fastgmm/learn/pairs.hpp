// Which pairs of components are worth trying to merge.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/learn/ranking.hpp"
#include "fastgmm/model/merge.hpp"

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
  const kernel::Buffer<Pair>& find(const Gaussians<Dim>& gaussians, double most_loss) {
    constexpr int many = 32;
    compare(gaussians, most_loss, gaussians.size() > many);
    if (pairs_.empty() && gaussians.size() > many) compare(gaussians, most_loss, false);
    return pairs_;
  }

  float separation(int a, int b) const { return separations_[Index{a} * areas_.size() + b]; }

 private:
  static constexpr float apart = 1e6;
  /// Six deviations between two equal components.
  static constexpr double distant = 18;
  static constexpr int partner_count = 3;

  void compare(const Gaussians<Dim>& gaussians, double most_loss, bool only_nearby) {
    const int size = gaussians.size();
    separations_.assign(Index{size} * size, apart);
    partners_.assign(Index{size} * partner_count, {std::numeric_limits<double>::max(), -1});
    areas_.resize(size);
    for (int a = 0; a < size; ++a) {
      areas_[a] = cost_.area(gaussians[a]);
      for (int b = 0; b < a; ++b) {
        if (only_nearby && is_apart(gaussians[a], gaussians[b], distant)) continue;
        const double cost = cost_(gaussians[a], areas_[a], gaussians[b], areas_[b]);
        const double wa = gaussians[a].weight;
        const double wb = gaussians[b].weight;
        const double entropy = wa * std::log1p(wb / wa) + wb * std::log1p(wa / wb);
        const double ratio = std::min<double>(cost / entropy, apart);
        separations_[Index{a} * size + b] = separations_[Index{b} * size + a] =
            static_cast<float>(ratio);
        if (cost - entropy > most_loss) continue;
        // Neighbors overlap a little, so a loss lies nearer to its lower bound.
        const double likely_loss = cost - 0.75 * entropy;
        offer(a, b, ratio, likely_loss);
        offer(b, a, ratio, likely_loss);
      }
    }
    pairs_.clear();
    for (int k = 0; k < size; ++k) {
      for (int i = 0; i < partner_count; ++i) {
        const int other = partners_[partner_count * k + i].index;
        if (other < 0 || names(k, other, i) || (other < k && names(other, k, partner_count)))
          continue;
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

  MergeCost<Dim> cost_;
  kernel::Buffer<double> areas_;
  kernel::Buffer<float> separations_;
  kernel::Buffer<Pair> pairs_;
  Ranking partners_;
};

}  // namespace fastgmm::detail
