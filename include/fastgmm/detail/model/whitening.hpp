// The inverse Cholesky factor of a covariance, which gives distances, densities and determinants.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "fastgmm/detail/kernel/packed_mixture.hpp"
#include "fastgmm/detail/model/gaussians.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// The least share of its variances that a covariance can have in any direction, and still be
/// positive definite once it is rounded to Scalar.
template <class Scalar>
inline constexpr double thinnest_share = 8.0 * std::numeric_limits<Scalar>::epsilon();

/// Finds the lower triangular W with W Σ Wᵀ = I. Every EM step does this for every component, and
/// at three axes it is five times as fast as inverting Eigen's LLT. It allocates nothing once
/// sized.
template <int Dim>
class Whitening {
 public:
  /// Reads the upper triangle. Returns false if the covariance is not positive definite.
  bool compute(const Matrix<double, Dim>& covariance) {
    if (!factor(covariance)) return false;
    const Index dim = covariance.rows();
    precision_.resize(dim);
    if (is_diagonal()) {
      for (Index i = 0; i < dim; ++i) precision_(i) = inverse_pivots_(i);
      return true;
    }
    FASTGMM_UNROLL_FEW
    for (Index i = 0; i < dim; ++i) {
      const double scale = std::sqrt(std::exchange(inverse_pivots_(i), 1));
      precision_(i) = 0;
      FASTGMM_UNROLL_FEW
      for (Index k = 0; k <= i; ++k) {
        rows_(k, i) *= scale;
        precision_(k) += rows_(k, i) * rows_(k, i);
      }
    }
    return true;
  }

  /// The first half of `compute`, which is enough for determinants and `squared_distance`: it finds
  /// the M with a unit diagonal for which M Σ Mᵀ = diag(pivots).
  bool factor(const Matrix<double, Dim>& covariance) {
    const Index dim = covariance.rows();
    is_diagonal_ = may_have_many_axes(Dim) && dim > few_axes && detail::is_diagonal(covariance);
    if (!is_diagonal()) rows_.resize(dim, dim);
    inverse_pivots_.resize(dim);
    variance_.resize(dim);
    // One logarithm serves for all the pivots whose product stays far from overflow.
    constexpr double largest_product = 1e150;
    double product = 1;
    double logarithms = 0;
    FASTGMM_UNROLL_FEW
    for (Index i = 0; i < dim; ++i) {
      double pivot = variance_(i) = variance_on(covariance, i);
      for (Index k = 0; k <= i && !is_diagonal(); ++k) rows_(k, i) = k == i ? 1 : 0;
      const Index earlier = is_diagonal() ? 0 : i;
      FASTGMM_UNROLL_FEW
      for (Index j = 0; j < earlier; ++j) {
        double cross = 0;
        FASTGMM_UNROLL_FEW
        for (Index k = 0; k <= j; ++k) cross += rows_(k, j) * covariance(k, i);
        const double slope = cross * inverse_pivots_(j);
        pivot -= slope * cross;
        FASTGMM_UNROLL_FEW
        for (Index k = 0; k <= j; ++k) rows_(k, i) -= slope * rows_(k, j);
      }
      if (!is_finite(pivot) || pivot < std::numeric_limits<double>::min()) return false;
      inverse_pivots_(i) = 1 / pivot;
      const double next = product * pivot;
      if (next < largest_product && next > 1 / largest_product) {
        product = next;
      } else {
        logarithms += std::log(pivot);
      }
    }
    log_determinant_ = logarithms + std::log(product);
    return true;
  }

  /// As `compute`, but first widens a covariance too thin to survive rounding to `Scalar`.
  /// Returns whether it had to.
  template <class Scalar>
  bool compute_regularized(Matrix<double, Dim>& covariance) {
    constexpr double thinnest = thinnest_share<Scalar>;
    constexpr double smallest = 1024.0 * std::numeric_limits<Scalar>::min();
    const Index dim = covariance.rows();
    for (Index i = 0; i < dim; ++i) {
      variance_on(covariance, i) = std::max(variance_on(covariance, i), smallest);
    }
    for (double widening = thinnest; widening < 1; widening *= 2) {
      if (compute(covariance)) {
        // The trace of the inverse correlation matrix bounds 1 / its smallest eigenvalue.
        double trace = 0;
        for (Index i = 0; i < dim; ++i) trace += variance_(i) * precision_(i);
        if (trace * thinnest <= 1) return widening > thinnest;
      }
      for (Index i = 0; i < dim; ++i) variance_on(covariance, i) *= 1 + widening;
    }
    for (Index i = 0; i < dim; ++i) {
      for (Index j = 0; j < stored_before(covariance, i); ++j) {
        covariance(i, j) = covariance(j, i) = 0;
      }
    }
    compute(covariance);
    return true;
  }

  /// W(row, column), for column <= row.
  double operator()(Index row, Index column) const {
    if (is_diagonal()) return row == column ? std::sqrt(precision_(row)) : 0;
    return rows_(column, row);
  }

  /// The first column in which that row may not be zero.
  Index first_column(Index row) const { return is_diagonal() ? row : 0; }
  /// The diagonals of Σ and of Σ⁻¹.
  double variance(Index axis) const { return variance_(axis); }
  double precision(Index axis) const { return precision_(axis); }
  double log_determinant() const { return log_determinant_; }

  /// The log density at the mean.
  double log_peak() const {
    return -(static_cast<double>(variance_.size()) * ln_2_pi + log_determinant_) / 2;
  }

  /// (a - b)ᵀ Σ⁻¹ (a - b), for anything indexed with parentheses.
  template <class A, class B>
  double squared_distance(const A& a, const B& b) const {
    double sum = 0;
    for (Index i = 0; i < variance_.size(); ++i) {
      double z = 0;
      for (Index k = first_column(i); k <= i; ++k) {
        z += (is_diagonal() ? 1 : rows_(k, i)) *
             (static_cast<double>(a(k)) - static_cast<double>(b(k)));
      }
      sum += z * z * inverse_pivots_(i);
    }
    return sum;
  }

  /// Replaces x by Σ⁻¹ x.
  void solve(Vector<double, Dim>& x) const {
    for (Index i = x.size() - 1; i >= 0; --i) {
      double z = 0;
      for (Index k = first_column(i); k <= i; ++k) z += (*this)(i, k) * x(k);
      x(i) = z;
    }
    multiply_transposed(x);
  }

  /// Replaces x by Wᵀ x.
  void multiply_transposed(Vector<double, Dim>& x) const {
    for (Index k = 0; k < x.size(); ++k) {
      double sum = 0;
      for (Index i = k; i < (is_diagonal() ? k + 1 : x.size()); ++i) sum += (*this)(i, k) * x(i);
      x(k) = sum;
    }
  }

  /// The mean of ln N(x; mean, Σ) over points that have the moments of `points`.
  double mean_log_density(const Vector<double, Dim>& mean, const Gaussian<Dim>& points) const {
    double trace = 0;
    for (Index i = 0; i < variance_.size(); ++i) {
      if (is_diagonal()) trace += variance_on(points.covariance, i) * precision_(i);
      for (Index j = 0; j <= i && !is_diagonal(); ++j) {
        for (Index k = 0; k <= i; ++k) trace += rows_(j, i) * points.covariance(k, j) * rows_(k, i);
      }
    }
    return log_peak() - (trace + squared_distance(points.mean, mean)) / 2;
  }

 private:
  /// A diagonal covariance in many axes has no rows, and takes no cubic work.
  bool is_diagonal() const { return may_have_many_axes(Dim) && is_diagonal_; }

  /// Column i holds row i of W.
  Matrix<double, Dim> rows_;
  /// `compute` folds these into the rows, and leaves them at 1.
  Vector<double, Dim> inverse_pivots_;
  Vector<double, Dim> variance_;
  Vector<double, Dim> precision_;
  double log_determinant_ = 0;
  bool is_diagonal_ = false;
};

}  // namespace fastgmm::detail
