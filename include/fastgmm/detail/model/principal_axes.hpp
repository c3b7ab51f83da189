// The longest axes of a Gaussian, along which it may be split.
#pragma once

#include <cmath>

#include "fastgmm/detail/model/gaussians.hpp"

namespace fastgmm::detail {

/// The principal axes of a covariance, longest first, by power iteration.
template <int Dim>
class PrincipalAxes {
 public:
  /// So many iterations find an axis to full precision, unless the next is nearly as long.
  static constexpr int exact = 200;
  /// So many suffice for a start that EM will refine.
  static constexpr int rough = 8;

  /// Lengths are compared in `units`, one for each axis. If that is null, they are all 1.
  PrincipalAxes(const Matrix<double, Dim>& covariance, const double* units)
      : remaining_(covariance) {
    metric_.resize(covariance.rows());
    for (Index i = 0; i < metric_.size(); ++i) {
      metric_(i) = units != nullptr ? 1 / (units[i] * units[i]) : 1;
    }
  }

  /// One standard deviation along the next axis. Whether or not the iteration has converged, it
  /// has the form Σu / √(uᵀΣu), so a split along it leaves the covariance positive definite.
  const Vector<double, Dim>& next(int iterations) {
    const Index dim = remaining_.rows();
    Index widest = 0;
    for (Index i = 1; i < dim; ++i) {
      if (variance_on(remaining_, i) * metric_(i) >
          variance_on(remaining_, widest) * metric_(widest)) {
        widest = i;
      }
    }
    // The small uneven terms keep the start from being exactly a lesser axis.
    axis_.resize(dim);
    direction_.resize(dim);
    for (Index i = 0; i < dim; ++i) {
      axis_(i) = (i == widest ? 1 : 0.01 / static_cast<double>(i + 2)) / std::sqrt(metric_(i));
    }
    for (int iteration = 0; iteration < iterations; ++iteration) {
      for (Index i = 0; i < dim; ++i) direction_(i) = axis_(i) * metric_(i);
      double variance = 0;
      for (Index i = 0; i < dim; ++i) {
        axis_(i) = is_column(remaining_) ? remaining_(i, 0) * direction_(i) : 0;
        for (Index j = 0; j < dim && !is_column(remaining_); ++j) {
          axis_(i) += remaining_(j, i) * direction_(j);
        }
        variance += axis_(i) * direction_(i);
      }
      axis_ *= variance > 0 ? 1 / std::sqrt(variance) : 0;
    }
    for (Index i = 0; i < dim; ++i) {
      if (is_column(remaining_)) remaining_(i, 0) -= axis_(i) * axis_(i);
      for (Index j = 0; j < dim && !is_column(remaining_); ++j) {
        remaining_(j, i) -= axis_(i) * axis_(j);
      }
    }
    return axis_;
  }

  /// The length of the last axis, in the units.
  double length() const {
    double squared = 0;
    for (Index i = 0; i < axis_.size(); ++i) squared += axis_(i) * axis_(i) * metric_(i);
    return std::sqrt(squared);
  }

 private:
  Matrix<double, Dim> remaining_;
  Vector<double, Dim> metric_;
  Vector<double, Dim> direction_;
  Vector<double, Dim> axis_;
};

}  // namespace fastgmm::detail
