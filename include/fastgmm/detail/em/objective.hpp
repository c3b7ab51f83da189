// What a search maximizes: the log-likelihood of a sample of the input, less a complexity penalty.
#pragma once

#include <algorithm>
#include <utility>

#include "fastgmm/detail/em/em.hpp"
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
        forgetting_(options.forgetting) {
    em_.executor = Executor(options.threads);
    em_.settings.shape = options.covariance;
    em_.settings.noise = options.noise;
    em_.settings.cutoff = tuning::convergence::responsibility_cutoff;
  }

  /// Draws a fit's first sample, and estimates the floor. Returns false if no point is usable.
  bool begin_fit(const Input<Scalar>& input, const SampleStage& stage, Gaussians<Dim>& mixture) {
    if (!draw_input(input, stage, mixture)) return false;
    floor_estimator_.estimate(sample_, input.quantization, em_.settings.floor);
    adopt_sample(1);
    return true;
  }

  /// Draws a later sample of the same input. The floor stays.
  void resample(const Input<Scalar>& input, const SampleStage& stage, Gaussians<Dim>& mixture) {
    draw_input(input, stage, mixture);
    adopt_sample(1);
  }

  /// Draws an update's sample from the batch and, if `with_past`, from the sample last remembered.
  /// Returns false if no point of the batch is usable.
  bool begin_update(const Input<Scalar>& batch, bool with_past, Gaussians<Dim>& mixture) {
    const SampleStage stage = schedule_.batch(mixture.count(), batch.points.dim());
    if (!draw_input(batch, stage, mixture)) return false;
    if (with_past && past_.size > 0 && forgetting_ < 1) {
      const Index skipped = sample_.skipped;
      replay_.clear();
      replay_.add(past_, 1 - forgetting_);
      replay_.add(sample_, 1);
      replay_.with_input([&](const Input<Scalar>& both) { draw(both, stage, mixture, nullptr); });
      sample_.skipped = skipped;
    }
    floor_estimator_.estimate(sample_, batch.quantization, em_.settings.floor);
    adopt_sample(tuning::online::hysteresis);
    return true;
  }

  /// Makes the sample the past of the next update.
  void remember_sample() noexcept { std::swap(past_, sample_); }

  /// One EM step on the whole sample. Returns the log-likelihood from before it.
  double em_step(Gaussians<Dim>& gaussians) {
    spatial_order_.apply(em_.executor.workers, gaussians, sample_);
    return em_.step(gaussians, points());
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
    floor_estimator_.reserve(capacity);
    effective_size_.reserve();
    spatial_order_.reserve(capacity);
  }

 private:
  bool draw_input(Input<Scalar> input, const SampleStage& stage, Gaussians<Dim>& mixture) {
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
  void adopt_sample(double hysteresis) {
    const double cells = effective_count_ > 0 ? 0 : floor().cells;
    if (const auto share = effective_size_.independent_share(em_.executor.simd, sample_, cells)) {
      sample_.count *= *share;
      sample_.seen_count =
          std::min(*share * sample_.seen_count, std::max(sample_.usable, sample_.count));
    }
    em_.settings.sample_weight = sample_.weight;
    em_.settings.count = sample_.seen_count;
    penalty_.set(sample_.count, sample_.seen_count, floor(), hysteresis);
  }

  Em<Scalar, Dim> em_;
  SampleSchedule schedule_;
  ComplexityPenalty<Dim> penalty_;
  double effective_count_;
  double forgetting_;
  bool records_indices_ = false;
  Sample<Scalar> sample_;
  Sample<Scalar> past_;
  Buffer<Index> indices_;
  Sampler<Scalar, Dim> sampler_;
  ReplayBuffer<Scalar> replay_;
  FloorEstimator<Scalar, Dim> floor_estimator_;
  EffectiveSampleSize<Scalar> effective_size_;
  SpatialOrder<Scalar, Dim> spatial_order_;
};

}  // namespace fastgmm::detail
