// Runs the search on samples that grow with the mixture.
#pragma once

#include <algorithm>

#include "fastgmm/learn/search.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// How much of a large input is used.
struct SamplePlan {
  /// The most points that are looked at.
  Index candidates = std::numeric_limits<Index>::max();
  /// The most that are kept.
  Index size = Index{1} << 19;
};

template <class Scalar, int Dim>
class Learner {
 public:
  explicit Learner(const Options& options) {
    search_.options = validated(options);
    search_.em.executor = kernel::Executor(options.threads);
    search_.em.shape = options.covariance;
    search_.em.noise.set(options.noise);
    // A responsibility of a millionth changes no decision, and fewer components reach each tile.
    search_.em.cutoff = 20;
  }

  SamplePlan plan;
  Resolution resolution;

  const Options& options() const { return search_.options; }
  const Report& report() const { return search_.report; }
  const Sample<Scalar>& sample() const { return search_.sample; }
  kernel::Executor& executor() { return search_.em.executor; }

  /// Learns from `start`, or from one Gaussian if that is empty. False if no point is usable.
  bool fit(Input<Scalar> input, const Mixture<Scalar, Dim>& start) {
    if (!options().noise.empty())
      require_dimension(input.points, static_cast<int>(options().noise.size()));
    input.effective_count = options().effective_count;
    search_.report = {};
    Index size = search_.is_guarded() ? first_sample_size(input.points.dim()) : plan.size;
    draw(input, size, false);
    if (sample().size == 0) return false;
    begin(start);

    bool explored = false;
    while (search_.is_guarded() && !search_.is_interrupted()) {
      const int before = search_.report.splits;
      const bool last = sample().complete || size >= plan.size;
      if (!last || explored) search_.run(Effort::grow);
      const Index enough = points_per_component(input.points.dim()) * search_.population.size();
      const bool unexplored = !explored || search_.report.splits > before;
      if (unexplored && (last || size >= std::max<Index>(enough, 4096))) {
        search_.run(search_.price.usual() == options().min_gain ? Effort::tidy : Effort::explore);
        explored = true;
      }
      if (last) break;
      size = std::min(plan.size, explored ? 16 * size : 4 * size);
      draw(input, size, true);
    }
    if (!search_.is_guarded()) search_.run(Effort::explore);
    search_.enforce_size();
    if (options().final_em) polish();
    search_.enforce_size();
    return true;
  }

  /// Writes the result, and completes the report.
  void write(Mixture<Scalar, Dim>& mixture) {
    Report& report = search_.report;
    search_.em.finish(search_.population.gaussians);
    mixture.assign(search_.population.gaussians, packer_);
    report.log_likelihood = search_.em.evaluate(mixture.packed(), search_.tiles());
    report.skipped = sample().skipped;
    if (!search_.is_interrupted() && mixture.size() == options().max_components) {
      report.stop = StopReason::max_components;
    }
    executor().workers.rest();
  }

 private:
  static Index points_per_component(int dim) {
    return std::max<Index>(256, 4 * Index{parameter_count(dim, Covariance::full)});
  }

  Index first_sample_size(int dim) const {
    return std::min(plan.size, 4 * points_per_component(dim));
  }

  void draw(const Input<Scalar>& input, Index size, bool keeps_rare) {
    const auto* commonness =
        keeps_rare ? &search_.em.pack_commonness(search_.population.gaussians) : nullptr;
    const Index candidates = size >= plan.size ? plan.candidates : keeps_rare ? 8 * size : size;
    // Another round for a few more points would not repay its passes.
    const Index kept = input.points.size() <= 2 * size && size < plan.size ? 2 * size : size;
    sampler_.draw(executor().path, input, std::min(candidates, plan.candidates), kept, commonness,
                  search_.sample);
    if (sample().size > 0) search_.use_sample();
  }

  void begin(const Mixture<Scalar, Dim>& start) {
    auto& gaussians = search_.population.gaussians;
    floor_estimator_.estimate(sample(), resolution, search_.em.floor);
    search_.em.fit_one(gaussians, search_.tiles());
    search_.begin(gaussians[0]);
    if (!start.empty()) copy_gaussians(start, gaussians);
    search_.population.next_identity = 0;
    search_.population.begin();
  }

  void polish() {
    const double tolerance = std::max(0.005 * search_.price.usual(), 1e-6);
    search_.final_em(tolerance, 100);
  }

  Search<Scalar, Dim> search_;
  Sampler<Scalar, Dim> sampler_;
  FloorEstimator<Scalar, Dim> floor_estimator_;
  Packer<Scalar, Dim> packer_;
};

}  // namespace fastgmm::detail
