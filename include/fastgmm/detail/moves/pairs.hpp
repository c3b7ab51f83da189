// Finds each component's neighbors, and the pairs that are worth trying to merge.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/moves/proposal.hpp"
#include "fastgmm/detail/moves/soft_partition.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

struct ComponentPair {
  int heavier;
  int lighter;
};

/// A merge of components that overlap fully loses its whole Runnalls cost. One of components that
/// do not overlap regains the entropy of the choice between them. So a pair's separation,
/// cost / entropy, tells how few points they share. For equal components d standard deviations
/// apart it is log2(1 + d² / 4) / 2: 0.5 at d = 2, 1.2 at 4, 1.7 at 6, and 3 at 16.
///
/// Only components with points in a common tile are compared. A large mixture has its tiles sorted
/// in space, so the work is linear in its size.
template <int Dim>
class MergeCandidates {
 public:
  /// A component's neighbors of least separation, with that as their key.
  using Neighbors = TopK<Ranked, Proposal<Dim>::most_replaced - 1>;
  /// The most pairs for each component.
  static constexpr int partner_count = 2;

  /// Pairs each component with those whose merge may lose least.
  /// Pairs that are sure to lose more than `most_loss` are left out.
  template <class Scalar>
  void find(const Gaussians<Dim>& gaussians, const SoftPartition<Scalar, Dim>& partition,
            double most_loss) {
    const int size = gaussians.count();
    entries_.resize(size);
    for (int k = 0; k < size; ++k) entries_[k] = {cost_.log_det(gaussians[k])};
    members_.clear();
    last_member_.assign(partition.tile_count(), -1);
    for (int a = 0; a < size; ++a) {
      partition.for_each_tile(a, [&](Index tile) {
        for (int at = last_member_[tile]; at >= 0; at = members_[at].previous) {
          compare(gaussians, a, members_[at].component, most_loss);
        }
        members_.push_back({a, std::exchange(last_member_[tile], members_.count())});
      });
    }
    // A component that shares no tile may still have to go.
    for (int a = 0; a < size; ++a) {
      if (entries_[a].neighbors.size() > 0) continue;
      for (int b = 0; b < size; ++b) compare(gaussians, a, b, most_loss);
    }
    list_pairs(gaussians);
  }

  const Buffer<ComponentPair>& pairs() const { return pairs_; }
  const Neighbors& neighbors(int k) const { return entries_[k].neighbors; }

  void reserve(const Capacity& capacity) {
    entries_.reserve(capacity.components);
    pairs_.reserve(Index{partner_count} * capacity.components);
    members_.reserve(capacity.tiles() * capacity.components);
    last_member_.reserve(capacity.tiles());
  }

 private:
  struct Entry {
    double log_det = 0;
    /// The component that was last compared with this one.
    int compared = -1;
    Neighbors neighbors{};
    TopK<Ranked, partner_count> partners{};

    bool has_partner(int k) const {
      return std::any_of(partners.begin(), partners.end(),
                         [k](const Ranked& r) { return r.index == k; });
    }
  };

  /// A component with points in a tile. Those of one tile form a list, from the last backward.
  struct Member {
    int component;
    int previous;
  };

  void compare(const Gaussians<Dim>& gaussians, int a, int b, double most_loss) {
    if (a == b || std::exchange(entries_[b].compared, a) == a) return;
    const double cost = cost_(gaussians[a], entries_[a].log_det, gaussians[b], entries_[b].log_det);
    const double wa = gaussians[a].weight;
    const double wb = gaussians[b].weight;
    const double entropy = wa * std::log1p(wb / wa) + wb * std::log1p(wa / wb);
    for (const auto& [k, other] : {std::pair{a, b}, std::pair{b, a}}) {
      entries_[k].neighbors.offer({cost / entropy, other});
      if (cost - entropy > most_loss) continue;
      entries_[k].partners.offer({cost - entropy, other});
    }
  }

  /// Lists each pair once.
  void list_pairs(const Gaussians<Dim>& gaussians) {
    pairs_.clear();
    for (int k = 0; k < gaussians.size(); ++k) {
      for (const auto& [loss, other] : entries_[k].partners) {
        if (other < k && entries_[other].has_partner(k)) continue;
        const bool is_heavier = gaussians[k].weight >= gaussians[other].weight;
        pairs_.push_back(is_heavier ? ComponentPair{k, other} : ComponentPair{other, k});
      }
    }
  }

  MergeCost<Dim> cost_;
  Buffer<Entry> entries_;
  Buffer<ComponentPair> pairs_;
  Buffer<Member> members_;
  Buffer<int> last_member_;
};

}  // namespace fastgmm::detail
