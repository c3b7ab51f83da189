// What a call of a learner says about its work.
#pragma once

#include <cstddef>

namespace fastgmm {

/// Why a search for a mixture ended.
enum class StopReason {
  /// No move improves the mixture, or a long search has gained next to nothing. For `refine`, an
  /// iteration gained less than the tolerance.
  converged,
  /// It converged with `max_components` components, and more might have improved it.
  max_components,
  /// It ran out of iterations: those of `max_iterations`, or the few that one `update` may take.
  /// The mixture is valid, and the next `update` goes on from it.
  max_iterations,
  /// The callback returned false.
  callback,
};

/// A summary of one call of `fit`, `update` or `refine`.
struct Report {
  /// The EM iterations over the whole mixture.
  int iterations = 0;
  /// The result's mean log density, in nats per point. For a large input it is measured on a
  /// sample, and in an `update` on the batch together with the remembered past.
  double log_likelihood = 0;
  /// The components that were added, also in attempts that were undone.
  int splits = 0;
  /// The components that were merged away or removed, also in attempts that were undone.
  int merges = 0;
  /// The points that were read but left out, because a value was not finite or too large to square.
  std::ptrdiff_t skipped = 0;
  /// Why the search ended.
  StopReason stop = StopReason::converged;
};

/// What `Options::callback` is told after each EM iteration.
struct Progress {
  /// The iterations so far in this call, from 1.
  int iteration = 0;
  /// The present number of components.
  int components = 0;
  /// The mean log density of the present sample before this iteration, in nats per point.
  double log_likelihood = 0;
};

}  // namespace fastgmm
