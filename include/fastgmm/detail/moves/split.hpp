// Looks for the best two Gaussians for one component's own points.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/model/principal_axes.hpp"
#include "fastgmm/detail/moves/birth.hpp"
#include "fastgmm/detail/paper/split.hpp"
#include "fastgmm/detail/search/state.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Trial {
 public:
  /// Returns the children's gain less their price. The component's own points must be listed.
  double run(const Workbench<Scalar, Dim>& bench, Desk<Scalar, Dim>& desk, int k, bool birth_only) {
    bench_ = &bench;
    desk_ = &desk;
    component_ = k;
    points_ = bench.own_points.gather(&k, 1, desk.gathered);
    parent_.resize(1);
    parent_[0] = bench.population.gaussians[k];
    halve(parent_[0], best_);
    if (points_.size == 0) return -bench.price.usual();
    desk.em.step(parent_, points_);
    parent_likelihood_ = desk.em.evaluate(parent_, points_);

    best_surplus_ = lowest;
    if (!birth_only) try_splits();
    if (best_surplus_ <= 0) try_birth();
    // The own points are a sample, whose weight is not quite the component's.
    scale_weights(best_, bench.population.gaussians[k].weight);
    return best_surplus_;
  }

  const Gaussians<Dim>& children() const { return best_; }

 private:
  static constexpr double lowest = std::numeric_limits<double>::lowest();

  /// Starts on the two longest axes, and as a core inside a halo, until one pays. The best goes on.
  void try_splits() {
    const Gaussian<Dim>& parent = parent_[0];
    constexpr int power_iterations = 8;
    constexpr int audition_steps = 3;
    axes_.begin(parent.covariance, desk_->em.floor.extent.data());
    for (int axis = 0; axis < std::min(points_.dim, 2) && best_surplus_ <= 0; ++axis) {
      const auto& direction = axes_.next(power_iterations);
      for (const AxisSplit* split : {&even_split, &low_end_split, &high_end_split}) {
        if (split != &even_split && (axis > 0 || best_surplus_ > 0)) break;
        split_along(parent, direction, *split, children_);
        compete(audition_steps);
      }
    }
    if (best_surplus_ <= 0) {
      split_core_and_halo(parent, children_);
      compete(audition_steps);
    }
    const double tolerance = 0.01 * desk_->price.usual();
    // Children that do not yet pay get longer, as EM leaves a saddle slowly.
    const int steps = best_surplus_ > 0 ? 8 : 20;
    best_surplus_ = surplus(desk_->em.converge(best_, points_, steps, tolerance), best_);
  }

  void try_birth() {
    const double total = parent_[0].weight * bench_->sample.weight;
    birthplace_.find(desk_->em, parent_, points_, total);
    const double promising = 0.2 * desk_->price.lowest() * bench_->sample.weight;
    if (birthplace_.gain <= promising) return;
    split_off(parent_[0], birthplace_.place, std::min(0.5, birthplace_.weight / total),
              birthplace_.narrowing, children_);
    constexpr int birth_steps = 5;
    compete(birth_steps, 0);
  }

  /// Runs a few steps on `children_`, which replace the best if they beat them and `least`.
  void compete(int steps, double least = lowest) {
    const double log_likelihood = desk_->em.converge(children_, points_, steps, lowest);
    const double found = surplus(log_likelihood, children_);
    if (found <= std::max(best_surplus_, least)) return;
    best_surplus_ = found;
    std::swap(best_, children_);
  }

  double surplus(double log_likelihood, const Gaussians<Dim>& children) const {
    return log_likelihood - parent_likelihood_ -
           desk_->price.of_split(bench_->population.gaussians, component_, children[0],
                                 children[1]);
  }

  const Workbench<Scalar, Dim>* bench_ = nullptr;
  Desk<Scalar, Dim>* desk_ = nullptr;
  TileRange<Scalar> points_;
  Gaussians<Dim> parent_;
  Gaussians<Dim> children_;
  Gaussians<Dim> best_;
  int component_ = 0;
  double parent_likelihood_ = 0;
  double best_surplus_ = 0;
  PrincipalAxes<Dim> axes_;
  Birthplace<Scalar, Dim> birthplace_;
};

}  // namespace fastgmm::detail
