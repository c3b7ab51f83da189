// The merge move: the Gaussian with a pair's moments replaces the pair, if it loses less than one
// component's penalty.
#pragma once

#include "fastgmm/detail/moves/move.hpp"
#include "fastgmm/detail/moves/pairs.hpp"

namespace fastgmm::detail {

/// After two components have become the proposal's first, the split that would undo that is known
/// to fail.
template <int Dim>
void forbid_undoing(const Proposal<Dim>& accepted, Population<Dim>& population) {
  const int k = accepted.replaced[0];
  ComponentState& state = population.states[k];
  state.log_det = MergeCost<Dim>().log_det(population.gaussians[k]);
  population.make_tabu(k, TabuKind::split);
  state.split_gain = -accepted.gain();
}

template <class Scalar, int Dim>
class Merge final : public Move<Scalar, Dim> {
 public:
  /// The best `forced` merges are made even at a loss.
  Merge(const MergeCandidates<Dim>& candidates, int forced)
      : candidates_(candidates), forced_(forced) {}

  void select(const Population<Dim>& /*population*/, Proposals<Dim>& proposals) override {
    for (const ComponentPair& pair : candidates_.pairs()) {
      const int both[] = {pair.heavier, pair.lighter};
      proposals.add(both, 2);
    }
  }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override {
    scorer.candidate().resize(1);
    merge(scorer.current()[0], scorer.current()[1], scorer.candidate()[0]);
    scorer.measure_current(no_em);
    scorer.offer(no_em);
  }

  void record(const Proposal<Dim>& proposal, Population<Dim>& population) override {
    if (proposal.verdict == Verdict::accepted) forbid_undoing(proposal, population);
  }

  int forced_count() const override { return forced_; }

 private:
  const MergeCandidates<Dim>& candidates_;
  int forced_;
};

}  // namespace fastgmm::detail
