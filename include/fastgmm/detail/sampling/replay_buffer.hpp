// Joins the remembered sample of an online learner, whose weights fade, with that of a new batch.
#pragma once

#include <algorithm>

#include "fastgmm/detail/sampling/balanced_points.hpp"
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
    input_count_ = seen_count_ = 0;
  }

  /// Adds a sample's points, weighted so that together they count for `share` of its input.
  void add(const Sample<Scalar>& sample, double share) {
    const auto tiles = sample.tiles.range();
    dim_ = tiles.dim;
    input_count_ += share * sample.input_count;
    const double most = sample.is_complete ? static_cast<double>(sample.size) : sample.seen_count;
    seen_count_ += share * std::min(sample.seen_count, most);
    const double scale = share * sample.input_weight / sample.weight;
    const double usual =
        sample.input_weight / std::max(sample.input_count, static_cast<double>(sample.size));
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

  /// Adds about `count` points that have the moments of each Gaussian. They count for `share` of
  /// that many observations, each as heavy as one of `batch`.
  template <int Dim>
  void add(const Gaussians<Dim>& gaussians, Index count, const Sample<Scalar>& batch,
           double share) {
    dim_ = gaussians[0].dim();
    const double unit = batch.input_weight / batch.input_count;
    const Index first = points_.size();
    // A light component shows that there were enough observations for it.
    auto observations = static_cast<double>(count);
    for (const Gaussian<Dim>& gaussian : gaussians) {
      if (gaussian.weight > 0) observations = std::max(observations, 1 / gaussian.weight);
    }
    input_count_ += share * static_cast<double>(count);
    seen_count_ += share * observations;
    const Index each = std::max<Index>(count / gaussians.size() / (2 * dim_), 1);
    std::uint64_t key = 0;
    for (const Gaussian<Dim>& gaussian : gaussians) {
      const double weight = share * unit * static_cast<double>(count) * gaussian.weight;
      for_each_balanced_point(gaussian, each, key, [&](const Vector<double, Dim>& point) {
        weights_.push_back(weight / static_cast<double>(2 * dim_ * each));
        for (int axis = 0; axis < dim_; ++axis) points_.push_back(static_cast<Scalar>(point(axis)));
      });
    }
    // On an axis that is constant, the Gaussians' width is only their floor.
    for (int axis = 0; axis < dim_; ++axis) {
      const Scalar value = batch.tiles.range().rows(0)[axis * row_stride];
      bool is_constant = true;
      for (const Gaussian<Dim>& gaussian : gaussians) {
        is_constant = is_constant && static_cast<Scalar>(gaussian.mean(axis)) == value;
      }
      batch.tiles.range().for_each_spread(batch.size, [&](Index /*i*/, const Scalar* point) {
        is_constant = is_constant && point[axis * row_stride] == value;
      });
      for (Index i = first + axis; is_constant && i < points_.size(); i += dim_) points_[i] = value;
    }
  }

  /// Calls `use(input)` with everything that was added.
  template <class Use>
  void with_input(const Use& use) const {
    const auto points = as_source<Scalar>(PointView(points_.data(), weights_.size(), dim_));
    const auto weights = as_source<double>(PointView(weights_.data(), weights_.size(), 1));
    Input<Scalar> input(points);
    input.set_weights(weights);
    input.effective_count = input_count_;
    input.drawn_from = seen_count_;
    // The same draws in every update would always drop the same places in the list.
    input.salt = static_cast<std::uint64_t>(weights_.size()) << 32U ^ bits_of(input_count_);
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
  double input_count_ = 0;
  double seen_count_ = 0;
  int dim_ = 0;
};

}  // namespace fastgmm::detail
