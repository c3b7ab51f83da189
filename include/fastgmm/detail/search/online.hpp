// The search on a new batch: the same loop as in a fit, on a budget.
#pragma once

#include "fastgmm/detail/paper/final_em.hpp"
#include "fastgmm/detail/search/guarded_search.hpp"

namespace fastgmm::detail {

enum class Adaptation {
  free,
  /// A change that chance could explain is undone, so that labels stay put.
  hold_if_still,
  /// No splits or merges, only births.
  same_structure,
};

template <class Scalar, int Dim>
class Adapter {
 public:
  /// True if the mixture was held.
  bool run(Search<Scalar, Dim>& search, Adaptation adaptation) {
    Workbench<Scalar, Dim>& bench = search.bench;
    if (!search.has_begun() || !search.is_guarded()) {
      bench.em.fit_one(before_, bench.tiles());
      search.begin(before_[0]);
    }
    before_ = bench.population.gaussians;
    bench.budget = most_iterations;
    bench.price.hysteresis = hysteresis;
    bench.population.slack = slack;
    const bool goes_on = bench.em_step() && bench.em_step();
    const bool still =
        goes_on && bench.population.size() == before_.size() && bench.gain < bench.chance_gain();
    if (adaptation == Adaptation::same_structure) {
      final_em(bench);
      bench.population.mark_all_tried();
    }
    const bool born = goes_on && search.try_births();
    if (adaptation == Adaptation::hold_if_still && still && !born) {
      for (int k = 0; k < before_.size(); ++k) {
        if (before_[k].weight > lightest_held) bench.population.gaussians[k] = before_[k];
      }
      return true;
    }
    if (adaptation != Adaptation::same_structure) search.run(Effort::tidy);
    bench.budget = bench.report.iterations + final_iterations;
    return false;
  }

  void reserve(int components) { before_.reserve(components); }

 private:
  static constexpr int most_iterations = 20;
  /// The budget may have ended on a move.
  static constexpr int final_iterations = 3;
  /// Batches differ by chance, so it takes more to lose a component or to retry a failed move.
  static constexpr double hysteresis = 0.6;
  static constexpr double slack = 3;
  /// A lighter component's changes do not show in the gain, so it always follows.
  static constexpr double lightest_held = 0.01;

  Gaussians<Dim> before_;
};

}  // namespace fastgmm::detail
