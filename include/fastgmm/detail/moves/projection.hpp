// Projection pursuit: the directions along which a component's points look least like a Gaussian.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/model/principal_axes.hpp"
#include "fastgmm/detail/model/whitening.hpp"
#include "fastgmm/detail/search/tuning.hpp"

namespace fastgmm::detail {

/// A component's points z in the frame where it is a standard normal. The lengths of its axes mean
/// nothing there, so a gap shows as well across a thin component as along it.
template <class Scalar, int Dim>
class Projections {
 public:
  using Direction = Vector<double, Dim>;

  Projections(const Gaussian<Dim>& gaussian, const Whitening<Dim>& whitening,
              const TileRange<Scalar>& points)
      : dim_(points.dim),
        count_(static_cast<int>(
            std::min<Index>(points.point_count(), tuning::sampling::fewest_points))),
        stride_(padded(count_)) {
    values_.assign(Index{dim_ + 3} * stride_, 0);
    double total = 0;
    points.for_each_spread(count_, [&](Index i, const Scalar* point) {
      for (int axis = 0; axis < dim_; ++axis) {
        row(axis)[i] = static_cast<Scalar>(point[axis * row_stride] - gaussian.mean(axis));
      }
      total += row(dim_)[i] = point[dim_ * row_stride];
    });
    scale(1 / total, row(dim_));
    for (int i = dim_ - 1; i >= 0; --i) {
      scale(whitening(i, i), row(i));
      for (auto j = static_cast<int>(whitening.first_column(i)); j < i; ++j) {
        add(whitening(i, j), row(j), row(i));
      }
    }
  }

  int size() const { return count_; }
  /// They sum to 1.
  const Scalar* weights() { return row(dim_); }

  /// Each point's coordinate along a unit direction. The result holds until the next call.
  Scalar* along(const Direction& direction) {
    Scalar* result = row(dim_ + 1);
    std::fill_n(result, stride_, Scalar{0});
    for (int axis = 0; axis < dim_; ++axis) add(direction(axis), row(axis), result);
    return result;
  }

  /// The direction of most variance, by power iteration from the farthest point. It tells
  /// something only if the covariance is diagonal or tied, and so not the points' own.
  Direction most_variance() {
    const Scalar* radii = squared_radii();
    const Index farthest = std::max_element(radii, radii + count_) - radii;
    return iterate(direction_of([&](int axis) { return row(axis)[farthest]; }), 1, 0);
  }

  /// Groups of like size flatten the points (Peña and Prieto, "Cluster identification using
  /// projections"). The start is the least eigenvector of E[|z|² z zᵀ].
  Direction least_kurtosis() {
    // The weights 1 / (1 + |z|² / D) fall with the radius, so that the wanted eigenvector comes
    // first, and outliers cannot decide it.
    Scalar* radii = squared_radii();
    for (int i = 0; i < count_; ++i) {
      radii[i] = weights()[i] / (1 + radii[i] / static_cast<Scalar>(dim_));
    }
    Matrix<double, Dim> moments(dim_, dim_);
    Scalar* weighted = row(dim_ + 1);
    for (int i = 0; i < dim_; ++i) {
      std::copy_n(row(i), stride_, weighted);
      multiply(radii, weighted);
      for (int j = 0; j <= i; ++j) moments(i, j) = moments(j, i) = dot(weighted, row(j));
    }
    // The eigenvalues lie close together, so the power iteration is shifted below the least.
    double shift = moments(0, 0);
    for (int i = 0; i < dim_; ++i) {
      double bound = moments(i, i);
      for (int j = 0; j < dim_; ++j) bound -= j == i ? 0 : std::abs(moments(j, i));
      shift = std::min(shift, bound);
    }
    for (int i = 0; i < dim_; ++i) moments(i, i) -= shift;
    return iterate(PrincipalAxes<Dim>(moments, nullptr).next(8 * dim_), 3, 3);
  }

 private:
  Scalar* row(int index) { return values_.data() + Index{index} * stride_; }

  // In these loops, a constant count and a local result let -O2 vectorize.
  template <class Value>
  void assign(Scalar* to, const Value& value) const {
    for (int first = 0; first < stride_; first += lane_group) {
      Scalar result[lane_group];
      for (int i = 0; i < lane_group; ++i) result[i] = value(first + i);
      std::copy_n(result, lane_group, to + first);
    }
  }
  void scale(double factor, Scalar* to) const {
    assign(to, [to, by = static_cast<Scalar>(factor)](int i) { return by * to[i]; });
  }
  void add(double factor, const Scalar* from, Scalar* to) const {
    assign(to,
           [from, to, by = static_cast<Scalar>(factor)](int i) { return to[i] + by * from[i]; });
  }
  void multiply(const Scalar* by, Scalar* to) const {
    assign(to, [by, to](int i) { return by[i] * to[i]; });
  }
  double dot(const Scalar* a, const Scalar* b) const {
    Scalar sums[lane_group] = {};
    for (int first = 0; first < stride_; first += lane_group) {
      FASTGMM_UNROLL
      for (int i = 0; i < lane_group; ++i) sums[i] += a[first + i] * b[first + i];
    }
    for (int half = lane_group / 2; half > 0; half /= 2) {
      for (int i = 0; i < half; ++i) sums[i] += sums[half + i];
    }
    return sums[0];
  }

  Scalar* squared_radii() {
    Scalar* radii = row(dim_ + 2);
    std::fill_n(radii, stride_, Scalar{0});
    for (int axis = 0; axis < dim_; ++axis) {
      assign(radii, [radii, z = row(axis)](int i) { return radii[i] + z[i] * z[i]; });
    }
    return radii;
  }

  /// The unit vector along these coordinates, or the first axis if they are all zero.
  template <class Coordinate>
  Direction direction_of(const Coordinate& coordinate) const {
    Direction result;
    result.resize(dim_);
    double squared = 0;
    for (int axis = 0; axis < dim_; ++axis) {
      result(axis) = coordinate(axis);
      squared += result(axis) * result(axis);
    }
    if (!(squared > 0 && is_finite(squared))) result.setZero()(0) = squared = 1;
    return result /= std::sqrt(squared);
  }

  /// FastICA's fixed-point iteration, u ← E[z (uᵀz)^power] - offset × u.
  Direction iterate(const Direction& start, int power, double offset) {
    Direction direction = direction_of(start);
    for (int step = 0; step < tuning::convergence::short_steps && dim_ > 1; ++step) {
      const Scalar* coordinates = along(direction);
      Scalar* terms = row(dim_ + 2);
      std::copy_n(weights(), stride_, terms);
      for (int i = 0; i < power; ++i) multiply(coordinates, terms);
      direction =
          direction_of([&](int axis) { return dot(terms, row(axis)) - offset * direction(axis); });
    }
    return direction;
  }

  int dim_;
  int count_;
  int stride_;
  /// A row for each axis, one of weights, and two for results.
  Buffer<Scalar> values_;
};

}  // namespace fastgmm::detail
