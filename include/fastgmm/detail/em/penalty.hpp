// What a component must add to the log-likelihood to be worth keeping.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"
#include "fastgmm/detail/model/whitening.hpp"
#include "fastgmm/learn/options.hpp"

namespace fastgmm::detail {

/// The independent observations in a sample, in all the points that were read to draw it, and in
/// the sample that the fit will end on.
struct Observations {
  double sample;
  double seen;
  double final;
};

/// Penalties are in nats per point. The usual one is the criterion's on the sample, or `min_gain`
/// if that is more. That would hide a small group, so a light component that is isolated from the
/// rest pays only the criterion's penalty on all the points that were read.
template <int Dim>
class ComplexityPenalty {
 public:
  explicit ComplexityPenalty(const Options& options)
      : criterion_(options.criterion), min_gain_(options.min_gain) {}

  /// A component that exists stays while it earns `hysteresis` times its penalty.
  void set(Covariance shape, const Observations& counts, const CovarianceFloor& floor,
           double hysteresis = 1) {
    const int dim = dim_ = floor.extent.count();
    parameters_ = parameter_count(dim, shape);
    by_chance_ = tuning::penalty::chance_nats * parameters_ / counts.sample;
    // A small sample only has to rule out chance, since the final one will judge again.
    const double provisional =
        std::max(of_parameters(parameters_, counts.final),
                 tuning::penalty::provisional_nats * parameters_ / counts.sample);
    const double criterion = of_parameters(parameters_, counts.sample);
    usual_ = min_gain_ > 0 ? std::max(min_gain_, criterion) : std::min(criterion, provisional);
    lowest_ = std::min(usual_, of_parameters(parameters_, counts.seen));
    lightest_isolated_ = (dim + 1) / counts.seen;
    hysteresis_ = hysteresis;
    peak_blur_.resize(dim);
    for (int i = 0; i < dim; ++i) {
      peak_blur_(i) = tuning::floor::widening * floor.extent[i] * floor.extent[i] / 12;
    }
  }

  /// The criterion's penalty for so many parameters, given `count` observations.
  double of_parameters(int parameters, double count) const {
    const double counted = std::max(count, tuning::effective_size::fewest);
    return parameters * parameter_penalty(criterion_, counted, dim_) / count;
  }

  double usual() const { return usual_; }
  double lowest() const { return lowest_; }
  /// About the most that one more component, or a refitted one, gains by chance.
  double by_chance() const { return by_chance_; }
  /// Whether the criterion sets the usual penalty, and not `min_gain`.
  bool is_criterion() const { return usual_ > min_gain_; }
  /// The free parameters of one component.
  int parameters() const { return parameters_; }

  /// The sum of the components' penalties.
  double total(const Gaussians<Dim>& all) const {
    double sum = 0;
    for (int k = 0; k < all.size(); ++k) sum += of_component(all, k);
    return sum;
  }

  /// How much the penalty rises if `result` takes the place of the `count` components `replaced`.
  /// Each component that comes or goes counts as the cheapest one among those concerned.
  double change(const Gaussians<Dim>& all, const int* replaced, int count,
                const Gaussians<Dim>& result) const {
    const int added = result.count() - count;
    double cheapest = usual_;
    for (int i = 0; added < 0 && i < count; ++i) {
      cheapest = std::min(cheapest, of_component(all, replaced[i]));
    }
    for (int i = 0; added > 0 && i < result.size(); ++i) {
      const bool isolated =
          is_isolated(result[i], result, &i, 1) && is_isolated(result[i], all, replaced, count);
      if (isolated) cheapest = lowest_;
    }
    return added * (added < 0 ? hysteresis_ * cheapest : cheapest);
  }

 private:
  double of_component(const Gaussians<Dim>& all, int k) const {
    return is_isolated(all[k], all, &k, 1) ? lowest_ : usual_;
  }

  /// Whether it is light, and its peak rises well above each of `others` that is not `ignored`.
  bool is_isolated(const Gaussian<Dim>& gaussian, const Gaussians<Dim>& others, const int* ignored,
                   int count) const {
    // A heavier component that is isolated gains the usual penalty anyway.
    const bool is_light = gaussian.weight * tuning::penalty::contrast < usual_;
    if (lowest_ == usual_ || gaussian.weight < lightest_isolated_ || !is_light) return false;
    Whitening<Dim> whitening;
    const auto log_joint = [&](const Gaussian<Dim>& other) {
      if (other.weight == 0 || !whitening.factor(other.covariance)) {
        return std::numeric_limits<double>::lowest() / 2;
      }
      return std::log(other.weight) + whitening.log_peak() -
             whitening.squared_distance(gaussian.mean, other.mean) / 2;
    };
    Gaussian<Dim> blurred = gaussian;
    for (Index i = 0; i < peak_blur_.size(); ++i) {
      variance_on(blurred.covariance, i) += peak_blur_(i);
    }
    const double peak = log_joint(blurred);
    for (int k = 0; k < others.size(); ++k) {
      if (std::find(ignored, ignored + count, k) != ignored + count) continue;
      if (log_joint(others[k]) > peak - tuning::penalty::contrast) return false;
    }
    return true;
  }

  Criterion criterion_;
  double min_gain_;
  int dim_ = 1;
  int parameters_ = 0;
  double usual_ = 0;
  double lowest_ = 0;
  double by_chance_ = 0;
  double lightest_isolated_ = 0;
  double hysteresis_ = 1;
  /// For each axis, the variance that a peak is blurred by, so that a component is not isolated
  /// merely for being narrow.
  Vector<double, Dim> peak_blur_;
};

}  // namespace fastgmm::detail
