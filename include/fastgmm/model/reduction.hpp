// Two mixtures as one, and one with fewer components.
#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "fastgmm/detail/model/algebra_support.hpp"
#include "fastgmm/detail/model/moment_match.hpp"

namespace fastgmm {
namespace detail {

/// Merges the cheapest pair, again and again. Each component remembers its cheapest partner, so
/// a merge prices about K pairs and not K².
template <int Dim>
class Reduction {
 public:
  explicit Reduction(Gaussians<Dim>& gaussians) : gaussians_(gaussians) {
    for (const auto& gaussian : gaussians) entries_.push_back({cost_.log_det(gaussian)});
    for (int k = 0; k < gaussians.count(); ++k) find_partner(k, k);
  }

  void merge_cheapest() {
    int a = cheapest();
    // A stale cost is a lower bound, so it needs refreshing only once it comes first.
    for (; entries_[a].partner == stale; a = cheapest()) find_partner(a, gaussians_.count());
    const int b = std::max(a, entries_[a].partner);
    a = std::min(a, entries_[a].partner);
    merge(gaussians_[a], gaussians_[b], gaussians_[a]);
    entries_[a].area = cost_.log_det(gaussians_[a]);
    gaussians_.erase(b);
    entries_.erase(b);
    for (Entry& entry : entries_) {
      if (entry.partner == a || entry.partner == b) entry.partner = stale;
      if (entry.partner > b) --entry.partner;
    }
    find_partner(a, gaussians_.count());
  }

 private:
  static constexpr int stale = -1;
  static constexpr double unknown = std::numeric_limits<double>::max();

  struct Entry {
    double area = 0;
    double cost = unknown;
    int partner = stale;
  };

  int cheapest() const {
    const auto cheaper = [](const Entry& a, const Entry& b) { return a.cost < b.cost; };
    return static_cast<int>(std::min_element(entries_.begin(), entries_.end(), cheaper) -
                            entries_.begin());
  }

  /// Among the first `count` components, which may in turn take k.
  void find_partner(int k, int count) {
    entries_[k] = {entries_[k].area};
    for (int other = 0; other < count; ++other) {
      if (other == k) continue;
      const double cost =
          cost_(gaussians_[k], entries_[k].area, gaussians_[other], entries_[other].area);
      if (!is_finite(cost)) throw_invalid_argument("the components are too far apart to merge");
      if (cost < entries_[k].cost) entries_[k] = {entries_[k].area, cost, other};
      if (cost < entries_[other].cost) entries_[other] = {entries_[other].area, cost, k};
    }
  }

  Gaussians<Dim>& gaussians_;
  Buffer<Entry> entries_;
  MergeCost<Dim> cost_;
};

}  // namespace detail

/// (1 - share) a + share b, with a's components first. For models of two sets of points, `share`
/// is b's share of all the points.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> joined(const Mixture<Scalar, Dim>& a, const Mixture<Scalar, Dim>& b,
                            double share = 0.5) {
  detail::require_equal("the second mixture's dimension", detail::packed(b).dim,
                        detail::packed(a).dim);
  detail::require_between("the second mixture's share", share, 0, 1);
  typename Mixture<Scalar, Dim>::Components components;
  const auto add = [&](const Mixture<Scalar, Dim>& part, double scale) {
    for (const auto& [weight, mean, covariance] : part) {
      components.push_back({static_cast<Scalar>(weight * scale), mean, covariance});
    }
  };
  add(a, 1 - share);
  add(b, share);
  return Mixture<Scalar, Dim>(std::move(components));
}

/// With at most `size` components, and the same overall mean and covariance.
template <class Scalar, int Dim>
Mixture<Scalar, Dim> reduced(const Mixture<Scalar, Dim>& mixture, int size) {
  detail::require_at_least("the reduced size", size, 1);
  if (detail::packed(mixture).size <= size) return mixture;
  detail::Gaussians<Dim> gaussians;
  detail::copy_gaussians(mixture, gaussians);
  detail::Reduction<Dim> reduction(gaussians);
  while (gaussians.count() > size) reduction.merge_cheapest();
  return detail::rounded_mixture<Scalar>(std::move(gaussians));
}

}  // namespace fastgmm
