// Estimates the covariance floor from the gaps between each axis's sorted values. It follows each
// axis's own units and uses medians, so neither outliers nor the distance between groups move it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/em/lattice.hpp"
#include "fastgmm/detail/model/whitening.hpp"
#include "fastgmm/detail/sampling/cells.hpp"
#include "fastgmm/detail/sampling/input.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/support/jitter.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class FloorEstimator {
 public:
  /// Throws if the points' spread on an axis is too large or too small for Scalar.
  void estimate(const Sample<Scalar>& sample, const Quantization& known, CovarianceFloor& floor) {
    if (known.steps != nullptr) {
      set_steps(
          sample.dim(), [&](int axis) { return known.steps[axis]; }, floor);
      return;
    }
    measure(sample, floor);
    if (known.levels == 0) return;
    const double longest_extent = *std::max_element(floor.extent.begin(), floor.extent.end());
    const double step = std::max(coarsest_step_, longest_extent / known.levels);
    set_steps(
        sample.dim(), [step](int /*axis*/) { return step; }, floor);
  }

  void reserve(const Capacity& capacity) {
    values_.reserve(Index{tuning::floor::points} * capacity.dim + lane_group);
    sorted_.reserve(tuning::floor::points);
    central_.reserve(capacity.dim);
    steps_.reserve(capacity.dim);
  }

 private:
  static constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  /// The variance of a longer extent would overflow in Scalar, and that of its inverse underflow.
  static constexpr double longest = coordinate_limit<Scalar> / 1024;

  struct Range {
    double low;
    double high;
  };

  /// The variance of a uniform rounding error.
  static double variance_of(double step) { return step * step / 12; }

  template <class StepOf>
  static void set_steps(int dim, const StepOf& step_of, CovarianceFloor& floor) {
    floor.reset(dim);
    for (int axis = 0; axis < dim; ++axis) {
      floor.quantization_variance[axis] = variance_of(step_of(axis));
      floor.extent[axis] = tuning::floor::known_extent_steps * step_of(axis);
    }
  }

  void measure(const Sample<Scalar>& sample, CovarianceFloor& floor) {
    const int dim = sample.dim();
    coarsest_step_ = 0;
    has_regular_axis_ = false;
    steps_.assign(dim, 0);
    take_points(sample);
    floor.reset(dim);
    central_.resize(dim);
    double shortest = 0;
    for (int axis = 0; axis < dim; ++axis) {
      measure_axis(axis, sample.input_count, floor);
      const double extent = floor.extent[axis];
      if (extent > 0 && (shortest == 0 || extent < shortest)) shortest = extent;
    }
    const double step =
        has_regular_axis_ || dim == 1 ? 0 : lattice_step(values_.data(), count_, dim);
    for (int axis = 0; axis < dim; ++axis) {
      if (step > 0 && tuning::floor::fewest_lattice_steps * step < shortest) {
        steps_[axis] = step;
        double& variance = floor.quantization_variance[axis];
        variance = std::max(variance, variance_of(step));
      }
      if (floor.extent[axis] == 0) fill_constant_axis(axis, shortest, floor);
    }
    floor.cells = count_cells(values_.data(), count_, dim, steps_.data());
    if (count_ <= dim) return;
    whiten_central_points();
    widen_dependent_axes(floor);
  }

  double value(Index point, Index axis) const { return values_[axis * count_ + point]; }

  void take_points(const Sample<Scalar>& sample) {
    const auto tiles = sample.tiles.range();
    count_ = std::min<Index>(tuning::floor::points, sample.size);
    values_.assign(count_ * tiles.dim + lane_group, 0);
    Index tile = 0;
    Index before = 0;
    for (Index i = 0; i < count_; ++i) {
      const Index index = jittered_index(i, count_, sample.size);
      while (index >= before + tiles.counts[tile]) before += tiles.counts[tile++];
      for (int axis = 0; axis < tiles.dim; ++axis) {
        values_[axis * count_ + i] = tiles.rows(tile)[axis * row_stride + index - before];
      }
    }
  }

  /// Leaves the extent at 0 if the axis is constant.
  void measure_axis(Index axis, double input_count, CovarianceFloor& floor) {
    namespace tuned = tuning::floor;
    Scalar* sorted = sorted_.resize(count_);
    std::copy_n(values_.data() + axis * count_, count_, sorted);
    std::sort(sorted, sorted + count_);
    const Index trimmed = count_ / tuned::trimmed_fraction;
    central_[axis] = {sorted[trimmed], sorted[count_ - 1 - trimmed]};
    Scalar* gaps = sorted;
    Index gap_count = 0;
    for (Index i = 1; i < count_; ++i) {
      const Scalar gap = sorted[i] - sorted[i - 1];
      if (gap > 0) gaps[gap_count++] = gap;
    }
    if (gap_count == 0) return;
    const Index distinct = gap_count + 1;
    const Index middle = (gap_count - 1) / 2;
    std::nth_element(gaps, gaps + middle, gaps + gap_count);
    const double extent = double{gaps[middle]} * static_cast<double>(distinct);
    require_between("the spread of the points on an axis", extent, 1 / longest, longest);

    // Rounded values show as many small gaps of one size.
    Scalar* low_gap = gaps + gap_count / tuned::step_quantile;
    std::nth_element(gaps, low_gap, gaps + middle + 1);
    const double step = *low_gap;
    const Index equal = std::count_if(gaps, gaps + gap_count, [step](Scalar gap) {
      return std::abs(gap - step) < tuned::gap_tolerance * step;
    });
    const bool is_regular =
        equal >= tuned::fewest_equal_gaps && equal * tuned::equal_gap_fraction >= gap_count;
    const auto taken = static_cast<double>(count_);
    const bool is_rounded =
        is_regular && static_cast<double>(distinct) < std::max(input_count, taken);
    has_regular_axis_ |= is_regular;
    if (is_regular || distinct * tuned::points_per_category <= count_) steps_[axis] = step;
    if (is_rounded) coarsest_step_ = std::max(coarsest_step_, step);
    const double spacing = extent / std::clamp(input_count, taken, tuned::most_steps);
    floor.extent[axis] = extent;
    floor.quantization_variance[axis] = variance_of(is_rounded ? step : spacing);
  }

  /// Any width fits a constant. This one is the same for every component, so it favors none.
  void fill_constant_axis(Index axis, double shortest, CovarianceFloor& floor) {
    double length = std::abs(value(0, axis));
    if (length == 0 || (shortest > 0 && shortest < length)) length = shortest > 0 ? shortest : 1;
    const double width =
        std::clamp(length / tuning::floor::constant_axis_fraction, 1 / longest, longest);
    floor.extent[axis] = steps_[axis] = width;
    floor.quantization_variance[axis] = width * width;
  }

  bool is_central(Index point) const {
    bool central = true;
    for (Index axis = 0; axis < central_.size(); ++axis) {
      central &=
          value(point, axis) >= central_[axis].low && value(point, axis) <= central_[axis].high;
    }
    return central;
  }

  /// Accumulates the scatter matrix by Welford's method, in its upper triangle, and factors it.
  void whiten_central_points() {
    const Index dim = steps_.size();
    scatter_.mean.setZero(dim);
    scatter_.covariance.setZero(dim, dim);
    offset_.resize(dim);
    double count = 0;
    for (Index point = 0; point < count_; ++point) {
      if (dim <= tuning::floor::most_trimmed_axes && !is_central(point)) continue;
      count += 1;
      for (Index i = 0; i < dim; ++i) {
        offset_(i) = value(point, i) - scatter_.mean(i);
        scatter_.mean(i) += offset_(i) / count;
        const double scaled = offset_(i) * (1 - 1 / count);
        for (Index j = 0; j <= i; ++j) scatter_.covariance(j, i) += scaled * offset_(j);
      }
    }
    whitening_.template compute_regularized<Scalar>(scatter_.covariance);
  }

  /// Where axes are linearly dependent, rounding error would set each component's thickness in
  /// proportion to its width, and every split would seem to gain. One thickness for all stops that.
  void widen_dependent_axes(CovarianceFloor& floor) const {
    const Index dim = steps_.size();
    const double rounding = tuning::floor::dependent_roundings * epsilon * static_cast<double>(dim);
    for (Index i = 0; i < dim; ++i) {
      const double variance_inflation = scatter_.covariance(i, i) * whitening_.precision(i);
      if (variance_inflation * rounding * tuning::floor::dependent_margin < 1) continue;
      double& variance = floor.quantization_variance[i];
      variance = std::max(variance, rounding * floor.extent[i] * floor.extent[i]);
    }
  }

  /// Axis j of point i is at `j * count_ + i`.
  Buffer<Scalar> values_;
  Index count_ = 0;
  Buffer<Scalar> sorted_;
  /// Each axis's range without its extreme values.
  Buffer<Range> central_;
  /// Each axis's step, where its values are regular or few, and otherwise 0.
  Buffer<double> steps_;
  double coarsest_step_ = 0;
  bool has_regular_axis_ = false;
  Gaussian<Dim> scatter_;
  Vector<double, Dim> offset_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
