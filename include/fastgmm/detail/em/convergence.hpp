// The loop that repeats an EM step until it stops gaining.
#pragma once

#include <limits>

namespace fastgmm::detail {

/// EM stops after `most_steps`, or once a step gains less than `tolerance` nats per point.
struct EmLimits {
  int most_steps = 0;
  double tolerance = std::numeric_limits<double>::lowest();
};

inline constexpr EmLimits no_em{0};

/// Follows the log-likelihood over a run of EM steps.
struct Convergence {
  int steps = 0;
  /// The last step's log-likelihood, and its gain on the one before. The first gain is unlimited.
  double log_likelihood = 0;
  double gain = std::numeric_limits<double>::max();

  void add(double now) {
    if (steps++ > 0) gain = now - log_likelihood;
    log_likelihood = now;
  }
};

/// Calls `step()`, which adds to `run` and returns false to give up. Returns whether EM converged.
template <class Step>
bool iterate(const Convergence& run, const EmLimits& limits, const Step& step) {
  for (int i = 0; i < limits.most_steps && step(); ++i) {
    if (run.gain < limits.tolerance) return true;
  }
  return false;
}

}  // namespace fastgmm::detail
