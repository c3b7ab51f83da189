// One call of learning, from its input to its result.
#pragma once

#include <limits>
#include <utility>

#include "fastgmm/detail/clusters/mode_merging.hpp"
#include "fastgmm/detail/search/growth.hpp"
#include "fastgmm/detail/search/online.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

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
    bench().em.executor = Executor(options.threads);
    bench().em.shape = options.covariance;
    bench().em.noise.set(options.noise);
    // A responsibility of a millionth changes no decision, and fewer components reach each tile.
    bench().em.cutoff = 20;
  }

  Supply<Scalar, Dim> supply;
  Knowledge<Scalar, Dim> known;

  Workbench<Scalar, Dim>& bench() { return search_.bench; }
  const Options& options() const { return search_.bench.options; }
  Executor& executor() { return bench().em.executor; }

  /// Learns from `start`, or from one Gaussian if that is empty. False if no point is usable.
  bool fit(Input<Scalar> input, const Mixture<Scalar, Dim>& start) {
    begin_call(input);
    const bool grows = search_.is_guarded() && start.empty();
    const Index size = grows ? supply.first_size(input.points.dim()) : supply.plan.size;
    copy_gaussians(start, bench().population.gaussians);
    if (!supply.draw(bench(), input, size, Stage::interim)) return false;
    begin_search();
    if (!start.empty()) copy_gaussians(start, bench().population.gaussians);
    bench().population.next_identity = known.population.next_identity;
    bench().population.begin();
    if (search_.is_guarded()) {
      search_growing_samples(search_, supply, input, size);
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
    if (!supply.draw_batch(bench(), input, past_holds ? &known.sample : nullptr)) return false;
    supply.estimate_floor(bench());
    return true;
  }

  /// The second half. True if the mixture was held.
  bool adapt(Adaptation adaptation) {
    const bool held = adapter_.run(search_, adaptation);
    if (!held) finish_search();
    return held;
  }

  /// Goes through the motions with this many components, so that later calls allocate nothing.
  void rehearse(int components) {
    Workbench<Scalar, Dim>& work = bench();
    adapter_.reserve(components);
    const Population<Dim> kept = work.population;
    const Report report = work.report;
    search_.rehearse(components);
    work.population = kept;
    work.report = report;
    known.population.reserve(components);
    packer_.reserve(components);
    const Index tiles = 2 * tiles_for(supply.plan.size);
    for (Sample<Scalar>* sample : {&work.sample, &known.sample}) {
      if (sample->size == 0) sample->tiles.reset(work.sample.tiles.dim());
      sample->tiles.reserve(tiles);
    }
    work.arrangement.reserve(work.sample.tiles.dim(), tiles);
    supply.sampler.reserve(tiles * tile_points);
  }

  void write(Gaussians<Dim>& gaussians, Mixture<Scalar, Dim>& mixture) {
    bench().em.finish(gaussians);
    MixtureAccess::assign(mixture, gaussians, packer_);
    executor().workers.park();
  }

  /// Writes the population, and completes the report.
  void write(Mixture<Scalar, Dim>& mixture) {
    Workbench<Scalar, Dim>& work = bench();
    write(work.population.gaussians, mixture);
    work.report.log_likelihood = work.em.evaluate(detail::packed(mixture), work.tiles());
    work.report.skipped = work.sample.skipped;
    if (!work.is_interrupted() && work.excess() == 0) work.report.stop = StopReason::max_components;
    executor().workers.park();
  }

  void commit() noexcept {
    std::swap(known.population, bench().population);
    std::swap(known.sample, bench().sample);
  }

 private:
  void begin_call(Input<Scalar>& input) {
    if (input.points.size() > 0 && !options().noise.empty()) {
      require_equal("the number of values in noise", options().noise.size(), input.points.dim());
    }
    input.effective_count = options().effective_count;
    // A search makes dozens of passes.
    constexpr double operations_per_point = 2500;
    executor().workers.warm_up(operations_per_point * static_cast<double>(input.points.size()));
    bench().report = {};
    bench().budget = std::numeric_limits<int>::max();
    bench().price.hysteresis = bench().population.slack = 1;
  }

  void begin_search() {
    Workbench<Scalar, Dim>& work = bench();
    supply.estimate_floor(work);
    work.em.fit_one(work.population.gaussians, work.tiles());
    search_.begin(work.population.gaussians[0]);
  }

  void finish_search() {
    Workbench<Scalar, Dim>& work = bench();
    search_.enforce_size();
    if (options().final_em) final_em(work);
    if (options().one_per_cluster) groups_.merge_all(work);
    search_.enforce_size();
  }

  Search<Scalar, Dim> search_;
  Adapter<Scalar, Dim> adapter_;
  Groups<Scalar, Dim> groups_;
  Packer<Scalar, Dim> packer_;
};

}  // namespace fastgmm::detail
