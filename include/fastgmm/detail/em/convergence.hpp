// The loop that repeats an EM step until it stops gaining.
#pragma once

#include <limits>

#include "fastgmm/detail/search/tuning.hpp"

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

/// Ends a search that has worked long without a gain that anyone could see. On a smooth density,
/// both EM and the moves would go on gaining a little for a very long time.
class Patience {
 public:
  explicit Patience(double scale = 1) : most_work_(scale * tuning::convergence::patience) {}

  /// `score` is in nats per point, and `work` is that of Em.
  bool is_exhausted(double score, double work) {
    if (score > score_ + tuning::convergence::visible_gain) {
      score_ = score;
      work_ = work;
    }
    return work - work_ > most_work_;
  }

 private:
  double most_work_;
  /// At the last visible gain.
  double score_ = std::numeric_limits<double>::lowest();
  double work_ = 0;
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
