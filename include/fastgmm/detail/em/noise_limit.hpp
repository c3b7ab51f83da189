// Keeps a covariance no thinner than the sensor's noise, and leaves it alone where it is wider.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/model/whitening.hpp"

namespace fastgmm::detail {

template <int Dim>
class NoiseLimit {
 public:
  /// Makes `covariance` the likeliest Σ with Σ ⪰ diag(deviations²). In units of the noise, that
  /// raises each eigenvalue to at least 1.
  void apply(const double* deviations, Matrix<double, Dim>& covariance) {
    const Index dim = covariance.rows();
    scaled_ = covariance;
    for (Index i = 0; i < dim; ++i) scaled_(i, i) -= deviations[i] * deviations[i];
    if (whitening_.factor(scaled_)) return;
    unit_.resize(dim);
    // An axis without noise takes a unit so small that raising it changes nothing.
    for (Index i = 0; i < dim; ++i) {
      unit_(i) = std::max(deviations[i], 1e-5 * std::sqrt(covariance(i, i)));
    }
    for (Index i = 0; i < dim; ++i) {
      for (Index j = 0; j < dim; ++j) scaled_(j, i) = covariance(j, i) / unit_(i) / unit_(j);
    }
    diagonalize();
    for (Index k = 0; k < dim; ++k) {
      const double lack = std::max(0.0, 1 - scaled_(k, k));
      for (Index i = 0; i < dim; ++i) {
        for (Index j = 0; j < dim; ++j) {
          covariance(j, i) +=
              lack * ((eigenvectors_(i, k) * unit_(i)) * (eigenvectors_(j, k) * unit_(j)));
        }
      }
    }
  }

 private:
  /// Jacobi's eigenvalue method. Eigen's solvers would add a second to every file that includes the
  /// library.
  void diagonalize() {
    constexpr int most_sweeps = 12;
    const Index dim = scaled_.rows();
    eigenvectors_.setIdentity(dim, dim);
    bool rotated = true;
    for (int sweep = 0; sweep < most_sweeps && rotated; ++sweep) {
      rotated = false;
      for (Index p = 0; p < dim; ++p) {
        for (Index q = p + 1; q < dim; ++q) rotated |= rotate(p, q);
      }
    }
  }

  bool rotate(Index p, Index q) {
    if (std::abs(scaled_(p, q)) < 1e-9) return false;
    const double angle = std::atan2(2 * scaled_(p, q), scaled_(p, p) - scaled_(q, q)) / 2;
    const auto entry = [c = std::cos(angle), s = std::sin(angle)](double& x, double& y) {
      const double turned = c * x + s * y;
      y = c * y - s * x;
      x = turned;
    };
    for (Index i = 0; i < scaled_.rows(); ++i) entry(scaled_(i, p), scaled_(i, q));
    for (Index i = 0; i < scaled_.rows(); ++i) entry(scaled_(p, i), scaled_(q, i));
    for (Index i = 0; i < scaled_.rows(); ++i) entry(eigenvectors_(i, p), eigenvectors_(i, q));
    return true;
  }

  Matrix<double, Dim> scaled_;
  Matrix<double, Dim> eigenvectors_;
  Vector<double, Dim> unit_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
