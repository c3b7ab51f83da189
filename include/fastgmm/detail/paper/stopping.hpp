// The stopping criterion of the segmentation paper, section 2.6.
#pragma once

#include <cmath>
#include <utility>

#include "fastgmm/learn/options.hpp"

namespace fastgmm::detail {

/// Samples the log-likelihood at an interval. If sample n is the first that is flat, the search
/// stops at the nth flat one: the longer the climb took, the longer a plateau must last.
class StoppingCriterion {
 public:
  explicit StoppingCriterion(const Options& options)
      : interval_(options.plateau_interval), flat_gain_(options.plateau_gain) {}

  /// Call this once in each iteration.
  bool reached(double log_likelihood) {
    const int elapsed = iterations_++;
    if (elapsed % interval_ != 0) return false;
    const double before = std::exchange(sampled_, log_likelihood);
    if (elapsed == 0 || log_likelihood - before > flat_gain_ * std::abs(before)) return false;
    if (first_flat_ == 0) first_flat_ = elapsed / interval_;
    return ++flat_samples_ >= first_flat_;
  }

 private:
  int interval_;
  double flat_gain_;
  int iterations_ = 0;
  int first_flat_ = 0;
  int flat_samples_ = 0;
  double sampled_ = 0;
};

}  // namespace fastgmm::detail
