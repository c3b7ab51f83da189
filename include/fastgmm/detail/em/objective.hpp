// What a search maximizes: the log-likelihood of a sample of the input, less a complexity penalty.
#pragma once

#include <algorithm>
#include <utility>

#include "fastgmm/detail/em/em.hpp"
#include "fastgmm/detail/em/flat_widening.hpp"
#include "fastgmm/detail/em/floor_estimator.hpp"
#include "fastgmm/detail/em/penalty.hpp"
#include "fastgmm/detail/sampling/effective_size.hpp"
#include "fastgmm/detail/sampling/replay_buffer.hpp"
#include "fastgmm/detail/sampling/sampler.hpp"
#include "fastgmm/detail/sampling/schedule.hpp"
#include "fastgmm/detail/sampling/spatial_order.hpp"

namespace fastgmm::detail {

/// Owns the sample, and keeps the floor and the penalty in step with it. Each draw is given the
/// mixture so far, and keeps the points that are rare under it.
template <class Scalar, int Dim>
class Objective {
 public:
  Objective(const Options& options, const SampleLimits& limits)
      : schedule_(limits, options.max_components),
        penalty_(options),
        effective_count_(options.effective_count),
        forgetting_(options.forgetting),
        min_components_(options.min_components) {
    em_.executor = Executor(options.threads);
    em_.settings.shape = options.covariance;
    em_.settings.allows_columns = options.split == SplitRule::guarded;
    em_.settings.noise = options.noise;
    em_.settings.cutoff = tuning::convergence::responsibility_cutoff;
  }

  /// Draws a fit's first sample, and estimates the floor. Returns false if no point is usable.
  bool begin_fit(const Input<Scalar>& input, const SampleStage& stage, Gaussians<Dim>& mixture) {
    if (!draw_input(input, stage, mixture)) return false;
    floor_estimator_.estimate(sample_, input.quantization, em_.settings.floor);
    hysteresis_ = 1;
    adopt_sample(input);
    return true;
  }

  /// Draws a later sample of the same input.
  void resample(const Input<Scalar>& input, const SampleStage& stage, Gaussians<Dim>& mixture) {
    draw_input(input, stage, mixture);
    if (FloorEstimator<Scalar>::needs_all(sample_)) {
      floor_estimator_.estimate(sample_, input.quantization, em_.settings.floor);
    }
    adopt_sample(input);
  }

  /// Draws an update's sample from the batch and, if `with_past`, from the sample last remembered.
  /// If there is none, the mixture was a start, and points drawn from it take that place.
  /// Returns false if no point of the batch is usable.
  bool begin_update(const Input<Scalar>& batch, bool with_past, Gaussians<Dim>& mixture) {
    const SampleStage stage =
        schedule_.batch(mixture.count(), parameter_count(batch.points.dim(), shape()));
    if (!draw_input(batch, stage, mixture)) return false;
    if (with_past && forgetting_ < 1) {
      const Index skipped = sample_.skipped;
      replay_.clear();
      if (past_.size > 0) {
        replay_.add(past_, 1 - forgetting_);
      } else {
        const Index count =
            schedule_.sufficient_size(mixture.count(), parameter_count(sample_.dim(), shape()));
        replay_.add(mixture, std::min(count, stage.size), sample_, 1 - forgetting_);
      }
      replay_.add(sample_, 1);
      replay_.with_input([&](const Input<Scalar>& both) { draw(both, stage, mixture, nullptr); });
      sample_.skipped = skipped;
    }
    floor_estimator_.estimate(sample_, batch.quantization, em_.settings.floor);
    hysteresis_ = tuning::online::hysteresis;
    adopt_sample(batch);
    return true;
  }

  /// Makes the sample the past of the next update.
  void remember_sample() noexcept { std::swap(past_, sample_); }

  /// One EM step on the whole sample. Returns the log-likelihood from before it.
  double em_step(Gaussians<Dim>& gaussians) {
    spatial_order_.apply(em_.executor.workers, gaussians, sample_);
    em_.settings.components = gaussians.count();
    const double log_likelihood = em_.step(gaussians, points());
    for (int k = 0; k < gaussians.size(); ++k) {
      for (int axis = 0; em_.was_too_thin(k) && axis < sample_.dim(); ++axis) {
        em_.settings.floor.cover_rounding(axis, variance_on(gaussians[k].covariance, axis),
                                          (sample_.dim() + 1) * thinnest_share<Scalar>);
      }
    }
    adapt_floor(gaussians);
    return log_likelihood;
  }

  /// Scales the widening of small components to this mixture.
  void adapt_floor(const Gaussians<Dim>& gaussians) {
    for (int axis = 0; axis < sample_.dim(); ++axis) {
      double variance = 0;
      for (const Gaussian<Dim>& gaussian : gaussians) {
        variance += gaussian.weight * variance_on(gaussian.covariance, axis);
      }
      em_.settings.floor.set_usual_variance(axis, variance, least_variance_share_);
    }
    em_.settings.floor.flat_widening.clear();
    if (has_correlations(shape()) && sample_.count > 2 * (sample_.dim() + 1)) {
      flatten_widening(gaussians, em_.settings.floor);
    }
  }

  Covariance shape() const { return em_.settings.shape; }

  /// Changes the structure of the covariances, and stores those of `mixture` in the form for it.
  void set_shape(Covariance shape, Gaussians<Dim>& mixture) {
    em_.settings.shape = shape;
    em_.settings.components = std::max(mixture.count(), 1);
    if (!mixture.empty()) set_columns(mixture, em_.uses_columns(mixture[0].dim()));
    if (sample_.size > 0 && !floor().extent.empty()) set_penalty();
  }

  /// Until the next call of this or draw, the penalty is that for at most this many observations.
  void limit_count(double most = std::numeric_limits<double>::max()) {
    most_count_ = most;
    set_penalty();
  }

  Em<Scalar, Dim>& em() { return em_; }
  const SampleSchedule& schedule() const { return schedule_; }
  const Sample<Scalar>& sample() const { return sample_; }
  TileRange<Scalar> points() const { return sample_.tiles.range(); }
  const CovarianceFloor& floor() const { return em_.settings.floor; }
  const ComplexityPenalty<Dim>& penalty() const { return penalty_; }

  /// Makes every later draw record which points of the input it kept.
  void record_indices() { records_indices_ = true; }
  const Buffer<Index>& indices() const { return indices_; }

  void reserve(const Capacity& capacity) {
    em_.reserve(capacity);
    sample_.reserve(capacity);
    past_.reserve(capacity);
    indices_.reserve(capacity.points);
    sampler_.reserve(capacity);
    if (forgetting_ < 1) replay_.reserve(capacity);
    floor_estimator_.reserve(capacity, em_.settings.floor);
    spatial_order_.reserve(capacity);
  }

 private:
  bool draw_input(Input<Scalar> input, const SampleStage& stage, Gaussians<Dim>& mixture) {
    is_final_ = stage.is_final;
    // A callback may have thrown while the count was limited.
    most_count_ = std::numeric_limits<double>::max();
    input.effective_count = effective_count_;
    draw(input, stage, mixture, records_indices_ ? &indices_ : nullptr);
    return sample_.size > 0;
  }

  void draw(const Input<Scalar>& input, const SampleStage& stage, Gaussians<Dim>& mixture,
            Buffer<Index>* indices) {
    const SampleRequest<Scalar> request{schedule_.candidates(stage, !mixture.empty()),
                                        SampleSchedule::kept(stage, input.points.size()),
                                        mixture.empty() ? nullptr : &em_.pack_importance(mixture),
                                        indices};
    sampler_.draw(em_.executor, input, request, sample_);
  }

  /// Brings the counts, EM's settings and the penalty in line with a new sample.
  void adopt_sample(const Input<Scalar>& input) {
    // Where the rounding is known, equal points are known to be separate observations.
    if (effective_count_ == 0 && !input.quantization.is_given()) {
      const double estimate = effective_size_.estimate(em_.executor.simd, sample_,
                                                       floor().extent.data(), sample_.count);
      // A few distinct values show no scatter, so their copies supply the first observations.
      const double count =
          std::max(estimate, std::min(sample_.count, tuning::effective_size::fewest));
      sample_.seen_count *= count / sample_.count;
      sample_.count = count;
    }
    em_.settings.sample_weight = sample_.weight;
    em_.settings.count = sample_.seen_count;
    // A lone point stands for its share of the volume, or each would earn a component. That is
    // just what a user wants who asks for as many components as there are points.
    least_variance_share_ = std::pow(std::max(sample_.count, 1.0), -2.0 / sample_.dim()) *
                            std::max(1 - min_components_ / sample_.count, 0.0);
    set_penalty();
  }

  void set_penalty() {
    const double largest =
        std::min(sample_.input_count, static_cast<double>(schedule_.limits().size));
    const double final_count = is_final_ || sample_.is_complete ? sample_.count : largest;
    const double share = std::min(most_count_ / sample_.count, 1.0);
    penalty_.set(shape(), {share * sample_.count, share * sample_.seen_count, final_count}, floor(),
                 hysteresis_);
  }

  Em<Scalar, Dim> em_;
  SampleSchedule schedule_;
  ComplexityPenalty<Dim> penalty_;
  double effective_count_;
  double forgetting_;
  int min_components_;
  double least_variance_share_ = 0;
  double most_count_ = std::numeric_limits<double>::max();
  bool is_final_ = false;
  double hysteresis_ = 1;
  bool records_indices_ = false;
  Sample<Scalar> sample_;
  Sample<Scalar> past_;
  Buffer<Index> indices_;
  Sampler<Scalar, Dim> sampler_;
  ReplayBuffer<Scalar> replay_;
  FloorEstimator<Scalar> floor_estimator_;
  EffectiveSampleSize<Scalar> effective_size_;
  SpatialOrder<Scalar, Dim> spatial_order_;
};

}  // namespace fastgmm::detail
