// The guard: a split stays only if it pays for the component that it adds.
#pragma once

#include <algorithm>

#include "fastgmm/detail/moves/split.hpp"
#include "fastgmm/detail/support/ranking.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Guard {
 public:
  /// Tries the candidates, and makes the best splits, up to `most`, whose surplus is above
  /// `least_surplus`. Says whether it made any.
  bool split(Workbench<Scalar, Dim>& bench, const Ranking& candidates, int most,
             double least_surplus) {
    try_each(bench, candidates, least_surplus, false);
    for (History& history : bench.population.histories) history.age = 0;
    return accept(bench, candidates, most);
  }

  /// The same, for births alone. They are cheap enough to try in every update.
  bool give_birth(Workbench<Scalar, Dim>& bench, const Ranking& candidates, int most) {
    try_each(bench, candidates, 0, true);
    return accept(bench, candidates, most);
  }

 private:
  void try_each(Workbench<Scalar, Dim>& bench, const Ranking& candidates, double least_surplus,
                bool births_only) {
    Population<Dim>& population = bench.population;
    wanted_.assign(population.size(), false);
    for (const Ranked& candidate : candidates) wanted_[candidate.index] = true;
    bench.find_own_points(wanted_.data());

    trials_.prepare(bench.options.threads);
    children_.resize(std::max(children_.count(), 2 * static_cast<int>(candidates.size())));
    surpluses_.resize(candidates.size());
    bench.share_out(candidates.size(), [&](int i, Desk<Scalar, Dim>& desk, int worker) {
      Trial<Scalar, Dim>& trial = trials_[worker];
      surpluses_[i] = trial.run(bench, desk, candidates[i].index, births_only);
      children_[2 * i] = trial.children()[0];
      children_[2 * i + 1] = trial.children()[1];
    });
    passed_.clear();
    for (int i = 0; i < candidates.size(); ++i) {
      const int k = candidates[i].index;
      const double surplus = surpluses_[i];
      if (surplus > least_surplus) {
        passed_.push_back({-surplus, i});
      } else if (!births_only) {
        population.histories[k].split_surplus = surplus;
        population.histories[k].failed_split = population.fingerprint(k);
      }
    }
  }

  bool accept(Workbench<Scalar, Dim>& bench, const Ranking& candidates, int most) {
    sort(passed_);
    const int count = std::min(most, static_cast<int>(passed_.size()));
    for (int rank = 0; rank < count; ++rank) {
      const int i = passed_[rank].index;
      bench.population.split(candidates[i].index, children_[2 * i], children_[2 * i + 1]);
    }
    return bench.note_moves(bench.report.splits, count);
  }

  PerWorker<Trial<Scalar, Dim>> trials_;
  Buffer<double> surpluses_;
  Buffer<bool> wanted_;
  Ranking passed_;
  Gaussians<Dim> children_;
};

}  // namespace fastgmm::detail
