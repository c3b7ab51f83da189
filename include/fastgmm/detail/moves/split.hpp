// The split move: two children replace a component, if they gain more than one component's penalty.
#pragma once

#include <algorithm>

#include "fastgmm/detail/moves/birth.hpp"
#include "fastgmm/detail/paper/split.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

/// Writes each pair of starting children to `children` in turn, until `succeeds()` returns true.
/// They lie on the longest axis, as measured in `units`, and the last pair is concentric.
template <int Dim, class Succeeds>
void for_each_split_start(const Gaussian<Dim>& parent, const double* units,
                          Gaussians<Dim>& children, const Succeeds& succeeds) {
  PrincipalAxes<Dim> axes(parent.covariance, units);
  const Vector<double, Dim>& axis = axes.next(PrincipalAxes<Dim>::rough);
  for (const AxisSplit& split : {even_split, low_end_split, high_end_split}) {
    split_along(parent, axis, split, children);
    if (succeeds()) return;
  }
  split_concentric(parent, tuning::moves::core_variance, children);
  succeeds();
}

/// Finds two children for a proposal's one component: each start gets a short EM until one gains,
/// and the best gets a longer one. If that still loses, a birth is tried. It always leaves a
/// result.
template <class Scalar, int Dim>
void offer_split(SplitRule rule, ProposalScorer<Scalar, Dim>& scorer) {
  if (!scorer.measure_parent()) {
    halve(scorer.current()[0], scorer.candidate());
    scorer.offer(no_em);
    return;
  }
  const auto gains_after_short_em = [&] {
    scorer.offer({tuning::convergence::short_steps});
    return scorer.proposal().gain() > 0;
  };
  const Gaussian<Dim>& parent = scorer.current()[0];
  if (rule == SplitRule::guarded) {
    const double* units = scorer.em().settings.floor.extent.data();
    for_each_split_start(parent, units, scorer.candidate(), gains_after_short_em);
  } else {
    split_as_printed(rule, parent, scorer.candidate());
    gains_after_short_em();
  }
  scorer.refine();
  if (scorer.proposal().gain() <= 0) offer_birth(scorer);
}

/// Tries to split each component that is older than `age_threshold` and is not known to fail.
template <class Scalar, int Dim>
class Split final : public Move<Scalar, Dim> {
 public:
  Split(SplitRule rule, int age_threshold, double tabu_scale)
      : rule_(rule), age_threshold_(age_threshold), tabu_scale_(tabu_scale) {}

  void select(const Population<Dim>& population, Proposals<Dim>& proposals) override {
    for (int k = 0; k < population.size(); ++k) {
      const ComponentState& state = population.states[k];
      if (state.age <= age_threshold_ || population.is_tabu(k, TabuKind::split, tabu_scale_)) {
        continue;
      }
      proposals.add(k);
    }
    was_tried_ = proposals.size() > 0;
  }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override { offer_split(rule_, scorer); }

  void record(const Proposal<Dim>& proposal, Population<Dim>& population) override {
    if (proposal.verdict != Verdict::rejected) return;
    const int k = proposal.replaced[0];
    population.make_tabu(k, TabuKind::split);
    population.states[k].split_gain = proposal.gain();
  }

  /// Whether any component was selected.
  bool was_tried() const { return was_tried_; }

 private:
  SplitRule rule_;
  int age_threshold_;
  double tabu_scale_;
  bool was_tried_ = false;
};

/// Splits the given components in the same way, whatever that gains.
template <class Scalar, int Dim>
class ForcedSplit final : public Move<Scalar, Dim> {
 public:
  ForcedSplit(SplitRule rule, const Ranking& components) : rule_(rule), components_(components) {}

  void select(const Population<Dim>& /*population*/, Proposals<Dim>& proposals) override {
    for (const Ranked& component : components_) proposals.add(component.index);
  }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override { offer_split(rule_, scorer); }
  int forced_count() const override { return components_.count(); }

 private:
  SplitRule rule_;
  const Ranking& components_;
};

}  // namespace fastgmm::detail
