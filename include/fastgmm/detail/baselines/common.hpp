// What the baselines share: FastGMM's EM and covariance floor on all the points, and random starts.
#pragma once

#include <limits>

#include "fastgmm/baselines/options.hpp"
#include "fastgmm/detail/baselines/kmeans_pp.hpp"
#include "fastgmm/detail/em/plain_em.hpp"

namespace fastgmm::detail {

inline const BaselineOptions& validated(const BaselineOptions& options) {
  require_search_options(options);
  require_at_least("tolerance", options.tolerance, 0);
  return options;
}

template <class Scalar, int Dim>
class Baseline {
 public:
  FullDataEm<Scalar, Dim> data;

  Baseline(const PointSource<Scalar>& points, const BaselineOptions& options)
      : data(input_of(points), Executor(validated(options).threads), options.covariance, 1),
        seeds_(options.seed),
        max_components_(options.max_components) {
    // Thousands of passes follow.
    data.em.executor.workers.warm_up(std::numeric_limits<double>::max());
    data.em.settings.count = data.sample.count;
    data.em.fit_one(overall_, data.points());
  }

  void draw_seeds() { seeds_.draw(max_components_, data.sample, overall_[0]); }

  /// Makes equal Gaussians on the first `size` seeds, with `share` of the data's variances.
  void start(int size, double share, Gaussians<Dim>& gaussians) const {
    gaussians.resize(size);
    for (int k = 0; k < size; ++k) {
      Gaussian<Dim>& gaussian = gaussians[k] = overall_[0];
      gaussian.weight = 1.0 / size;
      gaussian.covariance = (share * overall_[0].covariance.diagonal()).asDiagonal();
      for (int axis = 0; axis < gaussian.dim(); ++axis) gaussian.mean(axis) = seeds_(k, axis);
    }
  }

  BaselineFit<Scalar, Dim> finish(Gaussians<Dim>& gaussians, int iterations, bool converged) {
    BaselineFit<Scalar, Dim> fit;
    fit.report.iterations = iterations;
    if (gaussians.size() == max_components_) fit.report.stop = StopReason::max_components;
    if (!converged) fit.report.stop = StopReason::max_iterations;
    fit.mixture = data.finish(gaussians, fit.report);
    return fit;
  }

 private:
  static Input<Scalar> input_of(const PointSource<Scalar>& points) {
    if (Dim > 0) require_dimension(points, Dim);
    return Input<Scalar>(points);
  }

  Gaussians<Dim> overall_;
  KMeansPlusPlus<Scalar, Dim> seeds_;
  int max_components_;
};

}  // namespace fastgmm::detail
