#pragma once

#include <cstddef>

namespace fastgmm {

enum class StopReason {
  /// No move improves the mixture.
  converged,
  /// It converged with `max_components`, and more might have paid.
  max_components,
  max_iterations,
  callback,
};

struct Report {
  int iterations = 0;
  /// Of the result, in nats per point.
  double log_likelihood = 0;
  int splits = 0;
  int merges = 0;
  /// Points that were not finite, or too large to square.
  std::ptrdiff_t skipped = 0;
  StopReason stop = StopReason::converged;
};

/// What the callback sees.
struct Progress {
  int iteration = 0;
  int components = 0;
  /// On the sample in use, in nats per point.
  double log_likelihood = 0;
};

}  // namespace fastgmm
