// The learning loop.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/learn/ages.hpp"
#include "fastgmm/learn/merges.hpp"
#include "fastgmm/learn/stopping.hpp"
#include "fastgmm/learn/thresholds.hpp"

namespace fastgmm::detail {

/// How far a guarded search goes once no split pays.
enum class Effort {
  /// It stops there.
  grow,
  /// It merges.
  tidy,
  /// It also forces splits, and keeps the best mixture seen.
  explore,
};

template <class Scalar, int Dim>
class Search : public Workbench<Scalar, Dim> {
  using Bench = Workbench<Scalar, Dim>;

 public:
  using Bench::em;
  using Bench::options;
  using Bench::population;
  using Bench::price;
  using Bench::report;
  using Bench::sample;

  /// `data` is the one Gaussian of all the points.
  void begin(const Gaussian<Dim>& data) {
    ages_.begin(data, sample.input_count);
    thresholds_ = Thresholds(options, MergeCost<Dim>().area(data));
    stopping_ = StoppingCriterion(options);
  }

  bool is_guarded() const { return options.split == SplitRule::guarded; }
  bool is_interrupted() const { return report.stop != StopReason::converged; }

  void run(Effort effort) {
    effort_ = effort;
    best_score_ = lowest;
    failed_excursions_ = forced_rounds_left_ = plateaus_ = 0;
    unsettle();
    while (em_step()) {
      ages_.advance(population, thresholds_.likelihood());
      thresholds_.decay(population.size());
      choose_candidates();
      if (!is_guarded()) {
        if (options.keep_best && log_likelihood_ > best_score_) keep_as_best(log_likelihood_);
        if (stopping_.reached(log_likelihood_)) break;
        split_largest();
      } else if (!split_where_it_pays() && is_plateau() && !leave_plateau()) {
        break;
      }
    }
    if (best_score_ > lowest && (!is_guarded() || best_score_ >= score() || excess() > 0)) {
      population.gaussians = best_.gaussians;
      population.histories = best_.histories;
    }
  }

  /// Plain EM, until an iteration gains less than `tolerance`.
  void final_em(double tolerance, int most_iterations) {
    unsettle();
    for (int i = 0; i < most_iterations && em_step() && gain_ >= tolerance; ++i) continue;
  }

  /// Brings the size within the options' range, whatever the search left.
  void enforce_size() {
    while (excess() > 0) report.merges += merges_.run(*this, excess(), false);
    while (population.size() < options.min_components) {
      const auto heaviest = std::max_element(
          population.gaussians.begin(), population.gaussians.end(),
          [](const Gaussian<Dim>& a, const Gaussian<Dim>& b) { return a.weight < b.weight; });
      split(static_cast<int>(heaviest - population.gaussians.begin()), even_split);
    }
  }

 private:
  static constexpr double lowest = std::numeric_limits<double>::lowest();

  /// False once the search must end.
  bool em_step() {
    if (is_interrupted()) return false;
    const double now = em.step(population.gaussians, this->tiles());
    gain_ = steps_since_move_++ > 0 ? now - log_likelihood_ : std::numeric_limits<double>::max();
    log_likelihood_ = now;
    this->note_areas();
    population.remove_dead();
    ++report.iterations;
    if (options.callback && !options.callback({report.iterations, population.size(), now})) {
      report.stop = StopReason::callback;
    } else if (report.iterations >= options.max_iterations) {
      report.stop = StopReason::max_iterations;
    }
    return !is_interrupted();
  }

  void unsettle() { steps_since_move_ = 0; }
  int excess() const { return population.size() - options.max_components; }
  double score() {
    return steps_since_move_ > 0 ? log_likelihood_ - price.of(population.gaussians) : lowest;
  }

  /// Growing past the cap and merging back spends the components better than stopping at it.
  int room() const {
    const bool overshoots = is_guarded() && plateaus_ == 0;
    return (overshoots ? static_cast<int>(options.max_components * 0.3) : 0) - excess();
  }

  /// Old enough, large enough, and not known to fail: largest first.
  void choose_candidates() {
    candidates_.clear();
    for (int k = 0; k < population.size() && room() > 0; ++k) {
      const History& history = population.histories[k];
      if (history.age > options.age_threshold && history.area > thresholds_.area() &&
          !population.is_unchanged(k, history.failed_split)) {
        candidates_.push_back({-history.area, k});
      }
    }
    sort(candidates_);
  }

  bool note_splits(int count) {
    if (count == 0) return false;
    report.splits += count;
    thresholds_.reset(population.size());
    unsettle();
    return true;
  }

  void split(int k, const AxisSplit& rule) {
    const Gaussian<Dim>& parent = population.gaussians[k];
    if (options.split == SplitRule::every_axis) {
      split_on_every_axis(parent, children_);
    } else {
      constexpr int power_iterations = 200;
      axes_.begin(parent.covariance, is_guarded() ? em.floor.extent.data() : nullptr);
      split_along(parent, axes_.next(power_iterations), rule, children_);
    }
    population.split(k, children_[0], children_[1]);
    note_splits(1);
  }

  void split_largest() {
    if (!candidates_.empty()) split(candidates_[0].index, half_way_split);
  }

  bool split_where_it_pays() {
    return !candidates_.empty() && note_splits(guard_.split(*this, candidates_, room()));
  }

  bool is_plateau() const {
    const int most_steps = 25;
    if (steps_since_move_ <= options.age_threshold) return false;
    if (effort_ == Effort::grow || steps_since_move_ >= options.age_threshold + most_steps)
      return true;
    const bool passing = forced_rounds_left_ > 0 || excess() > 0;
    if (passing && steps_since_move_ > 6) return true;
    return gain_ < 0.05 * price.usual();
  }

  /// Makes a move that the guard would not. False if there is none left to make.
  bool leave_plateau() {
    if (effort_ == Effort::grow) return false;
    const int lacking = options.min_components - population.size();
    // Splits and merges are judged on samples, so they could undo each other for ever.
    const int most_plateaus = effort_ == Effort::explore ? 60 : 3;
    if (++plateaus_ > most_plateaus + std::max(lacking, 0) && excess() <= 0) return false;
    if (lacking > 0) return force_splits(lacking, lowest);
    if (forced_rounds_left_ > 0) {
      --forced_rounds_left_;
      if (force_splits(excursion_size(), suspicious())) return true;
    }
    if (const int merged = merges_.run(*this, excess(), effort_ == Effort::explore); merged > 0) {
      report.merges += merged;
      unsettle();
      return true;
    }
    return effort_ == Effort::explore && start_excursion();
  }

  /// Splitting a true Gaussian gains about half a nat for each parameter. A surplus above this one
  /// hints at more.
  double suspicious() const {
    const int parameters = parameter_count(sample.tiles.dim(), options.covariance);
    return 0.7 * parameters / sample.count - price.usual();
  }

  int excursion_size() const { return (population.size() + 1) / 2; }

  /// Ends one excursion from the best mixture, and starts the next, until they stop helping.
  bool start_excursion() {
    const double found = score();
    failed_excursions_ = found > best_score_ + 0.2 * price.usual() ? 0 : failed_excursions_ + 1;
    if (found > best_score_) keep_as_best(found);
    if (failed_excursions_ >= 2 || excess() == 0) return false;
    rank_for_forcing(best_, excursion_size(), suspicious());
    for (const Ranked& candidate : candidates_) best_.histories[candidate.index].was_forced = true;
    population.gaussians = best_.gaussians;
    population.histories = best_.histories;
    unsettle();
    forced_rounds_left_ = 1;
    return force_candidates();
  }

  void keep_as_best(double score) {
    best_score_ = score;
    best_ = population;
  }

  /// The splits that came closest to paying, those never forced first.
  void rank_for_forcing(const Population<Dim>& from, int count, double least_surplus) {
    candidates_.clear();
    for (int k = 0; k < from.size(); ++k) {
      const History& history = from.histories[k];
      if (history.split_surplus <= least_surplus) continue;
      candidates_.push_back(
          {(history.was_forced ? 2 * price.usual() : 0) - history.split_surplus, k});
    }
    sort(candidates_);
    candidates_.resize(std::min<Index>(count, candidates_.size()));
  }

  bool force_splits(int count, double least_surplus) {
    rank_for_forcing(population, count, least_surplus);
    return force_candidates();
  }

  bool force_candidates() {
    return !candidates_.empty() &&
           note_splits(guard_.split(*this, candidates_, population.size(), lowest));
  }

  Ages<Dim> ages_;
  Thresholds thresholds_;
  StoppingCriterion stopping_;
  Guard<Scalar, Dim> guard_;
  Merges<Scalar, Dim> merges_;
  PrincipalAxes<Dim> axes_;
  Gaussians<Dim> children_;
  Ranking candidates_;
  Population<Dim> best_;
  double best_score_ = lowest;
  double log_likelihood_ = 0;
  double gain_ = 0;
  Effort effort_ = Effort::explore;
  int steps_since_move_ = 0;
  int plateaus_ = 0;
  int forced_rounds_left_ = 0;
  int failed_excursions_ = 0;
};

}  // namespace fastgmm::detail
