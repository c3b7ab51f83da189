// The guard: a split stays only if it pays for the component that it adds.
#pragma once

#include <algorithm>

#include "fastgmm/learn/trial.hpp"

namespace fastgmm::detail {

/// An index with a key to sort by. Ties go to the lower index, so every library sorts alike.
struct Ranked {
  double key;
  int index;

  bool operator<(const Ranked& other) const {
    return key < other.key || (key == other.key && index < other.index);
  }
};

using Ranking = kernel::Buffer<Ranked>;

inline void sort(Ranking& ranking) { std::sort(ranking.begin(), ranking.end()); }

template <class Scalar, int Dim>
class Guard {
 public:
  /// Tries the candidates, and makes the best splits, up to `most`, whose surplus is above
  /// `least_surplus`. Returns how many it made.
  int split(Workbench<Scalar, Dim>& bench, const Ranking& candidates, int most,
            double least_surplus = 0) {
    Population<Dim>& population = bench.population;
    wanted_.assign(population.size(), false);
    for (const Ranked& candidate : candidates) wanted_[candidate.index] = true;
    bench.find_own_points([this](int k) { return wanted_[k]; });

    passed_.clear();
    children_.resize(std::max(children_.size(), 2 * static_cast<int>(candidates.size())));
    for (int i = 0; i < candidates.size(); ++i) {
      const int k = candidates[i].index;
      const double surplus = trial_.run(bench, k);
      population.histories[k].split_surplus = surplus;
      if (surplus > least_surplus) {
        passed_.push_back({-surplus, i});
        children_[2 * i] = trial_.children()[0];
        children_[2 * i + 1] = trial_.children()[1];
      } else {
        population.histories[k].failed_split = population.fingerprint(k);
      }
    }
    sort(passed_);
    int count = 0;
    for (const Ranked& pass : passed_) {
      if (count == most) break;
      population.split(candidates[pass.index].index, children_[2 * pass.index],
                       children_[2 * pass.index + 1]);
      ++count;
    }
    for (History& history : population.histories) history.age = 0;
    return count;
  }

 private:
  Trial<Scalar, Dim> trial_;
  kernel::Buffer<bool> wanted_;
  Ranking passed_;
  Gaussians<Dim> children_;
};

}  // namespace fastgmm::detail
