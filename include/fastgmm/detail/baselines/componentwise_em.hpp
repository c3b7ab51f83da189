// EM that updates one component at a time, so that the points of one that dies go to the others
// before those are judged.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "fastgmm/detail/em/plain_em.hpp"

namespace fastgmm::detail {

/// Weights are counts of points here. A table of densities lets an update cost one component's
/// pass, and not the whole mixture's.
template <class Scalar, int Dim>
class ComponentwiseEm {
 public:
  /// Each update subtracts `least_support` points from a weight, and removes a component with
  /// fewer.
  ComponentwiseEm(FullDataEm<Scalar, Dim>& data, Gaussians<Dim> start, double least_support)
      : data_(data),
        gaussians_(std::move(start)),
        weighted_(data.sample.tiles),
        least_support_(least_support),
        densities_(data.sample.size, gaussians_.count()),
        rest_(data.sample.size, gaussians_.count()),
        done_(data.sample.size),
        log2_units_(data.sample.size) {
    for_each_log2_density(gaussians_, [&](Index i, double value) { log2_units_(i) = value; });
    for (int k = 0; k < gaussians_.count(); ++k) {
      gaussians_[k].weight *= data.sample.count;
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
    for (int column = 0, k = 0; column < size; ++column) {
      const double left = maximize(k, column) - least_support_;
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
    const double offset = data_.em.pack(gaussians).offset;
    const auto tiles = data_.points();
    for (Index tile = 0, i = 0; tile < tiles.size; ++tile) {
      const Scalar* values = data_.em.e_step(tiles, tile).log_density();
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

  /// Fits component k to the points weighted by its responsibilities, and returns the sum of those.
  double maximize(int k, int column) {
    // Smaller responsibilities change nothing, and their products would be slow subnormal numbers.
    constexpr double negligible = 1e-15;
    for (Index tile = 0, i = 0; tile < weighted_.size(); ++tile) {
      Scalar* weights = weighted_.weights(tile);
      for (int lane = 0; lane < weighted_.count(tile); ++lane, ++i) {
        const double responsibility =
            gaussians_[k].weight * densities_(i, k) / (done_(i) + rest_(i, column));
        weights[lane] = static_cast<Scalar>(responsibility > negligible ? responsibility : 0);
      }
    }
    data_.em.step(alone(k), weighted_.range());
    gaussians_[k] = one_[0];
    return one_[0].weight * data_.sample.count;
  }

  FullDataEm<Scalar, Dim>& data_;
  Gaussians<Dim> gaussians_;
  Gaussians<Dim> one_;
  /// The points, weighted by one component's responsibilities.
  Tiles<Scalar> weighted_;
  double least_support_;
  /// N × K. A point's unit of density is the mixture's own there, after the last step.
  Matrix<double, Eigen::Dynamic> densities_;
  /// The weighted densities of the components from each one on, and of those already updated.
  Matrix<double, Eigen::Dynamic> rest_;
  Vector<double> done_;
  Vector<double> log2_units_;
};

/// Figueiredo and Jain's criterion, in nats, for P parameters in a mean and covariance:
/// (P/2) Σ ln(N wk) + (K/2) ln N - ln L.
template <int Dim>
double message_length(const Gaussians<Dim>& gaussians, int parameters, double count,
                      double log_likelihood) {
  const double total = total_weight(gaussians);
  double length = -log_likelihood;
  for (const auto& gaussian : gaussians) {
    length += (parameters * std::log(count * gaussian.weight / total) + std::log(count)) / 2;
  }
  return length;
}

}  // namespace fastgmm::detail
