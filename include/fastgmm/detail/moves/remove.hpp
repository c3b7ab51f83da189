// Tries a mixture without the lighter of a pair, whose points go to the other and to the neighbors.
#pragma once

#include <algorithm>
#include <array>

#include "fastgmm/detail/moves/pairs.hpp"
#include "fastgmm/detail/search/state.hpp"

namespace fastgmm::detail {

template <int Dim>
class Handover {
 public:
  Pair pair;
  /// The log-likelihood lost, less the price saved.
  double net_loss = 0;

  Handover() = default;
  Handover(const Pair& which, const Pairs<Dim>& pairs, const Buffer<bool>& left_out) : pair(which) {
    // The nearest so far, in order, and room for one more.
    std::array<Ranked, most_neighbors + 1> nearest{};
    Ranked* end = nearest.data();
    for (int k = 0; k < left_out.size(); ++k) {
      const float separation = std::min(pairs.separation(pair.a, k), pairs.separation(pair.b, k));
      if (left_out[k] || k == pair.a || k == pair.b || separation >= pairs.nearby) continue;
      Ranked* at = end;
      for (*at = {separation, k}; at > nearest.data() && at[0] < at[-1]; --at) {
        std::swap(at[0], at[-1]);
      }
      end = std::min(end + 1, nearest.data() + most_neighbors);
    }
    members_[size_++] = pair.a;
    for (const Ranked* neighbor = nearest.data(); neighbor != end; ++neighbor) {
      members_[size_++] = neighbor->index;
    }
    members_[size_++] = pair.b;
  }

  /// The components that take part. The last would go.
  const int* begin() const { return members_; }
  const int* end() const { return members_ + size_; }

  /// Their own points must be listed.
  template <class Scalar>
  void try_out(const Workbench<Scalar, Dim>& bench, Desk<Scalar, Dim>& desk, double price) {
    if (size_ == 2) return;
    const auto points = bench.own_points.gather(members_, size_, desk.gathered);
    desk.before.resize(size_);
    for (int i = 0; i < size_; ++i) desk.before[i] = bench.population.gaussians[members_[i]];
    const double weight = total_weight(desk.before);
    result_ = desk.before;
    result_.pop_back();
    // The neighbors start at rest with the pair whole, and far from it without.
    constexpr int steps_with = 4;
    constexpr int steps_without = 20;
    const double tolerance = 0.02 * desk.price.usual();
    const double with = desk.em.converge(desk.before, points, steps_with, tolerance) - price;
    net_loss = with - desk.em.converge(result_, points, steps_without, tolerance);
    scale_weights(result_, weight);
  }

  /// Moves those that stay.
  void apply(Gaussians<Dim>& gaussians) const {
    for (int i = 0; i < result_.size(); ++i) gaussians[members_[i]] = result_[i];
  }

 private:
  static constexpr int most_neighbors = 4;

  int members_[most_neighbors + 2] = {};
  int size_ = 0;
  Gaussians<Dim> result_;
};

}  // namespace fastgmm::detail
