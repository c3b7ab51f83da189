// The model of an object against its background: a mixture for each, and their likelihood ratio.
// Teaching, cutting out and tracking all use it, over colors or over places and colors.
#pragma once

#include <array>
#include <cmath>

#include "fastgmm/detail/imgproc/elementwise.hpp"
#include "fastgmm/detail/model/scanner.hpp"
#include "fastgmm/detail/objects/tuning.hpp"
#include "fastgmm/detail/search/learner.hpp"

namespace fastgmm::detail {

/// Each side has at most this many components.
inline constexpr int side_components = 16;

template <int Dim>
struct FigureGround {
  Population<Dim> object;
  Population<Dim> background;

  bool is_complete() const { return object.size() > 0 && background.size() > 0; }

  /// A search holds a few more components than it may keep.
  void reserve() {
    object.reserve(2 * side_components);
    background.reserve(2 * side_components);
  }
};

/// Learns either side. Each mixture chooses its own size.
template <int Dim>
class FigureGroundLearner {
 public:
  /// It learns on samples of this many points.
  explicit FigureGroundLearner(Index points = object_tuning::points)
      : learner_(options(), {points, points}), points_(points) {}

  /// Adapts a side to the points, or learns it if it is empty. Its weights then sum to 1. Without a
  /// usable point, nothing changes.
  void adapt(const Input<float>& input, Population<Dim>& side) {
    if (learner_.update(input, side, {UpdateMode::anything, false}).has_points()) {
      scale_weights(side.gaussians, 1);
    }
  }

  /// The same, with no component thinner than `noise`, the standard deviation on each axis.
  void adapt(const PointSource<float>& points, std::array<double, Dim> noise,
             Population<Dim>& side) {
    // A value that is rounded to a step has the variance step² / 12.
    for (double& step : noise) step *= std::sqrt(12.0);
    adapt(Input<float>(points, {noise.data()}), side);
  }

  /// The covariance floor of the last call.
  const CovarianceFloor& floor() const { return learner_.floor(); }

  void reserve() { learner_.reserve({2 * side_components, Dim, 2 * points_}); }

 private:
  static Options options() {
    Options result;
    result.min_gain = object_tuning::min_gain;
    result.max_components = side_components;
    result.forgetting = 1;
    return result;
  }

  Learner<float, Dim> learner_;
  Index points_;
};

/// A point's density is taken to be that of its likeliest component, which needs no exponential.
template <int Dim>
struct LikelihoodRatio {
  PackedGaussians<Dim> object;
  PackedGaussians<Dim> background;

  void reserve() {
    object.reserve();
    background.reserve();
  }

  /// See PackedGaussians::set.
  void set(const FigureGround<Dim>& model, double blur = 0) {
    object.set(model.object.gaussians, blur);
    background.set(model.background.gaussians, blur);
  }

  /// Writes ln(object's density / background's density) for each point of a padded tile.
  void evaluate(SimdLevel simd, ScannedTile<float>& tile, float* ratios) const {
    const float* joint = tile.argmax.log_joint;
    tile.label<Dim>(simd, object.packed());
    std::copy_n(joint, tile.count, ratios);
    tile.label<Dim>(simd, background.packed());
    const auto offset = static_cast<float>(object.packed().offset - background.packed().offset);
    set_elementwise(ratios, tile.count, [=](Index i) {
      return (ratios[i] - joint[i] + offset) * static_cast<float>(ln_2);
    });
  }
};

}  // namespace fastgmm::detail
