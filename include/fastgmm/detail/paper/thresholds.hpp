// The papers' adaptive thresholds, which decay in each iteration and are reset by a split.
#pragma once

#include <cmath>
#include <limits>

#include "fastgmm/learn/options.hpp"

namespace fastgmm::detail {

/// The papers' "area" is the determinant of a covariance. Its threshold is kept as a logarithm.
class Thresholds {
 public:
  /// Segmentation paper, equation 3; greedy paper, equation 10. The area threshold starts at the
  /// determinant of all the data.
  Thresholds(const Options& options, double data_log_det)
      : initial_likelihood_(options.likelihood_threshold),
        initial_log_det_(data_log_det),
        likelihood_rate_(options.likelihood_rate),
        area_rate_(options.area_rate),
        decay_power_(options.decay_power) {
    reset(1);
  }

  double likelihood() const { return likelihood_; }
  double log_det() const { return log_det_; }

  /// Segmentation paper, equation 8: each is multiplied by 1 - rate / K. Greedy paper, equation 15:
  /// by 1 - rate / K².
  void decay(int components) {
    double divisor = 1;
    for (int i = 0; i < decay_power_; ++i) divisor *= components;
    likelihood_ *= 1 - likelihood_rate_ / divisor;
    log_det_ = area_rate_ < divisor ? log_det_ + std::log1p(-area_rate_ / divisor)
                                    : std::numeric_limits<double>::lowest();
  }

  /// Segmentation paper, equation 7; greedy paper, equation 16.
  void reset(int components) {
    likelihood_ = initial_likelihood_;
    log_det_ = initial_log_det_ - std::log(components);
  }

 private:
  double initial_likelihood_;
  double initial_log_det_;
  double likelihood_rate_;
  double area_rate_;
  int decay_power_;
  double likelihood_ = 0;
  double log_det_ = 0;
};

}  // namespace fastgmm::detail
