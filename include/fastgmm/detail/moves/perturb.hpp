// What the guarded search does when no split pays: merge, or force splits and see what follows.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/moves/merge.hpp"
#include "fastgmm/detail/moves/multiway_split.hpp"
#include "fastgmm/detail/moves/runner.hpp"

namespace fastgmm::detail {

/// How far a guarded search goes once no split pays.
enum class Effort {
  /// It stops there.
  grow,
  /// It merges.
  tidy,
  /// It also makes excursions: forced splits, then merges. The best mixture seen is kept.
  explore,
};

template <class Scalar, int Dim>
class Plateau {
 public:
  void begin(Workbench<Scalar, Dim>& bench, Guard<Scalar, Dim>& guard, Effort effort) {
    bench_ = &bench;
    guard_ = &guard;
    effort_ = effort;
    visits_ = failed_excursions_ = 0;
    may_chop_ = true;
    forcing_again_ = false;
    excursion_ = Excursion::forcing;
  }

  bool was_visited() const { return visits_ > 0; }

  /// Whether EM has done enough since the last move.
  bool is_reached() const {
    const int steps = bench_->steps_since_move;
    if (steps <= bench_->options.age_threshold) return false;
    // A mixture that is only passed through needs no precision.
    constexpr int passing_steps = 7;
    constexpr int settling_steps = 27;
    const int most_steps = forcing_again_ || bench_->excess() > 0 ? passing_steps : settling_steps;
    // Of a price. Excursions are compared by their scores, so those must have settled.
    const double share = effort_ == Effort::explore ? 0.02 : 0.05;
    return effort_ == Effort::grow || steps >= most_steps ||
           bench_->gain < bench_->tolerance(share * std::max(1, bench_->population.size() / 12));
  }

  /// Makes a move that the guard would not. False if there is none left to make.
  bool leave() {
    if (effort_ == Effort::grow) return false;
    const int lacking = bench_->options.min_components - bench_->population.size();
    // Splits and merges are judged on samples, so they could undo each other for ever.
    const int most_visits =
        (effort_ == Effort::explore ? 60 + bench_->population.size() : 3) + std::max(lacking, 0);
    if (++visits_ > most_visits && bench_->excess() <= 0) return false;
    if (lacking > 0) {
      choose(lacking, lowest);
      return force();
    }
    if (std::exchange(forcing_again_, false)) {
      choose_suspects();
      if (force()) return true;
    }
    const bool explores = effort_ == Effort::explore && bench_->excess() < 0;
    // Where rows abound, merging first would only waste time on them.
    constexpr int many_rows = 5;
    if (explores && visits_ <= 3) {
      bench_->keep_if_best(bench_->score());
      if (chopper_.chop(*bench_, suspicious_surplus(), many_rows)) return true;
    }
    return merge(*bench_, explores) || (explores && start_excursion());
  }

  bool merge(Workbench<Scalar, Dim>& bench, bool with_help) {
    return bench.note_moves(bench.report.merges, merges_.run(bench, with_help));
  }

 private:
  enum class Excursion { forcing, removal, chop };

  static constexpr double lowest = std::numeric_limits<double>::lowest();

  /// Ends one excursion from the best mixture and starts the next, until two that force
  /// splits fail in a row.
  bool start_excursion() {
    const double score = bench_->score();
    const bool helped = score > bench_->best_score + 0.2 * bench_->price.usual();
    if (helped) {
      failed_excursions_ = 0;
    } else if (excursion_ == Excursion::forcing) {
      ++failed_excursions_;
    } else if (excursion_ == Excursion::chop) {
      may_chop_ = false;
    }
    bench_->keep_if_best(score);
    excursion_ = Excursion::removal;
    if (remove_weakest()) return true;
    bench_->return_to_best();
    excursion_ = Excursion::chop;
    if (may_chop_ && chopper_.chop(*bench_, suspicious_surplus(), 1)) return true;
    excursion_ = Excursion::forcing;
    if (failed_excursions_ == 2) return false;
    choose_suspects();
    add_bulkiest();
    for (const Ranked& chosen : chosen_) bench_->best.histories[chosen.index].was_forced = true;
    forcing_again_ = true;
    return force();
  }

  /// A broad, light component can leave only if all those under it widen together.
  bool remove_weakest() {
    Population<Dim>& best = bench_->best;
    for (int k = 0; k < best.size() && best.size() > bench_->options.min_components; ++k) {
      History& history = best.histories[k];
      if (!history.is_weak || std::exchange(history.was_removed, true)) continue;
      bench_->return_to_best();
      for (auto& gaussian : bench_->population.gaussians) {
        gaussian.weight /= 1 - best.gaussians[k].weight;
      }
      bench_->population.gaussians[k].weight = 0;
      return bench_->note_moves(bench_->report.merges, bench_->population.remove_dead());
    }
    return false;
  }

  /// Splitting a true Gaussian gains about half a nat for each parameter. More hints at structure.
  double suspicious_surplus() const {
    const int parameters = parameter_count(bench_->sample.tiles.dim(), bench_->options.covariance);
    return 0.85 * parameters / bench_->sample.count - bench_->price.usual();
  }

  void choose_suspects() { choose((bench_->population.size() + 1) / 2, suspicious_surplus()); }

  /// Two groups in one component can look Gaussian with the neighbors' tails, so the tenth
  /// with the most weight and area are forced too.
  void add_bulkiest() {
    const Population<Dim>& population = bench_->population;
    bulk_.clear();
    for (int k = 0; k < population.size(); ++k) {
      const auto is_k = [k](const Ranked& chosen) { return chosen.index == k; };
      if (population.histories[k].was_forced || std::any_of(chosen_.begin(), chosen_.end(), is_k)) {
        continue;
      }
      bulk_.push_back(
          {-std::log(population.gaussians[k].weight) - population.histories[k].area / 2, k});
    }
    sort(bulk_);
    bulk_.resize(std::min<Index>(population.size() / 10, bulk_.size()));
    for (const Ranked& bulky : bulk_) chosen_.push_back(bulky);
  }

  /// The splits that came closest to paying, those never forced first.
  void choose(int count, double least_surplus) {
    chosen_.clear();
    for (int k = 0; k < bench_->population.size(); ++k) {
      const History& history = bench_->population.histories[k];
      const double handicap = history.was_forced ? 2 * bench_->price.usual() : 0;
      if (history.split_surplus > least_surplus) {
        chosen_.push_back({handicap - history.split_surplus, k});
      }
    }
    sort(chosen_);
    chosen_.resize(std::min<Index>(count, chosen_.size()));
  }

  bool force() {
    return !chosen_.empty() && guard_->split(*bench_, chosen_, bench_->population.size(), lowest);
  }

  Workbench<Scalar, Dim>* bench_ = nullptr;
  Guard<Scalar, Dim>* guard_ = nullptr;
  Merges<Scalar, Dim> merges_;
  Ranking chosen_;
  Ranking bulk_;
  Chopper<Scalar, Dim> chopper_;
  Effort effort_ = Effort::grow;
  int visits_ = 0;
  int failed_excursions_ = 0;
  /// Some structure shows only two splits deep, so an excursion forces twice.
  bool forcing_again_ = false;
  Excursion excursion_ = Excursion::forcing;
  /// False once a chop has failed.
  bool may_chop_ = true;
};

}  // namespace fastgmm::detail
