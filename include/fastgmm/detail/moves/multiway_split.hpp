// A long or heavy component may hold a whole row or block of groups, where no one split gains much.
// So those that look suspicious are all cut into small round pieces at once.
#pragma once

#include <algorithm>

#include "fastgmm/detail/model/principal_axes.hpp"
#include "fastgmm/detail/paper/split.hpp"
#include "fastgmm/detail/search/state.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Chopper {
 public:
  /// Does nothing for fewer than `fewest` such components, and says whether it did anything.
  bool chop(Workbench<Scalar, Dim>& bench, double suspicious_surplus, Index fewest) {
    constexpr double long_ratio = 2.5;
    Population<Dim>& population = bench.population;
    const int size = population.size();
    units_ = bench.em.floor.extent.data();
    // Its weight over the average, where there are enough for an average to mean something.
    const auto bulk = [size](const Gaussian<Dim>& gaussian) {
      return size >= 16 ? gaussian.weight * size : 0;
    };
    chosen_.clear();
    for (int k = 0; k < size; ++k) {
      const Gaussian<Dim>& gaussian = population.gaussians[k];
      const bool suspicious = population.histories[k].split_surplus > suspicious_surplus;
      const bool is_row = (suspicious || bulk(gaussian) > 1.5) && elongation(gaussian) > long_ratio;
      if (is_row || bulk(gaussian) > 3) chosen_.push_back(k);
    }
    if (chosen_.size() < fewest) return false;
    constexpr int most_halvings = 4;
    constexpr double round_ratio = 1.6;
    for (int halving = 0; halving < most_halvings; ++halving) {
      for (Index i = 0, count = chosen_.size(); i < count && bench.excess() < 0; ++i) {
        const int k = chosen_[i];
        const bool is_round =
            elongation(population.gaussians[k]) < round_ratio || halving + 1 == most_halvings;
        if (is_round && bulk(population.gaussians[k]) < 0.7) continue;
        split_along(population.gaussians[k], longest_, flat_split, children_);
        population.split(k, children_[0], children_[1]);
        chosen_.push_back(population.size() - 1);
      }
    }
    return bench.note_moves(bench.report.splits, population.size() - size);
  }

 private:
  /// The longest axis, which it leaves in `longest_`, over the second.
  double elongation(const Gaussian<Dim>& gaussian) {
    constexpr int power_iterations = 8;
    axes_.begin(gaussian.covariance, units_);
    longest_ = axes_.next(power_iterations);
    const double length = axes_.length();
    if (gaussian.dim() == 1) return 1;
    axes_.next(power_iterations);
    return length / std::max(axes_.length(), length / 1000);
  }

  Buffer<int> chosen_;
  const double* units_ = nullptr;
  PrincipalAxes<Dim> axes_;
  Vector<double, Dim> longest_;
  Gaussians<Dim> children_;
};

}  // namespace fastgmm::detail
