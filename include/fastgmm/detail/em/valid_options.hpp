// Checks the ranges of the learner's options.
#pragma once

#include "fastgmm/detail/support/checks.hpp"
#include "fastgmm/learn/options.hpp"
#include "fastgmm/model/limits.hpp"

namespace fastgmm::detail {

/// Checks the fields that every way of running EM has.
template <class AnyOptions>
void require_em_options(const AnyOptions& options) {
  require_enum("covariance", options.covariance, Covariance::automatic);
  require_between("threads", options.threads, 1, thread_limit);
}

/// Checks the fields that every search for the number of components has.
template <class AnyOptions>
void require_search_options(const AnyOptions& options) {
  require_em_options(options);
  require_between("max_components", options.max_components, 1, component_limit);
  require_between("min_components", options.min_components, 1, options.max_components);
  require_at_least("max_iterations", options.max_iterations, 1);
}

inline const Options& validated(const Options& options) {
  require_search_options(options);
  require_enum("criterion", options.criterion, Criterion::mdl);
  require_enum("search", options.search, SearchMethod::paper);
  require_enum("split", options.split, SplitRule::principal_axis);
  if (options.search == SearchMethod::paper && options.split == SplitRule::guarded) {
    throw_invalid_argument(
        "split is guarded, but the papers' search needs every_axis or principal_axis: start from "
        "Options::paper_segmentation() or Options::paper_greedy()");
  }
  require_at_least("min_gain", options.min_gain, 0);
  for (const double deviation : options.noise) require_at_least("noise", deviation, 0);
  if (!is_finite(options.effective_count) || options.effective_count != 0) {
    require_at_least("effective_count", options.effective_count, 1);
  }
  require_between("forgetting", options.forgetting, 0, 1);
  require_at_least("likelihood_threshold", options.likelihood_threshold, 0);
  require_at_least("age_threshold", options.age_threshold, 0);
  require_between("likelihood_rate", options.likelihood_rate, 0, 1);
  require_at_least("area_rate", options.area_rate, 0);
  require_between("decay_power", options.decay_power, 0, 2);
  require_at_least("plateau_interval", options.plateau_interval, 1);
  require_at_least("plateau_gain", options.plateau_gain, 0);
  return options;
}

inline const EmOptions& validated(const EmOptions& options) {
  require_em_options(options);
  require_at_least("max_iterations", options.max_iterations, 0);
  require_at_least("tolerance", options.tolerance, 0);
  require_at_least("regularization", options.regularization, 0);
  return options;
}

}  // namespace fastgmm::detail
