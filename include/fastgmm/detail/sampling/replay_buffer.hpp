// What online learning remembers: the last sample, fading, beside the new batch.
#pragma once

#include "fastgmm/detail/sampling/sample.hpp"

namespace fastgmm::detail {

template <class Scalar>
class Memory {
 public:
  void clear() {
    points_.clear();
    weights_.clear();
    count_ = 0;
  }

  /// Adds a sample's points, weighted so that together they count for `share` of its input.
  void add(const Sample<Scalar>& sample, double share) {
    const auto tiles = sample.tiles.range();
    dim_ = tiles.dim;
    count_ += share * sample.seen_count;
    const double scale = share * sample.input_count / sample.weight;
    // Rare points are never thinned, so without an end they would fill the sample.
    const double faded =
        share < 1 ? 0.01 * std::min(1.0, sample.input_count / static_cast<double>(sample.size)) : 0;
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

  /// Calls `use(input)` with everything added.
  template <class Use>
  void with_input(const Use& use) const {
    const auto points = as_source<Scalar>(PointView(points_.data(), weights_.size(), dim_));
    const auto weights = as_source<double>(PointView(weights_.data(), weights_.size(), 1));
    Input<Scalar> input(points);
    input.weigh(weights);
    input.effective_count = input.mean_weight * static_cast<double>(weights_.size());
    input.looked_at = count_;
    use(input);
  }

 private:
  Buffer<Scalar> points_;
  Buffer<double> weights_;
  double count_ = 0;
  int dim_ = 0;
};

}  // namespace fastgmm::detail
