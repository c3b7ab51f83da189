// Runs the search: from nothing on samples that grow with the mixture, or onward on a new batch.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/learn/final_em.hpp"
#include "fastgmm/learn/groups.hpp"
#include "fastgmm/learn/memory.hpp"
#include "fastgmm/learn/search.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// How much of a large input is used.
struct SamplePlan {
  /// The most points that are looked at.
  Index candidates = std::numeric_limits<Index>::max();
  /// The most that are kept.
  Index size = Index{1} << 18;
};

enum class Adaptation {
  free,
  /// A change that chance could explain is undone, so that labels stay put.
  hold_if_still,
  /// No splits or merges, only births.
  same_structure,
};

/// What one call of a learner hands to the next.
template <class Scalar, int Dim>
struct Knowledge {
  Population<Dim> population;
  Sample<Scalar> sample;
};

/// All work happens on the bench. Only `commit`, which cannot throw, changes what is known.
template <class Scalar, int Dim>
class Learner {
 public:
  explicit Learner(const Options& options) {
    bench().options = validated(options);
    bench().em.executor = kernel::Executor(options.threads);
    bench().em.shape = options.covariance;
    bench().em.noise.set(options.noise);
    // A responsibility of a millionth changes no decision, and fewer components reach each tile.
    bench().em.cutoff = 20;
  }

  SamplePlan plan;
  Resolution resolution;
  Knowledge<Scalar, Dim> known;

  Workbench<Scalar, Dim>& bench() { return search_.bench; }
  const Options& options() const { return search_.bench.options; }
  kernel::Executor& executor() { return bench().em.executor; }
  Sampler<Scalar, Dim>& sampler() { return sampler_; }

  /// Learns from `start`, or from one Gaussian if that is empty. False if no point is usable.
  bool fit(Input<Scalar> input, const Mixture<Scalar, Dim>& start) {
    begin_call(input);
    const Index first_size = std::min(plan.size, 4 * points_per_component(input.points.dim()));
    const Index size = search_.is_guarded() && start.empty() ? first_size : plan.size;
    copy_gaussians(start, bench().population.gaussians);
    if (!draw(input, size, !start.empty())) return false;
    begin_search();
    if (!start.empty()) copy_gaussians(start, bench().population.gaussians);
    bench().population.next_identity = known.population.next_identity;
    bench().population.begin();
    if (search_.is_guarded()) {
      search_growing_samples(input, size);
    } else {
      search_.run(Effort::explore);
    }
    finish_search();
    return true;
  }

  /// The first half of an update, with the known population on the bench: draws the batch, beside
  /// what is remembered if that still holds. False if no point is usable.
  bool take_batch(Input<Scalar> input, bool past_holds = true) {
    begin_call(input);
    const Index size =
        std::min(plan.size, std::max(fewest_to_explore, enough_points(input.points.dim())));
    if (!draw(input, size, true, true)) return false;
    if (past_holds && options().forgetting < 1 && known.sample.size > 0) {
      const Index skipped = bench().sample.skipped;
      const bool remembers = std::exchange(sampler_.remembers_indices, false);
      memory_.clear();
      memory_.add(known.sample, 1 - options().forgetting);
      memory_.add(bench().sample, 1);
      memory_.with_input([&](const Input<Scalar>& both) { draw(both, size, true, true); });
      sampler_.remembers_indices = remembers;
      bench().sample.skipped = skipped;
    }
    floor_estimator_.estimate(bench().sample, resolution, bench().em.floor);
    return true;
  }

  /// The second half: the same search as in `fit`, on a budget. True if the mixture was held.
  bool adapt(Adaptation adaptation) {
    constexpr int most_iterations = 20;
    Workbench<Scalar, Dim>& work = bench();
    if (!search_.has_begun() || !search_.is_guarded()) {
      work.em.fit_one(before_, work.tiles());
      search_.begin(before_[0]);
    }
    before_ = work.population.gaussians;
    work.budget = most_iterations;
    work.price.hysteresis = 0.6;
    work.population.slack = 3;
    const bool goes_on = work.em_step() && work.em_step();
    const bool still =
        goes_on && work.population.size() == before_.size() && work.gain < work.chance_gain();
    if (adaptation == Adaptation::same_structure) {
      final_em(work);
      work.population.mark_all_tried();
    }
    const bool born = goes_on && search_.try_births();
    if (adaptation == Adaptation::hold_if_still && still && !born) {
      // A light component's changes do not show in the gain, so it always follows.
      for (int k = 0; k < before_.size(); ++k) {
        if (before_[k].weight > 0.01) work.population.gaussians[k] = before_[k];
      }
      return true;
    }
    if (adaptation != Adaptation::same_structure) search_.run(Effort::tidy);
    // The budget may have ended on a move.
    work.budget = work.report.iterations + 3;
    finish_search();
    return false;
  }

  /// Goes through the motions with this many components, so that later calls allocate nothing.
  void rehearse(int components) {
    Workbench<Scalar, Dim>& work = bench();
    before_.reserve(components);
    const Population<Dim> kept = work.population;
    const Report report = work.report;
    search_.rehearse(components);
    work.population = kept;
    work.report = report;
    known.population.reserve(components);
    packer_.reserve(components);
    for (Sample<Scalar>* sample : {&work.sample, &known.sample}) {
      if (sample->size == 0) sample->tiles.reset(work.sample.tiles.dim());
      sample->tiles.reserve(2 * kernel::tiles_for(plan.size));
    }
    work.arrangement.reserve(work.sample.tiles.dim(), 2 * kernel::tiles_for(plan.size));
    sampler_.reserve(2 * plan.size);
  }

  void write(Gaussians<Dim>& gaussians, Mixture<Scalar, Dim>& mixture) {
    bench().em.finish(gaussians);
    mixture.assign(gaussians, packer_);
    executor().workers.rest();
  }

  /// Writes the population, and completes the report.
  void write(Mixture<Scalar, Dim>& mixture) {
    Workbench<Scalar, Dim>& work = bench();
    write(work.population.gaussians, mixture);
    work.report.log_likelihood = work.em.evaluate(mixture.packed(), work.tiles());
    work.report.skipped = work.sample.skipped;
    if (!work.is_interrupted() && work.excess() == 0) work.report.stop = StopReason::max_components;
    executor().workers.rest();
  }

  void commit() noexcept {
    std::swap(known.population, bench().population);
    std::swap(known.sample, bench().sample);
  }

 private:
  static constexpr Index fewest_to_explore = 4096;

  static Index points_per_component(int dim) {
    return std::max<Index>(256, 4 * Index{parameter_count(dim, Covariance::full)});
  }
  Index enough_points(int dim) {
    return points_per_component(dim) *
           std::min(bench().population.size(), options().max_components);
  }

  void begin_call(Input<Scalar>& input) {
    if (input.points.size() > 0 && !options().noise.empty()) {
      require_equal("the number of values in noise", options().noise.size(), input.points.dim());
    }
    input.effective_count = options().effective_count;
    bench().report = {};
    bench().budget = std::numeric_limits<int>::max();
    bench().price.hysteresis = bench().population.slack = 1;
  }

  /// Only a final sample looks at all the candidates.
  bool draw(const Input<Scalar>& input, Index size, bool keeps_rare, bool final = false) {
    Workbench<Scalar, Dim>& work = bench();
    final = final || size >= plan.size;
    const auto* commonness =
        keeps_rare ? &work.em.pack_commonness(work.population.gaussians) : nullptr;
    const Index candidates =
        final ? plan.candidates : std::min(plan.candidates, keeps_rare ? 4 * size : size);
    // Another round for a few more points would not repay its passes.
    const Index kept = !final && input.points.size() <= 2 * size ? 2 * size : size;
    sampler_.draw(executor().path, input, candidates, kept, commonness, work.sample,
                  &executor().workers);
    if (work.sample.size > 0) work.use_sample();
    return work.sample.size > 0;
  }

  void begin_search() {
    Workbench<Scalar, Dim>& work = bench();
    floor_estimator_.estimate(work.sample, resolution, work.em.floor);
    work.em.fit_one(work.population.gaussians, work.tiles());
    search_.begin(work.population.gaussians[0]);
  }

  /// Grows on small samples, explores once the sample is large enough for the mixture, and explores
  /// again on the largest only if a split pays there, or nearly.
  void search_growing_samples(const Input<Scalar>& input, Index size) {
    Workbench<Scalar, Dim>& work = bench();
    for (bool explored = false; !work.is_interrupted();) {
      const int splits = work.report.splits;
      const bool last = work.sample.complete || size >= plan.size || explored;
      if (explored ? work.excess() < 0 : !last) search_.run(Effort::grow);
      const Index enough = std::max(fewest_to_explore, enough_points(input.points.dim()));
      if ((!explored || work.report.splits > splits || has_near_miss()) &&
          (last || size >= enough)) {
        // Excursions find small gains, which a user who set `min_gain` does not want.
        search_.run(work.price.is_criterion() ? Effort::explore : Effort::tidy);
        explored = true;
      }
      if (last) return;
      // At a cap, more points would hardly move the components.
      const Index largest = work.is_capped() ? std::min(plan.size, 2 * enough) : plan.size;
      size = explored ? std::max(size, largest)
                      : std::min({largest, 4 * size, work.is_capped() ? enough : largest});
      draw(input, size, true, explored);
      for (History& history : work.population.histories)
        history.failed_split = history.failed_merge = {};
    }
  }

  /// Whether a failed split gained a good part of its price.
  bool has_near_miss() {
    const Workbench<Scalar, Dim>& work = bench();
    const auto is_near = [&](const History& history) {
      return history.split_surplus > -0.6 * work.price.usual();
    };
    return work.excess() < 0 &&
           std::any_of(work.population.histories.begin(), work.population.histories.end(), is_near);
  }

  void finish_search() {
    Workbench<Scalar, Dim>& work = bench();
    search_.enforce_size();
    if (options().final_em) final_em(work);
    if (options().one_per_cluster) groups_.merge_all(work);
    search_.enforce_size();
  }

  Search<Scalar, Dim> search_;
  Sampler<Scalar, Dim> sampler_;
  FloorEstimator<Scalar, Dim> floor_estimator_;
  Memory<Scalar> memory_;
  Groups<Scalar, Dim> groups_;
  Packer<Scalar, Dim> packer_;
  Gaussians<Dim> before_;
};

}  // namespace fastgmm::detail
