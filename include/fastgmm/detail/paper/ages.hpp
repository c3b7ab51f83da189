// A component ages while its own likelihood does not rise.
#pragma once

#include <cmath>
#include <limits>

#include "fastgmm/detail/em/population.hpp"
#include "fastgmm/detail/model/whitening.hpp"

namespace fastgmm::detail {

template <int Dim>
class Ages {
 public:
  /// `data` has the moments of all the points, which number `count`.
  void begin(const Gaussian<Dim>& data, double count) {
    data_ = data;
    count_ = count;
  }

  /// Σ ln(weight × density) over all points. It depends on them through their moments alone.
  double own_likelihood(const Gaussian<Dim>& gaussian) {
    covariance_ = gaussian.covariance;
    whitening_.template compute_regularized<double>(covariance_);
    return count_ * (std::log(gaussian.weight) + whitening_.mean_log_density(gaussian.mean, data_));
  }

  void advance(Population<Dim>& population, double likelihood_threshold) {
    const bool any_gain_is_small = likelihood_threshold == std::numeric_limits<double>::max();
    for (int k = 0; k < population.size(); ++k) {
      History& history = population.histories[k];
      if (!any_gain_is_small) {
        const double now = own_likelihood(population.gaussians[k]);
        if (now - std::exchange(history.own_likelihood, now) >= likelihood_threshold) continue;
      }
      ++history.age;
    }
  }

 private:
  Gaussian<Dim> data_;
  double count_ = 0;
  Matrix<double, Dim> covariance_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
