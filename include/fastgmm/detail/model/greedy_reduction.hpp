// Greedy mixture reduction by Runnalls's merge cost.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/support/checks.hpp"

namespace fastgmm::detail {

/// Merges the cheapest pair of Gaussians, one pair a call. Each Gaussian remembers its cheapest
/// partner, so a merge evaluates about K pairs and not K².
template <int Dim>
class GreedyReduction {
 public:
  explicit GreedyReduction(Gaussians<Dim>& gaussians) : gaussians_(gaussians) {
    for (const auto& gaussian : gaussians) entries_.push_back({cost_.log_det(gaussian)});
    for (int k = 0; k < gaussians.count(); ++k) find_partner(k, k);
  }

  void merge_cheapest() {
    int a = cheapest();
    // A stale cost is a lower bound, so it needs refreshing only once it comes first.
    for (; entries_[a].partner == stale; a = cheapest()) find_partner(a, gaussians_.count());
    const int b = std::max(a, entries_[a].partner);
    a = std::min(a, entries_[a].partner);
    merge(gaussians_[a], gaussians_[b], gaussians_[a]);
    entries_[a].log_det = cost_.log_det(gaussians_[a]);
    gaussians_.erase(b);
    entries_.erase(b);
    for (Entry& entry : entries_) {
      if (entry.partner == a || entry.partner == b) entry.partner = stale;
      if (entry.partner > b) --entry.partner;
    }
    find_partner(a, gaussians_.count());
  }

 private:
  static constexpr int stale = -1;
  static constexpr double unknown = std::numeric_limits<double>::max();

  struct Entry {
    double log_det = 0;
    double cost = unknown;
    int partner = stale;
  };

  int cheapest() const {
    const auto cheaper = [](const Entry& a, const Entry& b) { return a.cost < b.cost; };
    return static_cast<int>(std::min_element(entries_.begin(), entries_.end(), cheaper) -
                            entries_.begin());
  }

  /// Finds the cheapest partner of k among the first `count` Gaussians, and offers k to each.
  void find_partner(int k, int count) {
    entries_[k] = {entries_[k].log_det};
    for (int other = 0; other < count; ++other) {
      if (other == k) continue;
      const double cost =
          cost_(gaussians_[k], entries_[k].log_det, gaussians_[other], entries_[other].log_det);
      if (!is_finite(cost)) throw_invalid_argument("the components are too far apart to merge");
      if (cost < entries_[k].cost) entries_[k] = {entries_[k].log_det, cost, other};
      if (cost < entries_[other].cost) entries_[other] = {entries_[other].log_det, cost, k};
    }
  }

  Gaussians<Dim>& gaussians_;
  Buffer<Entry> entries_;
  MergeCost<Dim> cost_;
};

}  // namespace fastgmm::detail
