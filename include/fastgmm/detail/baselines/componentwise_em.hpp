// EM that updates one component at a time, so that the points of one that dies go to the others
// before those are judged.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "fastgmm/detail/baselines/common.hpp"

namespace fastgmm::detail {

/// Weights are counts of points here. A table of densities lets an update cost one component's
/// pass, and not the whole mixture's.
template <class Scalar, int Dim>
class ComponentwiseEm {
 public:
  /// Every component pays `toll` points of its weight, and dies if it has fewer.
  ComponentwiseEm(Baseline<Scalar, Dim>& baseline, Gaussians<Dim> start, double toll)
      : baseline_(baseline),
        gaussians_(std::move(start)),
        shares_(baseline.sample.tiles),
        toll_(toll),
        densities_(baseline.sample.size, gaussians_.count()),
        rest_(baseline.sample.size, gaussians_.count()),
        done_(baseline.sample.size),
        log2_units_(baseline.sample.size) {
    for_each_log2_density(gaussians_, [&](Index i, double value) { log2_units_(i) = value; });
    for (int k = 0; k < gaussians_.count(); ++k) {
      gaussians_[k].weight *= baseline.sample.count;
      tabulate(k);
    }
  }

  const Gaussians<Dim>& gaussians() const { return gaussians_; }

  /// Updates each component, keeping at least `fewest`. Returns the sum of the log densities.
  double step(int fewest) {
    // Sums from either end give the mixture's density without a subtraction, which would cancel.
    const int size = gaussians_.count();
    rest_.col(size - 1) = gaussians_[size - 1].weight * densities_.col(size - 1);
    for (int k = size - 2; k >= 0; --k) {
      rest_.col(k) = rest_.col(k + 1) + gaussians_[k].weight * densities_.col(k);
    }
    done_.setZero();
    double total = 0;
    for (int turn = 0, k = 0; turn < size; ++turn) {
      const double left = maximize(k, turn) - toll_;
      if (left <= 0 && gaussians_.count() > fewest) {
        remove(k);
        continue;
      }
      total += gaussians_[k].weight = left > 0 ? left : 1;
      tabulate(k);
      done_ += gaussians_[k].weight * densities_.col(k);
      ++k;
    }
    done_ /= total;
    for (double& ratio : done_) ratio = 1 / ratio;
    for (int k = 0; k < gaussians_.count(); ++k) densities_.col(k).array() *= done_.array();
    for (Index i = 0; i < done_.size(); ++i) log2_units_(i) -= std::log2(done_(i));
    return log2_units_.sum() * ln_2;
  }

  void remove(int k) {
    gaussians_.erase(k);
    for (; k < gaussians_.count(); ++k) densities_.col(k) = densities_.col(k + 1);
  }

 private:
  template <class Take>
  void for_each_log2_density(Gaussians<Dim>& gaussians, const Take& take) {
    const double offset = baseline_.em.pack(gaussians).offset;
    const auto tiles = baseline_.tiles();
    for (Index tile = 0, i = 0; tile < tiles.size; ++tile) {
      const Scalar* values = baseline_.em.expect(tiles, tile).log_density();
      for (int lane = 0; lane < tiles.counts[tile]; ++lane) take(i++, values[lane] + offset);
    }
  }

  Gaussians<Dim>& alone(int k) {
    one_.assign(1, gaussians_[k]);
    one_[0].weight = 1;
    return one_;
  }

  void tabulate(int k) {
    // Keeps every sum and ratio of densities positive and finite.
    constexpr double widest = 300;
    for_each_log2_density(alone(k), [&](Index i, double value) {
      densities_(i, k) = std::exp2(std::clamp(value - log2_units_(i), -widest, widest));
    });
  }

  /// Fits component k to its share of each point, and returns the sum of those shares.
  double maximize(int k, int turn) {
    // Smaller shares change nothing, and their products would be slow subnormal numbers.
    constexpr double negligible = 1e-15;
    for (Index tile = 0, i = 0; tile < shares_.size(); ++tile) {
      Scalar* weights = shares_.weights(tile);
      for (int lane = 0; lane < shares_.count(tile); ++lane, ++i) {
        const double share = gaussians_[k].weight * densities_(i, k) / (done_(i) + rest_(i, turn));
        weights[lane] = static_cast<Scalar>(share > negligible ? share : 0);
      }
    }
    baseline_.em.step(alone(k), shares_.range());
    gaussians_[k] = one_[0];
    return one_[0].weight * baseline_.sample.count;
  }

  Baseline<Scalar, Dim>& baseline_;
  Gaussians<Dim> gaussians_;
  Gaussians<Dim> one_;
  /// The points, weighted by one component's responsibilities.
  Tiles<Scalar> shares_;
  double toll_;
  /// N × K. A point's unit of density is the mixture's own there, after the last step.
  Matrix<double, Eigen::Dynamic> densities_;
  /// The weighted densities of the components from a turn on, and of those already updated.
  Matrix<double, Eigen::Dynamic> rest_;
  Vector<double> done_;
  Vector<double> log2_units_;
};

}  // namespace fastgmm::detail
