// The removal move: a component is deleted, and its neighbors take over its points.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/moves/merge.hpp"

namespace fastgmm::detail {

/// Lists the components that the others could do without, by what the log-likelihood loses if they
/// take its points as they stand, and share its weight. Those that lose over `penalty` are left
/// out, unless the neighbors may be refitted, which seldom wins back more than a nat on each point.
template <class Scalar, int Dim>
void find_dispensable(const Population<Dim>& population,
                      const SoftPartition<Scalar, Dim>& partition, double penalty, bool refits,
                      Ranking& losses) {
  losses.clear();
  for (int k = 0; k < population.size(); ++k) {
    const double weight = population.gaussians[k].weight;
    if (weight > 0.5 || (refits && population.is_tabu(k, TabuKind::removal, 1))) continue;
    const double most = penalty + (refits ? weight : 0);
    const double regained = -std::log1p(-weight);
    const double loss = partition.loss_without(k, most + regained) - regained;
    if (loss < most) losses.push_back({loss, k});
  }
  sort(losses);
}

/// Such a component may lie between several others, or span them, and so has no partner to merge
/// with.
template <class Scalar, int Dim>
class Removal final : public Move<Scalar, Dim> {
 public:
  /// `losses` come from `find_dispensable`. The neighbors get EM only if it `refits`.
  Removal(const MergeCandidates<Dim>& candidates, const Ranking& losses, bool refits)
      : candidates_(candidates), losses_(losses), refits_(refits) {}

  /// Neighborhoods overlap, so it selects only some that do not, and repeats.
  void select(const Population<Dim>& population, Proposals<Dim>& proposals) override {
    const auto is_busy = [&](int k) { return proposals.involved()[k] || proposals.is_changed(k); };
    for (const Ranked& loss : losses_) {
      if (has_selected_ && population.is_tabu(loss.index, TabuKind::removal, 1)) continue;
      int group[Proposal<Dim>::most_replaced] = {};
      int count = 0;
      for (const Ranked& neighbor : candidates_.neighbors(loss.index)) {
        group[count++] = neighbor.index;
      }
      group[count++] = loss.index;
      if (std::none_of(group, group + count, is_busy)) proposals.add(group, count);
    }
    has_selected_ = true;
  }

  bool repeats() const override { return refits_; }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override {
    const int deleted = *(scorer.proposal().end() - 1);
    const auto is_deleted = [deleted](const Ranked& loss) { return loss.index == deleted; };
    scorer.candidate() = scorer.current();
    scorer.candidate().pop_back();
    scorer.offer_scored(-std::find_if(losses_.begin(), losses_.end(), is_deleted)->key);
    if (!refits_ || scorer.proposal().gain() > 0) return;
    // The neighbors start converged with the component, and far from converged without it.
    scorer.measure_current({tuning::convergence::short_steps});
    scorer.offer(scorer.until_settled());
  }

  void record(const Proposal<Dim>& proposal, Population<Dim>& population) override {
    population.make_tabu(*(proposal.end() - 1), TabuKind::removal);
    if (proposal.verdict == Verdict::accepted) forbid_undoing(proposal, population);
  }

 private:
  const MergeCandidates<Dim>& candidates_;
  const Ranking& losses_;
  bool refits_;
  bool has_selected_ = false;
};

}  // namespace fastgmm::detail
