// The two moves that delete a component: one leaves the others as they are, and one refits them.
#pragma once

#include <algorithm>

#include "fastgmm/detail/moves/merge.hpp"

namespace fastgmm::detail {

/// Deletes a light component whose points the others explain nearly as well. Such a one may span
/// several others, and so has no partner to merge with.
template <class Scalar, int Dim>
class RemoveRedundant final : public Move<Scalar, Dim> {
 public:
  RemoveRedundant(const MergeCandidates<Dim>& candidates, const ComplexityPenalty<Dim>& penalty)
      : candidates_(candidates), penalty_(penalty) {}

  void select(const Population<Dim>& population, Proposals<Dim>& proposals) override {
    namespace tuned = tuning::removal;
    const double ordinary = std::max(tuned::light_of_mean / population.size(), tuned::light_weight);
    const double negligible = tuned::light_penalties * penalty_.lowest();
    heaviest_ = std::min(0.5, std::max(negligible, penalty_.is_criterion() ? ordinary : 0));
    // The heavy ones are listed too, so that `record` clears their flags.
    for (int k = 0; k < population.size(); ++k) proposals.add(k);
  }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override {
    const double weight = scorer.current()[0].weight;
    if (weight <= heaviest_) scorer.offer_removal(small_loss(weight, scorer.penalty_change({})));
  }

  void record(const Proposal<Dim>& proposal, Population<Dim>& population) override {
    const int k = proposal.replaced[0];
    const double limit = small_loss(population.gaussians[k].weight, proposal.penalty_change);
    population.states[k].is_nearly_redundant = -proposal.log_likelihood_change < limit;
  }

  /// Each loss was counted with the neighbors in place.
  bool conflict(const Proposal<Dim>& a, const Proposal<Dim>& b) const override {
    return candidates_.separation(a.replaced[0], b.replaced[0]) < tuning::merge::overlapping;
  }

 private:
  /// Below this loss, a component is nearly redundant.
  static double small_loss(double weight, double penalty_change) {
    return std::max(-tuning::removal::redundant_penalties * penalty_change,
                    tuning::removal::redundant_nats * weight);
  }

  const MergeCandidates<Dim>& candidates_;
  const ComplexityPenalty<Dim>& penalty_;
  double heaviest_ = 0;
};

/// Deletes the lighter of a pair that nearly merged, and runs EM on the other and on the pair's
/// neighbors, which may take over its points.
template <class Scalar, int Dim>
class DeleteAndRefit final : public Move<Scalar, Dim> {
 public:
  /// `pairs` is read at each `select`, best first.
  DeleteAndRefit(const MergeCandidates<Dim>& candidates, const Buffer<ComponentPair>& pairs,
                 double tabu_scale)
      : candidates_(candidates), pairs_(pairs), tabu_scale_(tabu_scale) {}

  /// Scoring is costly and neighborhoods overlap, so it selects only some that do not, and repeats.
  void select(const Population<Dim>& population, Proposals<Dim>& proposals) override {
    const auto is_busy = [&](int k) { return proposals.involved()[k] || proposals.is_changed(k); };
    for (const auto& [heavier, lighter] : pairs_) {
      if (is_busy(heavier) || is_busy(lighter)) continue;
      if (population.is_tabu(lighter, TabuKind::removal, tabu_scale_)) continue;
      TopK<Ranked, tuning::removal::most_neighbors> neighbors;
      for (int k = 0; k < population.size(); ++k) {
        if (k == heavier || k == lighter || proposals.is_changed(k)) continue;
        const float separation =
            std::min(candidates_.separation(heavier, k), candidates_.separation(lighter, k));
        if (separation < tuning::merge::overlapping) neighbors.offer({separation, k});
      }
      int group[tuning::removal::most_neighbors + 2] = {heavier};
      int count = 1;
      for (const Ranked& neighbor : neighbors) group[count++] = neighbor.index;
      group[count++] = lighter;
      if (std::none_of(group, group + count, is_busy)) proposals.add(group, count);
    }
  }

  bool repeats() const override { return true; }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override {
    // Without neighbors, this would be the merge that has already failed.
    if (scorer.current().size() == 2) return;
    const double tolerance = tuning::removal::tolerance * scorer.penalty().usual();
    scorer.candidate() = scorer.current();
    scorer.candidate().pop_back();
    scorer.measure_current({tuning::removal::steps_with, tolerance});
    scorer.offer({tuning::removal::steps_without, tolerance});
  }

  void record(const Proposal<Dim>& proposal, Population<Dim>& population) override {
    const int lighter = proposal.replaced[proposal.count - 1];
    population.make_tabu(lighter, TabuKind::removal);
    if (proposal.verdict == Verdict::accepted) forbid_undoing(proposal, population);
  }

 private:
  static_assert(tuning::removal::most_neighbors + 2 <= Proposal<Dim>::most_replaced);

  const MergeCandidates<Dim>& candidates_;
  const Buffer<ComponentPair>& pairs_;
  double tabu_scale_;
};

}  // namespace fastgmm::detail
