// The learning loop.
#pragma once

#include <algorithm>

#include "fastgmm/detail/moves/perturb.hpp"
#include "fastgmm/detail/paper/ages.hpp"
#include "fastgmm/detail/paper/stopping.hpp"
#include "fastgmm/detail/paper/thresholds.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Search {
 public:
  Workbench<Scalar, Dim> bench;

  /// `data` is the one Gaussian of all the points.
  void begin(const Gaussian<Dim>& data) {
    ages_.begin(data, bench.sample.input_count);
    thresholds_ = Thresholds(bench.options, MergeCost<Dim>().log_det(data));
    stopping_ = StoppingCriterion(bench.options);
    has_begun_ = true;
  }

  bool has_begun() const { return has_begun_; }
  bool is_guarded() const { return bench.options.split == SplitRule::guarded; }

  void run(Effort effort) {
    plateau_.begin(bench, guard_, effort);
    bench.best_score = bench.no_score;
    while (bench.em_step()) {
      ages_.advance(bench.population, thresholds_.likelihood());
      thresholds_.decay(bench.population.size());
      choose_candidates();
      const int splits = bench.report.splits;
      const bool goes_on = is_guarded() ? move_guarded() : move_as_printed();
      if (!goes_on) break;
      if (bench.report.splits > splits) thresholds_.reset(bench.population.size());
    }
    const bool has_best = bench.best_score > bench.no_score;
    if (has_best && (!is_guarded() || bench.excess() > 0 || bench.best_score > bench.score())) {
      bench.return_to_best();
    }
  }

  /// Looks in every component for a small group that has just appeared.
  bool try_births() {
    list_all();
    return is_guarded() && bench.excess() < 0 &&
           guard_.give_birth(bench, candidates_, -bench.excess());
  }

  /// Brings the size within the options' range, whatever the search left.
  void enforce_size() {
    while (bench.excess() > 0) plateau_.merge(bench, false);
    grow_to(bench.options.min_components);
  }

  /// Sizes every part's memory for this many components.
  void rehearse(int components) {
    grow_to(components);
    bench.best.reserve(components);
    bench.em.step(bench.population.gaussians, bench.tiles());
    bench.population.remove_dead();
    list_all();
    guard_.split(bench, candidates_, 0, bench.no_score);
    bench.own_points.reserve(4 * bench.sample.size);
    bench.gathered.reserve(4 * bench.tiles().size);
    plateau_.merge(bench, false);
  }

 private:
  void list_all() {
    candidates_.clear();
    for (int k = 0; k < bench.population.size(); ++k) candidates_.push_back({0, k});
  }

  void grow_to(int components) {
    const Gaussians<Dim>& gaussians = bench.population.gaussians;
    while (gaussians.count() < components) {
      int heaviest = 0;
      for (int k = 1; k < gaussians.count(); ++k) {
        if (gaussians[k].weight > gaussians[heaviest].weight) heaviest = k;
      }
      split(heaviest, even_split);
    }
  }

  /// Old enough, large enough, and not known to fail: largest first.
  void choose_candidates() {
    const Population<Dim>& population = bench.population;
    candidates_.clear();
    for (int k = 0; k < population.size() && room() > 0; ++k) {
      const History& history = population.histories[k];
      if (history.age > bench.options.age_threshold && history.area > thresholds_.area() &&
          !population.is_unchanged(k, history.failed_split)) {
        candidates_.push_back({-history.area, k});
      }
    }
    sort(candidates_);
  }

  /// False at the end of the search, as is `move_as_printed`.
  bool move_guarded() {
    if (!candidates_.empty() && guard_.split(bench, candidates_, room(), 0)) return true;
    return !plateau_.is_reached() || plateau_.leave();
  }

  bool move_as_printed() {
    if (bench.options.keep_best) bench.keep_if_best(bench.log_likelihood);
    if (stopping_.reached(bench.log_likelihood)) return false;
    if (!candidates_.empty()) split(candidates_[0].index, half_way_split);
    return true;
  }

  /// Growing past the cap and merging back spends the components better than stopping at it.
  int room() const {
    const bool overshoots = is_guarded() && !plateau_.was_visited();
    return (overshoots ? bench.options.max_components * 3 / 10 : 0) - bench.excess();
  }

  void split(int k, const AxisSplit& rule) {
    const Gaussian<Dim>& parent = bench.population.gaussians[k];
    if (bench.options.split == SplitRule::every_axis) {
      split_on_every_axis(parent, children_);
    } else {
      constexpr int power_iterations = 200;
      axes_.begin(parent.covariance, is_guarded() ? bench.em.floor.extent.data() : nullptr);
      split_along(parent, axes_.next(power_iterations), rule, children_);
    }
    bench.population.split(k, children_[0], children_[1]);
    bench.note_moves(bench.report.splits, 1);
  }

  Ages<Dim> ages_;
  Thresholds thresholds_;
  StoppingCriterion stopping_;
  Guard<Scalar, Dim> guard_;
  Plateau<Scalar, Dim> plateau_;
  PrincipalAxes<Dim> axes_;
  Gaussians<Dim> children_;
  Ranking candidates_;
  bool has_begun_ = false;
};

}  // namespace fastgmm::detail
