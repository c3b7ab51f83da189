// Estimates the covariance floor from the gaps between each axis's sorted values. It follows each
// axis's own units and uses medians, so neither outliers nor the distance between groups move it.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/em/lattice.hpp"
#include "fastgmm/detail/sampling/input.hpp"
#include "fastgmm/detail/sampling/sample.hpp"

namespace fastgmm::detail {

template <class Scalar>
class FloorEstimator {
 public:
  /// Throws if the points' spread on an axis is too large or too small for Scalar.
  void estimate(const Sample<Scalar>& sample, const Quantization& known, CovarianceFloor& floor) {
    const int dim = sample.dim();
    floor.reset(dim);
    coarsest_step_ = finest_step_ = 0;
    few_gaps_.assign(dim, 0);
    if (known.steps == nullptr) measure(sample, floor);
    if (known.is_given()) {
      const double widest = *std::max_element(floor.extent.begin(), floor.extent.end());
      floor.uneven_bins.clear();
      for (int axis = 0; axis < dim; ++axis) {
        const double step = known.steps != nullptr
                                ? known.steps[axis]
                                : std::max(coarsest_step_, widest / known.levels);
        floor.quantization_variance[axis] = variance_of(step);
        floor.extent[axis] = tuning::floor::known_extent_steps * step;
      }
    }
    for (int axis = 0; axis < dim; ++axis) {
      floor.set_usual_variance(axis, 0, 1);
    }
  }

  /// A histogram of one axis may have more bins than a few points would show.
  static bool needs_all(const Sample<Scalar>& sample) {
    return sample.dim() == 1 && sample.is_weighted;
  }

  void reserve(const Capacity& capacity, CovarianceFloor& floor) {
    values_.reserve(Index{tuning::floor::points} * capacity.dim);
    magnitudes_.reserve(capacity.dim);
    few_gaps_.reserve(capacity.dim);
    sorted_.reserve(tuning::floor::points);
    gaps_.reserve(tuning::floor::points);
    for (Buffer<double>* axes : {&floor.quantization_variance, &floor.extent, &floor.widening}) {
      axes->reserve(capacity.dim);
    }
    floor.flat_widening.reserve(Index{capacity.dim} * capacity.dim);
    floor.uneven_bins.reserve(Index{tuning::floor::points} * capacity.dim);
  }

 private:
  /// The variance of a longer extent would overflow in Scalar, and that of its inverse underflow.
  static constexpr double longest = coordinate_limit<Scalar> / 1024;

  /// The variance of a uniform rounding error.
  static double variance_of(double step) { return step * step / 12; }

  std::pair<double, double> range(int axis) const {
    const Scalar* values = &values_[axis * count_];
    const auto [low, high] = std::minmax_element(values, values + count_);
    return {*low, *high};
  }

  /// Whether the axis holds only the rounding errors of another, as a rotation leaves them where
  /// there should be zeros. Measurements in tiny units differ by keeping one sign and many digits.
  /// So does a tiny multiple of another axis, which does no harm as long as Scalar can square it.
  bool is_residue(int axis) const {
    constexpr double epsilon = std::numeric_limits<double>::epsilon();
    const double own = magnitudes_[axis];
    if (own > std::sqrt(epsilon)) return false;
    const auto [low, high] = range(axis);
    const double digits = std::ldexp(own, 16 - binary_exponent(own));
    if (low * high > 0 && digits != std::floor(digits) && (high - low) * longest > 64) return false;
    return std::any_of(magnitudes_.begin(), magnitudes_.end(), [own](double other) {
      return own < 64 * epsilon * other && 0x1p14 * own > epsilon * other;
    });
  }

  void measure(const Sample<Scalar>& sample, CovarianceFloor& floor) {
    const int dim = sample.dim();
    take_points(sample);
    magnitudes_.resize(dim);
    for (int axis = 0; axis < dim; ++axis) {
      const auto [low, high] = range(axis);
      magnitudes_[axis] = std::max(-low, high);
    }
    for (int axis = 0; axis < dim; ++axis) {
      if (!is_residue(axis)) measure_axis(axis, sample.input_count, floor);
    }
    if (dim > 1) widen_to_lattice(sample, floor);
    fill_in_steps(*std::max_element(magnitudes_.begin(), magnitudes_.end()), floor);
  }

  void widen_to_lattice(const Sample<Scalar>& sample, CovarianceFloor& floor) const {
    const double step = lattice_step(sample.tiles.range());
    // A step as long as some axis only shows that the axis has smaller units.
    for (int axis = 0; axis < sample.dim(); ++axis) {
      const auto [low, high] = range(axis);
      if (floor.extent[axis] > 0 && high - low < 2 * step) return;
    }
    for (double& variance : floor.quantization_variance) {
      variance = std::max(variance, variance_of(step));
    }
  }

  /// An axis with up to three values shows no step. The others' finest rounding is the best guess,
  /// as far as it leaves the values apart. Any width fits a constant, and favors no component.
  void fill_in_steps(double largest_value, CovarianceFloor& floor) const {
    constexpr double none = std::numeric_limits<double>::max();
    double finest = finest_step_ > 0 ? variance_of(finest_step_) : none;
    for (int axis = 0; axis < few_gaps_.size(); ++axis) {
      double& variance = floor.quantization_variance[axis];
      variance = std::max(variance, variance_of(std::min(finest_step_, few_gaps_[axis] / 2)));
      if (finest_step_ == 0 && floor.extent[axis] > 0) finest = std::min(finest, variance);
    }
    if (finest == none) {
      finest = variance_of(
          std::clamp((largest_value > 0 ? largest_value : 1) / 256, 1 / longest, longest));
    }
    for (int axis = 0; axis < few_gaps_.size(); ++axis) {
      if (floor.extent[axis] > 0) continue;
      floor.quantization_variance[axis] = finest;
      floor.extent[axis] = std::sqrt(12 * finest);
    }
  }

  void take_points(const Sample<Scalar>& sample) {
    const auto tiles = sample.tiles.range();
    count_ = needs_all(sample) ? sample.size : std::min<Index>(tuning::floor::points, sample.size);
    values_.assign(count_ * tiles.dim, 0);
    tiles.for_each_spread(count_, [&](Index i, const Scalar* point) {
      for (int axis = 0; axis < tiles.dim; ++axis) {
        values_[axis * count_ + i] = point[axis * row_stride];
      }
    });
  }

  /// Leaves the extent at 0 if the axis is constant.
  void measure_axis(int axis, double input_count, CovarianceFloor& floor) {
    Scalar* sorted = sorted_.resize(count_);
    std::copy_n(&values_[axis * count_], count_, sorted);
    std::sort(sorted, sorted + count_);
    const Index gap_count = std::unique(sorted, sorted + count_) - sorted - 1;
    if (gap_count == 0) return;
    const auto distinct = static_cast<double>(gap_count + 1);
    Scalar* gaps = gaps_.resize(gap_count);
    for (Index i = 0; i < gap_count; ++i) gaps[i] = sorted[i + 1] - sorted[i];
    const auto gap_of_rank = [&](Index rank) {
      std::nth_element(gaps, gaps + rank, gaps + gap_count);
      return double{gaps[rank]};
    };
    const double extent = floor.extent[axis] = gap_of_rank((gap_count - 1) / 2) * distinct;
    require_between("the spread of the points on an axis", extent, 1 / longest, longest);

    // Rounded values show as gaps that are whole multiples of a small one. Two could be categories.
    const double step =
        gap_of_rank(static_cast<Index>(tuning::floor::regular_share / 4 * distinct));
    const Index whole = std::count_if(
        gaps, gaps + gap_count, [step](Scalar gap) { return is_whole_multiple(gap / step, 4); });
    const double points = std::max(input_count, static_cast<double>(count_));
    const bool may_repeat = distinct < points;
    const bool is_rounded =
        may_repeat &&
        static_cast<double>(whole) >= std::max(3.0, tuning::floor::regular_share * distinct);
    if (is_rounded) {
      coarsest_step_ = std::max(coarsest_step_, step);
      finest_step_ = finest_step_ > 0 ? std::min(finest_step_, step) : step;
    }
    // Other values count as exact, down to a resolution that keeps every variance well scaled.
    floor.quantization_variance[axis] =
        variance_of(is_rounded ? step : std::max(step / points, extent * 0x1p-20));
    few_gaps_[axis] = gap_count < 3 ? step : 0;
    if (may_repeat && 2 * whole <= gap_count) add_uneven_bins(axis, gap_count, floor);
  }

  /// Bins whose width changes slowly show as gaps that are mostly like the next.
  void add_uneven_bins(int axis, Index gap_count, CovarianceFloor& floor) const {
    Buffer<CovarianceFloor::Bin>& bins = floor.uneven_bins;
    const Index before = bins.size();
    for (Index i = 1; i < gap_count; ++i) {
      const double below = sorted_[i] - sorted_[i - 1];
      const double above = sorted_[i + 1] - sorted_[i];
      if (std::abs(above - below) < tuning::floor::bin_tolerance * std::min(above, below)) {
        bins.push_back({axis, sorted_[i], variance_of(std::min(above, below))});
      }
    }
    if (2 * (bins.size() - before) <= gap_count) bins.resize(before);
  }

  /// Axis j of point i is at `j * count_ + i`.
  Buffer<Scalar> values_;
  Index count_ = 0;
  /// The largest absolute value on each axis.
  Buffer<double> magnitudes_;
  /// One axis's distinct values, and their gaps.
  Buffer<Scalar> sorted_;
  Buffer<Scalar> gaps_;
  /// Among the rounded axes, or 0 if there is none.
  double coarsest_step_ = 0;
  double finest_step_ = 0;
  /// The least gap of each axis that has two or three values, and 0 for the others.
  Buffer<double> few_gaps_;
};

}  // namespace fastgmm::detail
