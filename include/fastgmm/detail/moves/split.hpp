// The split move: two children replace a component, if they gain more than one component's penalty.
#pragma once

#include <algorithm>

#include "fastgmm/detail/moves/birth.hpp"
#include "fastgmm/detail/paper/split.hpp"

namespace fastgmm::detail {

/// Gives each of several pairs of children a short EM, until one gains: on the longest axes, and
/// then concentric.
template <class Scalar, int Dim>
void offer_split_starts(ProposalScorer<Scalar, Dim>& scorer) {
  const Gaussian<Dim>& parent = scorer.current()[0];
  const auto gains = [&] {
    scorer.offer({tuning::split::short_steps});
    return scorer.proposal().gain() > 0;
  };
  const auto gains_along = [&](const Vector<double, Dim>& axis, const AxisSplit& split) {
    split_along(parent, axis, split, scorer.candidate());
    return gains();
  };
  PrincipalAxes<Dim> axes(parent.covariance, scorer.em().settings.floor.extent.data());
  for (int i = 0; i < std::min(parent.dim(), tuning::split::axes); ++i) {
    const Vector<double, Dim>& axis = axes.next(tuning::split::power_iterations);
    if (gains_along(axis, even_split)) return;
    if (i == 0 && (gains_along(axis, low_end_split) || gains_along(axis, high_end_split))) return;
  }
  split_concentric(parent, tuning::split::core_variance, scorer.candidate());
  gains();
}

/// Finds the best two children of a proposal's one component. It always leaves a result.
template <class Scalar, int Dim>
void offer_split(SplitRule rule, ProposalScorer<Scalar, Dim>& scorer) {
  namespace tuned = tuning::split;
  if (!measure_parent(scorer)) {
    halve(scorer.current()[0], scorer.candidate());
    scorer.offer({});
    return;
  }
  if (rule == SplitRule::guarded) {
    offer_split_starts(scorer);
  } else {
    split_as_printed(rule, scorer.current()[0], scorer.candidate());
    scorer.offer({tuned::short_steps});
  }
  scorer.refine({scorer.proposal().gain() > 0 ? tuned::paying_steps : tuned::failing_steps,
                 tuned::tolerance * scorer.penalty().usual()});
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
      if (state.age <= age_threshold_ || population.is_tabu(k, state.failed_split, tabu_scale_))
        continue;
      proposals.add(k);
    }
    was_tried_ = proposals.size() > 0;
  }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override { offer_split(rule_, scorer); }

  void record(const Proposal<Dim>& proposal, Population<Dim>& population) override {
    if (proposal.gain() > 0) return;
    const int k = proposal.replaced[0];
    population.states[k].failed_split = population.tabu_entry(k);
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
  int forced() const override { return components_.count(); }

 private:
  SplitRule rule_;
  const Ranking& components_;
};

}  // namespace fastgmm::detail
