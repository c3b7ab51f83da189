// Scores a proposal by EM on the points of the components that it would replace.
#pragma once

#include <cmath>
#include <utility>

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/em/penalty.hpp"
#include "fastgmm/detail/model/children.hpp"
#include "fastgmm/detail/moves/proposal.hpp"
#include "fastgmm/detail/moves/soft_partition.hpp"

namespace fastgmm::detail {

/// The memory that one thread needs to score proposals.
template <class Scalar, int Dim>
struct ScorerScratch {
  Tiles<Scalar> points;
  Gaussians<Dim> current;
  Gaussians<Dim> candidate;

  /// `group` is the most components on either side of a proposal.
  void reserve(const Capacity& capacity, int group) {
    // The points of overlapping components are listed once for each of them.
    points.reserve(capacity.dim, group * capacity.tiles());
    current.reserve(group);
    candidate.reserve(group);
  }
};

/// What every proposal of a round is scored against.
template <class Scalar, int Dim>
struct ScoringInputs {
  const Gaussians<Dim>& mixture;
  const SoftPartition<Scalar, Dim>& partition;
  const ComplexityPenalty<Dim>& penalty;
};

/// Works on one proposal. A move calls `measure_current`, and then, for each result that it wants
/// to try, fills `candidate()` and calls `offer`. The proposal keeps the best.
///
/// The gain is the log-likelihood of the result on these points, less that of the current
/// components, less the change in the penalty. `limits` say how much EM each side gets first.
/// Extra EM alone gains a little, and a result of the same size pays no penalty. So such a move
/// must give both sides the same limits, and pass a `least_gain`.
template <class Scalar, int Dim>
class ProposalScorer {
 public:
  ProposalScorer(const ScoringInputs<Scalar, Dim>& inputs, Em<Scalar, Dim>& em,
                 ScorerScratch<Scalar, Dim>& scratch, Proposal<Dim>& proposal)
      : inputs_(inputs), em_(em), scratch_(scratch), proposal_(proposal) {
    scratch.current.resize(proposal.count);
    for (int i = 0; i < proposal.count; ++i) {
      scratch.current[i] = inputs.mixture[proposal.replaced[i]];
    }
    weight_ = total_weight(scratch.current);
  }

  /// Copies of the components that would be replaced. `measure_current` refits them.
  Gaussians<Dim>& current() { return scratch_.current; }
  /// The result to be offered next. Its weights should sum to about those of `current()`.
  Gaussians<Dim>& candidate() { return scratch_.candidate; }
  const Proposal<Dim>& proposal() const { return proposal_; }

  /// The components' points, weighted by their responsibilities.
  const TileRange<Scalar>& points() {
    if (!std::exchange(is_gathered_, true)) {
      points_ = inputs_.partition.gather(proposal_.replaced, proposal_.count, scratch_.points);
    }
    return points_;
  }

  Em<Scalar, Dim>& em() { return em_; }
  const ComplexityPenalty<Dim>& penalty() const { return inputs_.penalty; }

  /// Sets the log-likelihood that results are compared with.
  void measure_current(const EmLimits& limits) { baseline_ = fit(current(), limits); }

  /// Fits and scores `candidate()`, which becomes the result if its gain is the best so far and is
  /// above `least_gain`.
  void offer(const EmLimits& limits, double least_gain = Proposal<Dim>::no_gain) {
    const double change = fit(candidate(), limits) - baseline_;
    const double penalty = penalty_change(candidate());
    if (change - penalty <= std::max(proposal_.gain(), least_gain)) return;
    proposal_.result = candidate();
    proposal_.log_likelihood_change = change;
    proposal_.penalty_change = penalty;
  }

  /// Gives the best result more EM, and scores it again.
  void refine(const EmLimits& limits) {
    candidate() = proposal_.result;
    proposal_.log_likelihood_change = Proposal<Dim>::no_gain;
    offer(limits);
  }

  /// Scores the empty result, for a proposal of one component: the others take its points as they
  /// stand, and share its weight. That needs no EM. A loss above `most_loss` is not exact.
  void offer_removal(double most_loss) {
    const double total = em_.settings.sample_weight;
    const double regained = -std::log1p(-weight_);
    const double lost =
        inputs_.partition.loss_without(proposal_.replaced[0], (most_loss + regained) * total);
    proposal_.result.clear();
    proposal_.log_likelihood_change = regained - lost / total;
    proposal_.penalty_change = penalty_change(proposal_.result);
  }

  /// What the penalty would gain if `result` replaced the components.
  double penalty_change(const Gaussians<Dim>& result) const {
    return inputs_.penalty.change(inputs_.mixture, proposal_.replaced, proposal_.count, result);
  }

  /// Gives the result the weight of the components that it replaces, from which that of their
  /// listed points differs by chance. The runner calls this last.
  void finish() {
    Gaussians<Dim>& result = proposal_.result;
    if (total_weight(result) > 0) scale_weights(result, weight_);
    if (proposal_.count == 1 && result.size() == 2) put_heavier_first(result);
  }

 private:
  double fit(Gaussians<Dim>& gaussians, const EmLimits& limits) {
    if (limits.most_steps == 0) return em_.evaluate(gaussians, points());
    return em_.run(gaussians, points(), limits).log_likelihood;
  }

  const ScoringInputs<Scalar, Dim>& inputs_;
  Em<Scalar, Dim>& em_;
  ScorerScratch<Scalar, Dim>& scratch_;
  Proposal<Dim>& proposal_;
  TileRange<Scalar> points_;
  bool is_gathered_ = false;
  double weight_ = 0;
  double baseline_ = 0;
};

}  // namespace fastgmm::detail
