// A perturbation for rows and grids of groups. One component may cover several of them, and no
// single split then gains much. So the suspects are all cut into small round parts at once.
#pragma once

#include <algorithm>

#include "fastgmm/detail/em/population.hpp"
#include "fastgmm/detail/model/children.hpp"
#include "fastgmm/detail/model/principal_axes.hpp"

namespace fastgmm::detail {

template <int Dim>
class MultiwaySplit {
 public:
  /// Finds the components that may hold several groups, and returns how many there are. `units` has
  /// a length for each axis, and a failed split that gained `suspicious_gain` hints at structure.
  int select(const Population<Dim>& population, const double* units, double suspicious_gain) {
    namespace tuned = tuning::multiway;
    size_ = population.size();
    chosen_.clear();
    for (int k = 0; k < size_; ++k) {
      const Gaussian<Dim>& gaussian = population.gaussians[k];
      const bool is_suspect = population.states[k].split_gain > suspicious_gain ||
                              relative_weight(gaussian) > tuned::row_weight;
      const bool is_row =
          is_suspect && shape_of(gaussian, units).elongation > tuned::row_elongation;
      if (is_row || relative_weight(gaussian) > tuned::block_weight) chosen_.push_back(k);
    }
    return chosen_.count();
  }

  /// Halves the selected components, and their halves, until the parts are round and light or there
  /// are `most` components.
  Changes apply(Population<Dim>& population, const double* units, int most) {
    namespace tuned = tuning::multiway;
    Changes changes;
    for (int halving = 1; halving <= tuned::most_halvings; ++halving) {
      for (Index i = 0, count = chosen_.size(); i < count && population.size() < most; ++i) {
        const int k = chosen_[i];
        const Shape shape = shape_of(population.gaussians[k], units);
        const bool is_round =
            shape.elongation < tuned::round_elongation || halving == tuned::most_halvings;
        if (is_round && relative_weight(population.gaussians[k]) < tuned::part_weight) continue;
        split_along(population.gaussians[k], shape.longest_axis, uniform_split, children_);
        changes += population.replace(&k, 1, children_);
        chosen_.push_back(population.size() - 1);
      }
    }
    return changes;
  }

 private:
  struct Shape {
    Vector<double, Dim> longest_axis;
    /// The length of that axis over that of the second.
    double elongation = 1;
  };

  static Shape shape_of(const Gaussian<Dim>& gaussian, const double* units) {
    PrincipalAxes<Dim> axes(gaussian.covariance, units);
    Shape shape{axes.next(tuning::split::power_iterations)};
    if (gaussian.dim() == 1) return shape;
    const double length = axes.length();
    axes.next(tuning::split::power_iterations);
    // The second axis may have no length at all.
    shape.elongation = length / std::max(axes.length(), length / 1000);
    return shape;
  }

  /// The weight over the mean weight at `select`, or 0 among too few components.
  double relative_weight(const Gaussian<Dim>& gaussian) const {
    return size_ >= tuning::multiway::fewest_components ? gaussian.weight * size_ : 0;
  }

  int size_ = 0;
  Buffer<int> chosen_;
  Gaussians<Dim> children_;
};

}  // namespace fastgmm::detail
