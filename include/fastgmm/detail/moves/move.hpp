// The interface that every kind of move has. docs/architecture.md walks through adding one.
#pragma once

#include <algorithm>

#include "fastgmm/detail/em/population.hpp"
#include "fastgmm/detail/moves/scorer.hpp"

namespace fastgmm::detail {

/// A kind of change to the mixture's structure. MoveRunner calls `select`, then `propose` for each
/// proposal, then makes the best changes that have a positive penalized gain, and then calls
/// `record` for each proposal, best first. A move is a small object that lives for one round.
template <class Scalar, int Dim>
class Move {
 public:
  /// Adds one proposal for each component, or group of components, that is worth trying.
  virtual void select(const Population<Dim>& population, Proposals<Dim>& proposals) = 0;

  /// Offers the scorer one or more results for its proposal. Threads may call this at once.
  virtual void propose(ProposalScorer<Scalar, Dim>& scorer) const = 0;

  /// Acts on the proposal's verdict, usually by making a rejected one tabu. The accepted changes
  /// have been made, and components that went have a weight of 0.
  virtual void record(const Proposal<Dim>& /*proposal*/, Population<Dim>& /*population*/) {}

  /// How many of the best proposals are accepted even at a loss.
  virtual int forced_count() const { return 0; }

  /// Whether `select` is called again after `record`, until it adds nothing.
  virtual bool repeats() const { return false; }

 protected:
  Move() = default;
  Move(const Move&) = default;
  Move& operator=(const Move&) = default;
  ~Move() = default;
};

}  // namespace fastgmm::detail
