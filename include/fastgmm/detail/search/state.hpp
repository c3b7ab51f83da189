#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/em/population.hpp"
#include "fastgmm/detail/moves/soft_partition.hpp"
#include "fastgmm/detail/sampling/spatial_order.hpp"
#include "fastgmm/detail/search/desk.hpp"

namespace fastgmm::detail {

/// What the parts of a search share. Its memory is reused from one search to the next.
template <class Scalar, int Dim>
struct Workbench : Desk<Scalar, Dim> {
  using Desk<Scalar, Dim>::em;
  using Desk<Scalar, Dim>::price;
  static constexpr double no_score = std::numeric_limits<double>::lowest();

  Options options;
  Sample<Scalar> sample;
  Population<Dim> population;
  OwnPoints<Scalar, Dim> own_points;
  Arrangement<Scalar, Dim> arrangement;
  Report report;
  Population<Dim> best;
  double best_score = no_score;
  /// Of the last EM step, and its gain on the one before.
  double log_likelihood = 0;
  double gain = 0;
  int steps_since_move = 0;
  /// The search ends at this iteration, without being interrupted.
  int budget = std::numeric_limits<int>::max();

  TileRange<Scalar> tiles() const { return sample.tiles.range(); }
  int excess() const { return population.size() - options.max_components; }
  /// Many components, and no room for more.
  bool is_capped() const { return excess() >= 0 && population.size() >= 16; }
  bool is_interrupted() const { return report.stop != StopReason::converged; }

  /// A gain too small to matter: this share of a component's price. At the cap, a component is
  /// worth far more than its price, about 1 / K nats.
  double tolerance(double share) const {
    const double at_cap = is_capped() ? 0.1 / population.size() : 0;
    return std::max({share * price.usual(), at_cap, 1e-6});
  }

  /// What one EM step gains, with a margin, on a new sample of the same source.
  double chance_gain() const {
    const int parameters =
        population.size() * parameter_count(sample.tiles.dim(), options.covariance);
    return 0.6 * parameters / sample.count + tolerance(0.1);
  }

  /// Call when the sample has changed.
  void use_sample() {
    em.use(sample);
    em.count = sample.seen_count;
    price.set(options, sample, em.floor);
    steps_since_move = 0;
  }

  /// One iteration. False once the search must end.
  bool em_step() {
    if (is_interrupted() || report.iterations >= budget) return false;
    arrangement.apply(sample, population.gaussians, em.executor.workers);
    const double now = em.step(population.gaussians, tiles());
    gain = steps_since_move++ > 0 ? now - log_likelihood : std::numeric_limits<double>::max();
    log_likelihood = now;
    note_areas();
    for (int k = 0; k < population.size(); ++k) population.histories[k].travel += em.move(k);
    population.remove_dead();
    ++report.iterations;
    if (options.callback && !options.callback({report.iterations, population.size(), now})) {
      report.stop = StopReason::callback;
    } else if (report.iterations >= options.max_iterations) {
      report.stop = StopReason::max_iterations;
    }
    return !is_interrupted();
  }

  /// Adds `count` moves to a counter of the report, and says whether there were any.
  bool note_moves(int& counter, int count) {
    counter += count;
    if (count > 0) steps_since_move = 0;
    return count > 0;
  }

  /// Calls `job(index, desk, worker)` for each of `count` moves. With enough of them, each thread
  /// takes whole moves; else the threads share each pass.
  template <class Job>
  void share_out(Index count, const Job& job) {
    const bool shared = prepare_desks(count);
    em.executor.workers.for_each(count, shared, [&](Index index, int worker) {
      job(static_cast<int>(index), shared ? desks_[worker] : *this, worker);
    });
  }

  void find_own_points(const bool* wanted) {
    own_points.find(em, population.gaussians, tiles(), wanted);
    note_areas();
  }

  /// The penalized log-likelihood, where it is known.
  double score() {
    return steps_since_move > 0 ? log_likelihood - price.of(population.gaussians) : no_score;
  }

  void keep_if_best(double new_score) {
    if (new_score <= best_score) return;
    best_score = new_score;
    best = population;
  }

  /// Identities given out since the best are not given again.
  void return_to_best() {
    population.gaussians = best.gaussians;
    population.histories = best.histories;
    steps_since_move = 0;
  }

 private:
  /// False if so few moves are not worth sharing.
  bool prepare_desks(Index moves) {
    const ThreadPool& workers = em.executor.workers;
    const double operations_per_point = 100 * static_cast<double>(record_size(tiles().dim));
    const double points = static_cast<double>(sample.size) / population.size();
    const double operations = operations_per_point * points;
    // A move makes about this many passes.
    constexpr double passes = 10;
    const Index fewest =
        workers.should_parallelize(operations / passes) ? 2 * workers.threads() : 2;
    if (moves < fewest || !workers.should_parallelize(operations * static_cast<double>(moves)))
      return false;
    desks_.prepare(workers.threads());
    for (int worker = 0; worker < workers.threads(); ++worker) {
      desks_[worker].em.imitate(em);
      desks_[worker].price = price;
    }
    return true;
  }

  void note_areas() {
    for (int k = 0; k < population.size(); ++k) population.histories[k].area = em.area(k);
  }

  PerWorker<Desk<Scalar, Dim>> desks_;
};

}  // namespace fastgmm::detail
