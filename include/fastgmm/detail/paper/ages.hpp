// The papers' ages: a component grows older while its own likelihood does not rise.
#pragma once

#include <cmath>
#include <utility>

#include "fastgmm/detail/em/population.hpp"
#include "fastgmm/detail/model/whitening.hpp"

namespace fastgmm::detail {

template <int Dim>
class Ages {
 public:
  /// `data` has the mean and covariance of all the points, which number `count`.
  Ages(Gaussian<Dim> data, double count) : data_(std::move(data)), count_(count) {}

  /// Segmentation paper, equation 2: Σ ln(weight × density) over all the points. It depends on them
  /// only through their moments.
  double own_likelihood(const Gaussian<Dim>& gaussian) {
    covariance_ = gaussian.covariance;
    whitening_.template compute_regularized<double>(covariance_);
    return count_ * (std::log(gaussian.weight) + whitening_.mean_log_density(gaussian.mean, data_));
  }

  /// Lines 10 and 11 of that paper's pseudocode.
  void advance(Population<Dim>& population, double likelihood_threshold) {
    for (int k = 0; k < population.size(); ++k) {
      ComponentState& state = population.states[k];
      const double now = own_likelihood(population.gaussians[k]);
      if (now - std::exchange(state.own_likelihood, now) < likelihood_threshold) ++state.age;
    }
  }

 private:
  Gaussian<Dim> data_;
  double count_;
  Matrix<double, Dim> covariance_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
