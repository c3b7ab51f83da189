// The components during a search, and what is remembered about each.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "fastgmm/detail/model/gaussians.hpp"

namespace fastgmm::detail {

/// A component as it was when a move on it failed. The move is not tried again until it changes.
struct Fingerprint {
  double weight = 0;
  double area = 0;
  double travel = 0;

  bool matches(const Fingerprint& now, double slack) const {
    constexpr double weight_share = 0.15;
    constexpr double area_change = 0.35;
    constexpr double deviations = 0.25;
    return std::abs(now.weight - weight) <= weight_share * slack * weight &&
           std::abs(now.area - area) < area_change * slack &&
           now.travel - travel < deviations * slack;
  }
};

struct History {
  std::uint64_t identity = 0;
  int age = 0;
  double own_likelihood = std::numeric_limits<double>::lowest() / 2;
  /// The log-determinant of the covariance.
  double area = 0;
  /// How far the mean has moved, in standard deviations.
  double travel = 0;
  Fingerprint failed_split{};
  Fingerprint failed_merge{};
  /// What the failed split gained, less its price.
  double split_surplus = 0;
  /// The others might do without it, once they have moved.
  bool is_weak = false;
  bool was_forced = false;
  bool was_removed = false;
  /// It serves the fit, but is left out of the result.
  bool is_artifact = false;
};

template <int Dim>
struct Population {
  Gaussians<Dim> gaussians;
  Buffer<History> histories;
  std::uint64_t next_identity = 0;
  /// Multiplies the changes that make a failed move worth another try.
  double slack = 1;

  int size() const { return gaussians.count(); }

  /// Gives every Gaussian a new history.
  void begin() {
    histories.clear();
    while (histories.count() < size()) add_history();
  }

  void reserve(int components) {
    gaussians.reserve(components);
    histories.reserve(components);
  }

  Fingerprint fingerprint(int k) const {
    return {gaussians[k].weight, histories[k].area, histories[k].travel};
  }
  bool is_unchanged(int k, const Fingerprint& then) const {
    return then.matches(fingerprint(k), slack);
  }

  /// Takes every component as it now is for one whose moves have failed.
  void mark_all_tried() {
    for (int k = 0; k < size(); ++k) {
      histories[k].failed_split = histories[k].failed_merge = fingerprint(k);
    }
  }

  /// Replaces component k. The heavier child inherits its identity.
  void split(int k, const Gaussian<Dim>& a, const Gaussian<Dim>& b) {
    gaussians[k] = a.weight >= b.weight ? a : b;
    gaussians.push_back(a.weight >= b.weight ? b : a);
    histories[k] = History{histories[k].identity};
    add_history();
  }

  /// Removes the components without weight, keeps the order of the rest, and returns how many went.
  int remove_dead() {
    const int before = size();
    int kept = 0;
    for (int k = 0; k < before; ++k) {
      if (gaussians[k].weight == 0) continue;
      if (kept < k) {
        gaussians[kept] = gaussians[k];
        histories[kept] = histories[k];
      }
      ++kept;
    }
    gaussians.resize(kept);
    histories.resize(kept);
    return before - kept;
  }

 private:
  void add_history() { histories.push_back(History{next_identity++}); }
};

}  // namespace fastgmm::detail
