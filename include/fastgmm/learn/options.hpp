// The settings of FastGMM and of refine.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "fastgmm/learn/report.hpp"
#include "fastgmm/model/criteria.hpp"

namespace fastgmm {

/// How the number of components is found.
enum class SearchMethod {
  /// A component is added or removed only if that improves the penalized likelihood.
  guarded,
  /// The rules as the papers print them: large components split under decaying thresholds, none
  /// merges, and a plateau of the likelihood ends the search. It ignores `criterion` and
  /// `min_gain`.
  /// Start from `Options::paper_segmentation()` or `Options::paper_greedy()`, which set it.
  paper,
};

/// Where the two children of a split start.
enum class SplitRule {
  /// Several starts are tried until one gains. Only the guarded search can do this.
  guarded,
  /// Half a standard deviation either way on every axis, with half the variances and no
  /// correlation.
  every_axis,
  /// Half a standard deviation either way on the principal axis, with a quarter of its variance.
  principal_axis,
};

/// The settings of a FastGMM. The defaults need no tuning. No number may be negative or NaN.
struct Options {
  /// The fewest components of the result, from 1 to `max_components`.
  int min_components = 1;
  /// The most components of the result, up to `component_limit`.
  int max_components = 256;
  /// Sets the log-likelihood that a component must add.
  Criterion criterion = Criterion::bic;
  /// The structure of every component's covariance. For images and for the papers' search,
  /// `automatic` is `full`.
  Covariance covariance = Covariance::automatic;
  /// A component must also add this many nats per point, unless it is small and clearly separate.
  /// About 0.02 gives a coarser mixture, sooner.
  double min_gain = 0;
  /// The sensor's standard deviation on each axis, in the points' units. No component is thinner.
  /// Leave it empty if it is unknown.
  std::vector<double> noise;
  /// How many independent points the input, or each batch, is worth. At 0, they are counted.
  double effective_count = 0;
  /// The share of the past's weight that each `update` forgets, from 0 to 1.
  double forgetting = 0.1;
  /// Whether components with no dip in density between them are merged at the end.
  bool one_per_cluster = false;
  /// The most threads at work, counting the caller's, up to `thread_limit`. It changes no result.
  int threads = 1;
  /// The search stops after this many EM iterations.
  int max_iterations = 10000;
  /// If set, it is called after each iteration, and returns false to stop. It may throw.
  std::function<bool(const Progress&)> callback;

  /// Where the children of a split start. It changes nothing else.
  SplitRule split = SplitRule::guarded;
  /// Papers' search only: a component ages in an iteration where its own log-likelihood, summed
  /// over all points, gains fewer nats than this.
  double likelihood_threshold = std::numeric_limits<double>::max();
  /// A component may split once its age, in iterations, is above this.
  int age_threshold = 2;
  /// Papers' search only: each iteration multiplies the likelihood threshold by
  /// 1 - rate / K^`decay_power`. It is at most 1.
  double likelihood_rate = 0;
  /// Papers' search only: the same rate for the threshold on a covariance's determinant, which the
  /// papers call its area. A higher rate gives more components.
  double area_rate = 1;
  /// Papers' search only: the power of K in those factors, which is 0, 1 or 2.
  int decay_power = 0;
  /// Papers' search only: the log-likelihood is sampled once in this many iterations.
  int plateau_interval = 25;
  /// Papers' search only: such a sample is flat if it gained less than this fraction.
  double plateau_gain = 0.007;
  /// Papers' search only: whether the result is the likeliest mixture seen, and not the last.
  bool keep_best = true;
  /// Whether plain EM polishes the result of the search.
  bool final_em = true;
  /// Which search runs.
  SearchMethod search = SearchMethod::guarded;

  /// Settings for clustering, also where the groups are not Gaussian.
  /// @return Options that give one component for each group that a person would see.
  static Options clusters() {
    Options options;
    options.one_per_cluster = true;
    return options;
  }

  /// The rules of Greggio, Bernardino and Santos-Victor, "Image Segmentation for Robots: Fast
  /// Self-Adapting Gaussian Mixture Model".
  /// @return Options for that paper's search. It gives no rates, and the size of the result depends
  /// on `area_rate`.
  static Options paper_segmentation() {
    Options options;
    options.search = SearchMethod::paper;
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
  /// @return Options for that paper's search. The size of the result depends on `area_rate`.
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

/// The settings of `refine`, which is plain EM at a fixed size.
struct EmOptions {
  /// The most iterations. At 0, the mixture is only scored.
  int max_iterations = 100;
  /// EM stops once an iteration gains fewer nats per point. At 0, it runs all the iterations.
  double tolerance = 1e-5;
  /// Multiplies the covariance floor that is estimated from the data. At 0, this is textbook EM.
  double regularization = 1;
  /// The structure of every component's covariance. Here, `automatic` is `full`.
  Covariance covariance = Covariance::full;
  /// The most threads at work, counting the caller's, up to `thread_limit`. It changes no result.
  int threads = 1;
};

}  // namespace fastgmm
