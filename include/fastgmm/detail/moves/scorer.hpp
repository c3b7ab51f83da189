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
    em.focus_on(scratch.current);
  }
  ProposalScorer(const ProposalScorer&) = delete;
  ProposalScorer& operator=(const ProposalScorer&) = delete;
  ~ProposalScorer() { em_.unfocus(); }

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

  /// The same for a proposal of one component, which is first refitted to its listed points, so
  /// that its children gain nothing merely by fitting those. Returns false if it has none.
  bool measure_parent() {
    if (points().size == 0) return false;
    em_.step(current(), points());
    measure_current(no_em);
    return true;
  }

  /// Fits and scores `candidate()`, which becomes the result if its gain is the best so far and is
  /// above `least_gain`.
  void offer(const EmLimits& limits, double least_gain = Proposal<Dim>::no_gain) {
    offer_scored(fit(candidate(), limits) - baseline_, least_gain);
  }

  /// The same for a candidate whose change in the log-likelihood is known.
  void offer_scored(double change, double least_gain = Proposal<Dim>::no_gain) {
    const double penalty =
        inputs_.penalty.change(inputs_.mixture, proposal_.replaced, proposal_.count, candidate());
    if (change - penalty <= std::max(proposal_.gain(), least_gain)) return;
    proposal_.result = candidate();
    proposal_.log_likelihood_change = change;
    proposal_.penalty_change = penalty;
  }

  /// Enough EM to settle whether a proposal gains.
  EmLimits until_settled() const {
    return {tuning::convergence::long_steps, tuning::convergence::tolerance * penalty().usual()};
  }

  /// Gives the best result more EM, and scores it again. One that does not gain yet gets much more,
  /// as EM leaves a saddle slowly.
  void refine() {
    EmLimits limits = until_settled();
    if (proposal_.gain() > 0) limits.most_steps = tuning::convergence::short_steps;
    candidate() = proposal_.result;
    proposal_.log_likelihood_change = Proposal<Dim>::no_gain;
    offer(limits);
  }

  /// Gives the result the weight of the components that it replaces, from which that of their
  /// listed points differs by chance. The runner calls this last.
  void finish() {
    Gaussians<Dim>& result = proposal_.result;
    if (total_weight(result) > 0) scale_weights(result, weight_);
    if (proposal_.count == 1 && !result.empty()) put_heaviest_first(result);
  }

 private:
  double fit(Gaussians<Dim>& gaussians, const EmLimits& limits) {
    // A tied covariance is tied again only by a step, and scored only by the next.
    if (em_.settings.shape == Covariance::tied && limits.most_steps < 2) {
      return em_.run(gaussians, points(), {2}).log_likelihood;
    }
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
