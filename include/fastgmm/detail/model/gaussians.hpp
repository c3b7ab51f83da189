// Components in double precision, which is the form that the library computes with.
#pragma once

#include <algorithm>

#include "fastgmm/detail/support/buffer.hpp"
#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

/// Parameters are computed in double, whatever the points' type.
template <int Dim>
using Gaussian = Component<double, Dim>;

template <int Dim>
using Gaussians = Buffer<Gaussian<Dim>>;

/// A search in many axes keeps a diagonal covariance as one column of variances, so that no work
/// on it is quadratic. Only a matrix of dynamic size can have that form.
template <class Covariances>
bool is_column(const Covariances& covariance) {
  return Covariances::ColsAtCompileTime == Eigen::Dynamic && covariance.cols() < covariance.rows();
}

/// The variance on one axis, in either form.
template <class Covariances>
decltype(auto) variance_on(Covariances& covariance, Index axis) {
  return covariance(axis, is_column(covariance) ? 0 : axis);
}

/// How many of the axes before this one have their covariances with it stored.
template <class Covariances>
Index stored_before(const Covariances& covariance, Index axis) {
  return is_column(covariance) ? 0 : axis;
}

template <class Covariances>
bool is_diagonal(const Covariances& covariance) {
  for (Index i = 0; i < covariance.rows(); ++i) {
    for (Index j = 0; j < stored_before(covariance, i); ++j) {
      if (covariance(j, i) != 0) return false;
    }
  }
  return true;
}

/// Gives `to` the variances of `from` and no correlations, as a column if that is wanted and can
/// be. They must be different matrices.
template <class From, class To>
void copy_variances(const From& from, bool as_column, To& to) {
  to.setZero(from.rows(), as_column && To::ColsAtCompileTime == Eigen::Dynamic ? 1 : from.rows());
  for (Index i = 0; i < from.rows(); ++i) {
    variance_on(to, i) = static_cast<typename To::Scalar>(variance_on(from, i));
  }
}

/// Turns every covariance into a column, which drops its correlations, or back into a square.
template <int Dim>
void set_columns(Gaussians<Dim>& gaussians, bool as_columns) {
  if constexpr (Dim == Eigen::Dynamic) {
    for (Gaussian<Dim>& gaussian : gaussians) {
      if (is_column(gaussian.covariance) == as_columns) continue;
      const Matrix<double, Dim> before = std::move(gaussian.covariance);
      copy_variances(before, as_columns, gaussian.covariance);
    }
  }
}

/// Adds `factor` × `from` to `to`. Eigen's expression for this takes much longer to compile.
template <class Values>
void add_scaled(double factor, const Values& from, Values& to) {
  for (Index i = 0; i < to.size(); ++i) to.data()[i] += factor * from.data()[i];
}

template <class Values>
bool are_equal(const Values& a, const Values& b) {
  return std::equal(a.data(), a.data() + a.size(), b.data());
}

/// Whether one axis alone shows that (a - b)ᵀ (Σa + Σb)⁻¹ (a - b) is above `squared_distance`.
template <int Dim>
bool is_apart(const Gaussian<Dim>& a, const Gaussian<Dim>& b, double squared_distance) {
  bool apart = false;
  for (Index i = 0; i < a.mean.size(); ++i) {
    const double gap = a.mean(i) - b.mean(i);
    apart |= gap * gap > squared_distance * (a.covariance(i, i) + b.covariance(i, i));
  }
  return apart;
}

template <int Dim>
double total_weight(const Gaussians<Dim>& gaussians) {
  double total = 0;
  for (const Gaussian<Dim>& gaussian : gaussians) total += gaussian.weight;
  return total;
}

template <int Dim>
void scale_weights(Gaussians<Dim>& gaussians, double new_total) {
  const double factor = new_total / total_weight(gaussians);
  for (Gaussian<Dim>& gaussian : gaussians) gaussian.weight *= factor;
}

}  // namespace fastgmm::detail
