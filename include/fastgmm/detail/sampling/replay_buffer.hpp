// Joins the remembered sample of an online learner, whose weights fade, with that of a new batch.
#pragma once

#include <algorithm>

#include "fastgmm/detail/sampling/input.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/search/tuning.hpp"

namespace fastgmm::detail {

template <class Scalar>
class ReplayBuffer {
 public:
  void clear() {
    points_.clear();
    weights_.clear();
    seen_count_ = 0;
  }

  /// Adds a sample's points, weighted so that together they count for `share` of its input.
  void add(const Sample<Scalar>& sample, double share) {
    const auto tiles = sample.tiles.range();
    dim_ = tiles.dim;
    seen_count_ += share * sample.seen_count;
    const double scale = share * sample.input_count / sample.weight;
    const double usual = std::min(1.0, sample.input_count / static_cast<double>(sample.size));
    const double faded = share < 1 ? tuning::sampling::faded_weight * usual : 0;
    for (Index tile = 0; tile < tiles.size; ++tile) {
      for (int lane = 0; lane < tiles.counts[tile]; ++lane) {
        const double weight = scale * tiles.weights(tile)[lane];
        if (weight <= faded) continue;
        weights_.push_back(weight);
        for (int axis = 0; axis < dim_; ++axis) {
          points_.push_back(tiles.rows(tile)[axis * row_stride + lane]);
        }
      }
    }
  }

  /// Calls `use(input)` with everything that was added.
  template <class Use>
  void with_input(const Use& use) const {
    const auto points = as_source<Scalar>(PointView(points_.data(), weights_.size(), dim_));
    const auto weights = as_source<double>(PointView(weights_.data(), weights_.size(), 1));
    Input<Scalar> input(points);
    input.set_weights(weights);
    input.effective_count = input.mean_weight * static_cast<double>(weights_.size());
    input.drawn_from = seen_count_;
    use(input);
  }

  /// Makes room for two samples.
  void reserve(const Capacity& capacity) {
    points_.reserve(2 * capacity.points * capacity.dim);
    weights_.reserve(2 * capacity.points);
  }

 private:
  Buffer<Scalar> points_;
  Buffer<double> weights_;
  double seen_count_ = 0;
  int dim_ = 0;
};

}  // namespace fastgmm::detail
