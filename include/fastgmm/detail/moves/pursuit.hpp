// The pursuit move: a component is cut into any number of parts, along whichever direction shows
// gaps. It finds parallel sheets and rows of groups, where no split along a long axis gains.
#pragma once

#include "fastgmm/detail/moves/move.hpp"
#include "fastgmm/detail/moves/projection.hpp"
#include "fastgmm/detail/moves/valleys.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Pursuit final : public Move<Scalar, Dim> {
 public:
  Pursuit(int max_components, double tabu_scale)
      : max_components_(max_components), tabu_scale_(tabu_scale) {}

  void select(const Population<Dim>& population, Proposals<Dim>& proposals) override {
    room_ = max_components_ - population.size();
    for (int k = 0; k < population.size(); ++k) {
      if (!population.is_tabu(k, TabuKind::pursuit, tabu_scale_)) proposals.add(k);
    }
  }

  void propose(ProposalScorer<Scalar, Dim>& scorer) const override {
    if (!scorer.measure_parent()) return;
    Gaussian<Dim>& parent = scorer.current()[0];
    Whitening<Dim> whitening;
    whitening.template compute_regularized<Scalar>(parent.covariance);
    Projections<Scalar, Dim> projections(parent, whitening, scorer.points());
    const auto offer = [&](const Vector<double, Dim>& direction) {
      offer_along(direction, whitening, projections, scorer);
    };
    const Covariance shape = scorer.em().settings.shape;
    if (shape != Covariance::full) offer(projections.most_variance());
    if (has_correlations(shape)) offer(projections.least_kurtosis());
    if (scorer.proposal().is_scored()) scorer.refine();
  }

  void record(const Proposal<Dim>& proposal, Population<Dim>& population) override {
    if (proposal.verdict == Verdict::rejected) {
      population.make_tabu(proposal.replaced[0], TabuKind::pursuit);
    }
  }

 private:
  void offer_along(const Vector<double, Dim>& direction, const Whitening<Dim>& whitening,
                   Projections<Scalar, Dim>& projections,
                   ProposalScorer<Scalar, Dim>& scorer) const {
    const Gaussian<Dim>& parent = scorer.current()[0];
    // A point's coordinate is normalᵀ (x - μ), and it grows by 1 along axis = Σ normal.
    Vector<double, Dim> normal = direction;
    whitening.multiply_transposed(normal);
    Vector<double, Dim> axis = normal;
    double floor = 0;
    for (Index i = 0; i < axis.size(); ++i) {
      axis(i) = is_column(parent.covariance) ? parent.covariance(i, 0) * normal(i) : 0;
      for (Index j = 0; j < axis.size() && !is_column(parent.covariance); ++j) {
        axis(i) += parent.covariance(j, i) * normal(j);
      }
      floor += normal(i) * normal(i) * scorer.em().settings.floor.variance(i, parent.mean(i), 0);
    }
    const Valleys valleys(projections.along(direction), projections.weights(), projections.size());
    // The direction is rough, so EM will find more than the histogram shows.
    const double penalty = tuning::penalty::promising * scorer.penalty().usual() / parent.weight;
    const Buffer<ChildOnAxis> parts = valleys.best_parts({penalty, floor, room_ + 1});
    if (parts.empty()) {
      split_along(parent, axis, even_split, scorer.candidate());
    } else {
      split_along(parent, axis, parts, scorer.candidate());
    }
    scorer.offer({tuning::convergence::short_steps});
  }

  int max_components_;
  double tabu_scale_;
  int room_ = 0;
};

}  // namespace fastgmm::detail
