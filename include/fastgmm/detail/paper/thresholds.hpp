// The adaptive thresholds: they decay in each iteration, and are reset by a split.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/learn/options.hpp"

namespace fastgmm::detail {

/// Areas are log-determinants, so their products are sums here.
class Thresholds {
 public:
  Thresholds() = default;
  Thresholds(const Options& options, double data_area)
      : initial_likelihood_(options.likelihood_threshold),
        initial_area_(data_area),
        likelihood_rate_(options.likelihood_rate),
        area_rate_(options.area_rate),
        decay_power_(options.decay_power) {
    reset(1);
  }

  double likelihood() const { return likelihood_; }
  double area() const { return area_; }

  void decay(int components) {
    double slowing = 1;
    for (int i = 0; i < decay_power_; ++i) slowing *= components;
    likelihood_ *= 1 - likelihood_rate_ / slowing;
    area_ = area_rate_ < slowing ? area_ + std::log1p(-area_rate_ / slowing)
                                 : std::numeric_limits<double>::lowest();
  }

  void reset(int components) {
    likelihood_ = initial_likelihood_;
    area_ = initial_area_ - std::log(components);
  }

 private:
  double initial_likelihood_ = 0;
  double initial_area_ = 0;
  double likelihood_rate_ = 0;
  double area_rate_ = 0;
  int decay_power_ = 0;
  double likelihood_ = 0;
  double area_ = 0;
};

}  // namespace fastgmm::detail
