// Clusters points on a line, by cutting their histogram at its valleys.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/model/children.hpp"

namespace fastgmm::detail {

/// A fine histogram has valleys by chance, and a coarse one hides them. So every bin width is
/// tried, and the cuts are kept whose parts have the best penalized likelihood as Gaussians.
class Valleys {
 public:
  struct Rules {
    /// What one more part costs, in nats per point.
    double penalty;
    /// No part's variance is less than this.
    double least_variance;
    int most_parts;
  };

  /// The weights must sum to 1.
  template <class Scalar>
  Valleys(const Scalar* values, const Scalar* weights, int count) : count_(count) {
    const auto [low, high] = std::minmax_element(values, values + count);
    width_ = (double{*high} - double{*low}) / finest;
    const double per_width = width_ > 0 ? 1 / width_ : 0;
    for (int i = 0; i < count; ++i) {
      const double value = values[i];
      const double weight = weights[i];
      const int bin = std::min(static_cast<int>((value - *low) * per_width), finest - 1);
      below_[bin + 1].add({weight, weight * value, weight * value * value});
    }
    for (int bin = 0; bin < finest; ++bin) below_[bin + 1].add(below_[bin]);
  }

  /// Returns the parts, or none if the points are better left whole.
  Buffer<ChildOnAxis> best_parts(const Rules& rules) const {
    Buffer<ChildOnAxis> best;
    Buffer<ChildOnAxis> parts;
    if (width_ == 0) return best;
    add_part(0, finest, rules, parts);
    double best_score = score(parts, rules);
    for (int step = 1; step < finest / 2; step *= 2) {
      cut(step, rules, parts);
      if (parts.size() < 2 || parts.size() > rules.most_parts) continue;
      if (const double now = score(parts, rules); now > best_score) {
        best_score = now;
        best = parts;
      }
    }
    return best;
  }

 private:
  /// This many bins resolve about a hundred groups. A longer row gains by a split in two.
  static constexpr int finest = 256;

  struct Moments {
    double weight = 0;
    double first = 0;
    double second = 0;

    void add(const Moments& more) {
      weight += more.weight;
      first += more.first;
      second += more.second;
    }
  };

  /// Joins `step` bins into one, and cuts wherever the histogram rises after it has fallen.
  void cut(int step, const Rules& rules, Buffer<ChildOnAxis>& parts) const {
    parts.clear();
    int start = 0;
    double last = 0;
    bool has_fallen = false;
    for (int bin = 0; bin < finest; bin += step) {
      const double weight = below_[bin + step].weight - below_[bin].weight;
      if (has_fallen && weight > last) {
        add_part(start, bin - step / 2, rules, parts);
        start = bin - step / 2;
      }
      has_fallen = weight < last || (has_fallen && weight == last);
      last = weight;
    }
    add_part(start, finest, rules, parts);
  }

  void add_part(int first, int last, const Rules& rules, Buffer<ChildOnAxis>& parts) const {
    const double weight = below_[last].weight - below_[first].weight;
    if (weight <= 0) return;
    const double mean = (below_[last].first - below_[first].first) / weight;
    const double variance = (below_[last].second - below_[first].second) / weight - mean * mean;
    // A few points say little about their width, which is then taken from their spacing.
    const double spacing =
        width_ * (last - first) / std::max(weight * count_ * weight * count_, 1.0);
    parts.push_back(
        {weight, mean, std::max(variance, 0.0) + spacing * spacing / 12 + rules.least_variance});
  }

  static double score(const Buffer<ChildOnAxis>& parts, const Rules& rules) {
    double sum = 0;
    for (const ChildOnAxis& part : parts) {
      sum += part.weight * std::log(part.weight * part.weight / part.variance) / 2 - rules.penalty;
    }
    return sum;
  }

  int count_;
  double width_ = 0;
  /// Entry i has the moments of the first i bins.
  Moments below_[finest + 1];
};

}  // namespace fastgmm::detail
