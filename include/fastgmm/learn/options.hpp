#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "fastgmm/detail/support/checks.hpp"
#include "fastgmm/learn/report.hpp"
#include "fastgmm/model/criteria.hpp"
#include "fastgmm/model/limits.hpp"

namespace fastgmm {

/// Where a component's two children start.
enum class SplitRule {
  /// Several pairs are tried on the component's own points, and the best must pay its price.
  guarded,
  /// Half a standard deviation either way on every axis; half the variances, no correlation.
  every_axis,
  /// Half a standard deviation either way on the principal axis; a quarter of its variance.
  principal_axis,
};

/// The defaults need no tuning. Likelihoods and gains are in nats per point.
struct Options {
  int min_components = 1;
  int max_components = 256;
  Criterion criterion = Criterion::bic;
  Covariance covariance = Covariance::full;
  /// A component must add at least this much likelihood, unless it is small and clearly separate.
  double min_gain = 0;
  /// The sensor's standard deviation on each axis. No component is thinner. Empty: unknown.
  std::vector<double> noise;
  /// How many independent points the input is worth. 0: count them.
  double effective_count = 0;
  /// The share of the past's weight that each update forgets.
  double forgetting = 0.1;
  /// Merge the components that have no dip in density between them.
  bool one_per_cluster = false;
  int threads = 1;
  int max_iterations = 10000;
  /// Called after each iteration. Returning false stops the fit.
  std::function<bool(const Progress&)> callback;

  // The papers' parameters.
  SplitRule split = SplitRule::guarded;
  /// A component ages in an iteration where its own likelihood, summed over all points, gains less.
  double likelihood_threshold = std::numeric_limits<double>::max();
  /// A component may split once it is older than this.
  int age_threshold = 2;
  /// Each iteration multiplies a threshold by 1 - rate / K^decay_power, or by 0 if that is less.
  double likelihood_rate = 0;
  double area_rate = 1;
  int decay_power = 0;
  /// Without the guard, the likelihood is sampled at this interval, and a sample is flat when it
  /// gains less than this fraction.
  int plateau_interval = 25;
  double plateau_gain = 0.007;
  /// Without the guard: return the likeliest mixture seen, and not the last.
  bool keep_best = true;
  bool final_em = true;

  /// One component for each group that a person would see, also where groups are not Gaussian.
  static Options clusters() {
    Options options;
    options.one_per_cluster = true;
    return options;
  }

  /// The rules of Greggio, Bernardino and Santos-Victor, "Image Segmentation for Robots: Fast
  /// Self-Adapting Gaussian Mixture Model". It gives no rates; the result depends on `area_rate`.
  static Options paper_segmentation() {
    Options options;
    options.split = SplitRule::every_axis;
    options.likelihood_threshold = 20;
    options.age_threshold = 10;
    options.likelihood_rate = 0.02;
    options.area_rate = 0.5;
    options.decay_power = 1;
    options.keep_best = false;
    options.final_em = false;
    return options;
  }

  /// The rules of the same authors' "Unsupervised Learning of Finite Gaussian Mixture Models
  /// (GMMs): A Greedy Approach".
  static Options paper_greedy() {
    Options options = paper_segmentation();
    options.split = SplitRule::principal_axis;
    options.area_rate = 2;
    options.decay_power = 2;
    options.keep_best = true;
    options.final_em = true;
    return options;
  }
};

/// For plain EM at a fixed size.
struct EmOptions {
  int max_iterations = 100;
  /// Stop once an iteration gains less, in nats per point. 0 runs them all.
  double tolerance = 1e-5;
  /// Multiplies the covariance floor that is read from the data. 0 is textbook EM.
  double regularization = 1;
  Covariance covariance = Covariance::full;
  int threads = 1;
};

namespace detail {

inline const Options& validated(const Options& options) {
  require_between("max_components", options.max_components, 1, component_limit);
  require_between("min_components", options.min_components, 1, options.max_components);
  require_enum("criterion", options.criterion, Criterion::mdl);
  require_enum("covariance", options.covariance, Covariance::spherical);
  require_enum("split", options.split, SplitRule::principal_axis);
  require_at_least("min_gain", options.min_gain, 0);
  for (const double deviation : options.noise) require_at_least("noise", deviation, 0);
  if (!is_finite(options.effective_count) || options.effective_count != 0) {
    require_at_least("effective_count", options.effective_count, 1);
  }
  require_between("forgetting", options.forgetting, 0, 1);
  require_between("threads", options.threads, 1, thread_limit);
  require_at_least("max_iterations", options.max_iterations, 1);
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
  require_at_least("max_iterations", options.max_iterations, 0);
  require_at_least("tolerance", options.tolerance, 0);
  require_at_least("regularization", options.regularization, 0);
  require_enum("covariance", options.covariance, Covariance::spherical);
  require_between("threads", options.threads, 1, thread_limit);
  return options;
}

}  // namespace detail
}  // namespace fastgmm
