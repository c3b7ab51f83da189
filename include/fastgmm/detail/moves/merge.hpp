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
  /// The best `forced` merges are made even at a loss. `failed_pairs` receives the pairs that fail
  /// with a gain of at least `least_gain`, best first.
  Merge(const MergeCandidates<Dim>& candidates, int forced, double least_gain,
        Buffer<ComponentPair>& failed_pairs)
      : candidates_(candidates),
        forced_(forced),
        least_gain_(least_gain),
        failed_pairs_(failed_pairs) {
    failed_pairs.clear();
  }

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
    if (proposal.verdict == Verdict::accepted) {
      forbid_undoing(proposal, population);
    } else if (proposal.gain() >= least_gain_) {
      failed_pairs_.push_back({proposal.replaced[0], proposal.replaced[1]});
    }
  }

  int forced_count() const override { return forced_; }

 private:
  const MergeCandidates<Dim>& candidates_;
  int forced_;
  double least_gain_;
  Buffer<ComponentPair>& failed_pairs_;
};

}  // namespace fastgmm::detail
