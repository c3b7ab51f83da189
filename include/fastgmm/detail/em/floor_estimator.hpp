// Reads the floor from the points. Everything here follows each axis's own units, and comes from
// medians, so that neither wild points nor the distance between groups can move it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/em/lattice.hpp"
#include "fastgmm/detail/model/whitening.hpp"
#include "fastgmm/detail/sampling/cells.hpp"
#include "fastgmm/detail/sampling/sample.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class FloorEstimator {
 public:
  void estimate(const Sample<Scalar>& sample, Resolution known, Floor& floor) {
    if (known.steps[0] == 0) measure(sample, floor);
    if (known.like_bytes) {
      const double longest_extent = *std::max_element(floor.extent.begin(), floor.extent.end());
      known.steps.fill(std::max(coarsest_step_, longest_extent / 256));
    }
    if (known.steps[0] == 0) return;
    floor.assign(3, 0, 0);
    Index axis = 0;
    for (const double step : known.steps) {
      constexpr double steps_filled = 64;
      floor.blur[axis] = step * step / 12;
      floor.extent[axis++] = steps_filled * step;
    }
  }

 private:
  void measure(const Sample<Scalar>& sample, Floor& floor) {
    const int dim = sample.tiles.dim();
    coarsest_step_ = 0;
    has_regular_axis_ = false;
    steps_.assign(dim, 0);
    take_points(sample);
    floor.assign(dim, 0, 0);
    ranges_.resize(2 * Index{dim});
    double shortest = 0;
    for (int axis = 0; axis < dim; ++axis) {
      measure_axis(axis, sample.input_count, floor);
      const double extent = floor.extent[axis];
      if (extent > 0 && (shortest == 0 || extent < shortest)) shortest = extent;
    }
    const double step =
        has_regular_axis_ || dim == 1 ? 0 : lattice_step(values_.data(), count_, dim);
    for (int axis = 0; axis < dim; ++axis) {
      if (step > 0 && 4 * step < shortest) {
        steps_[axis] = step;
        floor.blur[axis] = std::max(floor.blur[axis], step * step / 12);
      }
      if (floor.extent[axis] == 0) fill_constant_axis(axis, shortest, floor);
    }
    floor.cells = count_cells(values_.data(), count_, dim, steps_.data());
    if (count_ <= dim) return;
    measure_spread();
    lift_dependent_axes(floor);
  }

  static constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  /// Variances must neither overflow nor underflow in Scalar.
  static constexpr double longest = coordinate_limit<Scalar> / 1024;

  double value(Index point, Index axis) const { return values_[axis * count_ + point]; }

  void take_points(const Sample<Scalar>& sample) {
    constexpr Index most = 384;
    const auto tiles = sample.tiles.range();
    count_ = std::min(most, sample.size);
    values_.assign(count_ * tiles.dim + lane_group, 0);
    Index tile = 0;
    Index before = 0;
    for (Index i = 0; i < count_; ++i) {
      const Index index = spread_index(i, count_, sample.size);
      while (index >= before + tiles.counts[tile]) before += tiles.counts[tile++];
      for (int axis = 0; axis < tiles.dim; ++axis) {
        values_[axis * count_ + i] = tiles.rows(tile)[axis * row_stride + index - before];
      }
    }
  }

  void measure_axis(Index axis, double input_count, Floor& floor) {
    Scalar* sorted = sorted_.resize(count_);
    std::copy_n(values_.data() + axis * count_, count_, sorted);
    std::sort(sorted, sorted + count_);
    ranges_[2 * axis] = sorted[count_ / 50];
    ranges_[2 * axis + 1] = sorted[count_ - 1 - count_ / 50];
    Scalar* gaps = sorted;
    Index gap_count = 0;
    for (Index i = 1; i < count_; ++i) {
      const Scalar gap = sorted[i] - sorted[i - 1];
      if (gap > 0) gaps[gap_count++] = gap;
    }
    if (gap_count == 0) return;
    const Index middle = (gap_count - 1) / 2;
    std::nth_element(gaps, gaps + middle, gaps + gap_count);
    const double extent = double{gaps[middle]} * static_cast<double>(gap_count + 1);
    require_between("the spread of the points on an axis", extent, 1 / longest, longest);

    // Rounded values show as many small gaps of one size.
    std::nth_element(gaps, gaps + gap_count / 10, gaps + middle + 1);
    const double step = gaps[gap_count / 10];
    Index alike = 0;
    for (Index i = 0; i < gap_count; ++i) alike += std::abs(gaps[i] - step) < 0.02 * step ? 1 : 0;
    const bool regular = alike >= 3 && alike * 6 >= gap_count;
    const bool rounded = regular && static_cast<double>(gap_count + 1) <
                                        std::max(input_count, static_cast<double>(count_));
    has_regular_axis_ |= regular;
    constexpr Index points_per_category = 6;
    if (regular || (gap_count + 1) * points_per_category <= count_) steps_[axis] = step;
    constexpr double finest = 1e6;
    const double spacing = extent / std::clamp(input_count, static_cast<double>(count_), finest);
    const double resolution = rounded ? step : spacing;
    if (rounded) coarsest_step_ = std::max(coarsest_step_, step);
    floor.extent[axis] = extent;
    floor.blur[axis] = resolution * resolution / 12;
  }

  /// Any width fits a constant. It is the same for every component, so it favors none.
  void fill_constant_axis(Index axis, double shortest, Floor& floor) {
    double length = std::abs(value(0, axis));
    if (length == 0 || (shortest > 0 && shortest < length)) length = shortest > 0 ? shortest : 1;
    const double width = std::clamp(length / 1000, 1 / longest, longest);
    floor.extent[axis] = steps_[axis] = width;
    floor.blur[axis] = width * width;
  }

  bool is_central(Index point, Index dim) const {
    bool central = true;
    for (Index axis = 0; axis < dim; ++axis) {
      central &=
          value(point, axis) >= ranges_[2 * axis] && value(point, axis) <= ranges_[2 * axis + 1];
    }
    return central;
  }

  /// Whitens the scatter of the central points.
  void measure_spread() {
    const Index dim = steps_.size();
    spread_.mean.setZero(dim);
    spread_.covariance.setZero(dim, dim);
    offset_.resize(dim);
    double count = 0;
    for (Index point = 0; point < count_; ++point) {
      // In many dimensions few points are central on every axis.
      if (dim <= 16 && !is_central(point, dim)) continue;
      count += 1;
      for (Index i = 0; i < dim; ++i) {
        offset_(i) = value(point, i) - spread_.mean(i);
        spread_.mean(i) += offset_(i) / count;
        const double scaled = offset_(i) * (1 - 1 / count);
        for (Index j = 0; j <= i; ++j) spread_.covariance(j, i) += scaled * offset_(j);
      }
    }
    whitening_.template compute_regularized<Scalar>(spread_.covariance);
  }

  /// Where one axis follows from others, rounding error would set each component's thickness in
  /// proportion to its width, and every split would seem to pay. One thickness for all stops that.
  void lift_dependent_axes(Floor& floor) const {
    const Index dim = steps_.size();
    const double precision = 16 * epsilon * static_cast<double>(dim);
    for (Index i = 0; i < dim; ++i) {
      if (spread_.covariance(i, i) * whitening_.precision(i) * precision * 4 < 1) continue;
      floor.blur[i] = std::max(floor.blur[i], precision * floor.extent[i] * floor.extent[i]);
    }
  }

  Buffer<Scalar> values_;
  Buffer<Scalar> sorted_;
  Buffer<double> ranges_;
  /// Between the values of each axis, where they are regular or few; else 0.
  Buffer<double> steps_;
  Index count_ = 0;
  double coarsest_step_ = 0;
  bool has_regular_axis_ = false;
  Gaussian<Dim> spread_;
  Vector<double, Dim> offset_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
