// Runs a round of moves: selects proposals, scores them in parallel, and accepts the best.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "fastgmm/detail/em/objective.hpp"
#include "fastgmm/detail/moves/move.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

/// No change may shrink the mixture below `fewest` components, or grow it past `most`.
struct SizeBounds {
  int fewest = 1;
  int most = std::numeric_limits<int>::max();
};

template <class Scalar, int Dim>
class MoveRunner {
 public:
  /// Lists the points of every component, for a round whose moves need that before they select.
  const SoftPartition<Scalar, Dim>& begin_round(Objective<Scalar, Dim>& objective,
                                                Population<Dim>& population) {
    partition(objective, population, nullptr);
    return partition_;
  }

  /// `is_partitioned` says that `begin_round` was called, and nothing has changed since.
  Changes run(Move<Scalar, Dim>& move, const SizeBounds& bounds, Objective<Scalar, Dim>& objective,
              Population<Dim>& population, bool is_partitioned = false) {
    Changes changes;
    proposals_.begin_round(population.size());
    do {
      proposals_.clear();
      move.select(population, proposals_);
      if (proposals_.size() == 0) break;
      if (!std::exchange(is_partitioned, true)) {
        partition(objective, population, move.repeats() ? nullptr : proposals_.involved().data());
      }
      score(move, objective, population.gaussians);
      accept(move, bounds, population, changes);
      for (const Ranked& ranked : ranking_) move.record(proposals_[ranked.index], population);
    } while (move.repeats());
    population.remove_dead();
    return changes;
  }

  /// `proposals` is the most that a move selects, and `group` the most components on either side of
  /// one.
  void reserve(const Capacity& capacity, int proposals, int group) {
    partition_.reserve(capacity);
    proposals_.reserve(proposals, group, capacity.components);
    threads_[0].scratch.reserve(capacity, group);
    ranking_.reserve(proposals);
  }

 private:
  struct ThreadScratch {
    Em<Scalar, Dim> em;
    ScorerScratch<Scalar, Dim> scratch;
  };

  void partition(Objective<Scalar, Dim>& objective, Population<Dim>& population,
                 const bool* wanted) {
    partition_.compute(objective.em(), population.gaussians, objective.sample(), wanted);
    for (int k = 0; k < population.size(); ++k) {
      population.states[k].log_det = objective.em().log_det(k);
    }
  }

  /// Scores every proposal, and ranks them. A Ranking is ascending, so its key is minus the gain.
  void score(const Move<Scalar, Dim>& move, Objective<Scalar, Dim>& objective,
             const Gaussians<Dim>& mixture) {
    Em<Scalar, Dim>& shared_em = objective.em();
    ThreadPool& workers = shared_em.executor.workers;
    const bool parallel = is_worth_threads(workers, objective.sample(), mixture.count());
    if (parallel) threads_.prepare(workers.threads());
    for (int worker = 0; parallel && worker < workers.threads(); ++worker) {
      threads_[worker].em.settings = shared_em.settings;
      threads_[worker].em.executor.simd = shared_em.executor.simd;
    }
    const ScoringInputs<Scalar, Dim> inputs{mixture, partition_, objective.penalty()};
    ranking_.resize(proposals_.size());
    workers.for_each(proposals_.size(), parallel, [&](Index i, int worker) {
      ThreadScratch& own = threads_[worker];
      ProposalScorer<Scalar, Dim> scorer(inputs, parallel ? own.em : shared_em, own.scratch,
                                         proposals_[i]);
      move.propose(scorer);
      scorer.finish();
      ranking_[i] = {-proposals_[i].gain(), static_cast<int>(i)};
    });
    for (int worker = 0; parallel && worker < workers.threads(); ++worker) {
      shared_em.work += std::exchange(threads_[worker].em.work, 0);
    }
    sort(ranking_);
  }

  /// With enough proposals, each thread takes whole ones. Otherwise the threads share each pass.
  bool is_worth_threads(const ThreadPool& workers, const Sample<Scalar>& sample,
                        int components) const {
    const double operations = 100 * static_cast<double>(record_size(sample.dim())) *
                              static_cast<double>(sample.size) / components;
    constexpr double passes_per_proposal = 10;
    const int fewest =
        workers.should_parallelize(operations / passes_per_proposal) ? 2 * workers.threads() : 2;
    return proposals_.size() >= fewest &&
           workers.should_parallelize(operations * proposals_.size());
  }

  /// Makes the changes that gain, best first, and adds them to `changes`.
  void accept(const Move<Scalar, Dim>& move, const SizeBounds& bounds, Population<Dim>& population,
              Changes& changes) {
    for (const Ranked& ranked : ranking_) {
      Proposal<Dim>& proposal = proposals_[ranked.index];
      proposal.verdict =
          judge(move, proposal, bounds, population.size() - changes.removed, changes.moves);
      if (proposal.verdict != Verdict::accepted) continue;
      changes += population.replace(proposal.replaced, proposal.count, proposal.result);
      proposals_.mark_changed(proposal);
    }
  }

  /// `size` is the number of live components, and `made` the changes of this round so far.
  Verdict judge(const Move<Scalar, Dim>& move, const Proposal<Dim>& proposal,
                const SizeBounds& bounds, int size, int made) {
    const auto is_changed = [&](int k) { return proposals_.is_changed(k); };
    if (std::any_of(proposal.begin(), proposal.end(), is_changed)) return Verdict::superseded;
    const bool is_forced = made < move.forced_count();
    if (!proposal.is_scored() || (proposal.gain() <= 0 && !is_forced)) return Verdict::rejected;
    const int added = proposal.result.count() - proposal.count;
    const bool fits = (added <= 0 || size + added <= bounds.most) &&
                      (added >= 0 || size + added >= bounds.fewest);
    return fits ? Verdict::accepted : Verdict::superseded;
  }

  SoftPartition<Scalar, Dim> partition_;
  Proposals<Dim> proposals_;
  PerWorker<ThreadScratch> threads_;
  Ranking ranking_;
};

}  // namespace fastgmm::detail
