// Tests of the vectors and matrices that users pass in.
#pragma once

#include <cmath>
#include <limits>
#include <string>

#include "fastgmm/detail/model/whitening.hpp"
#include "fastgmm/detail/support/checks.hpp"

namespace fastgmm::detail {

/// The relative error allowed in a covariance. A product such as R Σ Rᵀ, computed in float, is
/// symmetric and semidefinite only to rounding.
inline constexpr double covariance_tolerance = 1e-4;

/// Returns the first entry that is not finite, or null. Eigen's `allFinite` fails under
/// -ffast-math.
template <class Values>
const typename Values::Scalar* find_not_finite(const Values& values) {
  for (Index i = 0; i < values.size(); ++i) {
    if (!is_finite(values.data()[i])) return values.data() + i;
  }
  return nullptr;
}

template <class Values>
void require_finite(const char* name, const Values& values) {
  if (const auto* value = find_not_finite(values)) throw_invalid_argument(name, *value, "finite");
}

/// Each pair of entries is judged against the deviations of its two axes, so units do not matter.
template <int Dim>
bool is_symmetric(const Matrix<double, Dim>& covariance) {
  const auto deviation = [&](Index axis) { return std::sqrt(std::abs(covariance(axis, axis))); };
  for (Index i = 0; i < covariance.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      const double gap = std::abs(covariance(i, j) - covariance(j, i));
      // Under -ffast-math, a product of the two roots would become the root of an overflow.
      if (gap > 0 && gap / deviation(i) > covariance_tolerance * deviation(j)) return false;
    }
  }
  return true;
}

template <int Dim>
void require_semidefinite(const char* name, const Matrix<double, Dim>& covariance) {
  Matrix<double, Dim> widened = covariance;
  widened.diagonal().array() +=
      covariance_tolerance * covariance.diagonal().array() + 2 * std::numeric_limits<double>::min();
  if (!is_symmetric<Dim>(covariance) || !Whitening<Dim>().factor(widened)) {
    throw_invalid_argument(std::string(name) + " must be symmetric and positive semidefinite");
  }
}

/// A map with dependent rows would make every covariance singular. Its columns are scaled by the
/// `variances` of the axes that they multiply, so units do not matter.
template <int Rows, int Dim>
void require_independent_rows(const Matrix<double, Rows, Dim>& linear,
                              const Vector<double, Dim>& variances) {
  // Rows that differ only by float's rounding count as dependent.
  constexpr double worst_conditioning = 1e12;
  const Matrix<double, Rows, Dim> scaled = linear * variances.asDiagonal();
  const Matrix<double, Rows> gram = scaled.lazyProduct(linear.transpose());
  Whitening<Rows> whitening;
  bool independent = whitening.compute(gram);
  for (Index i = 0; independent && i < gram.rows(); ++i) {
    independent = gram(i, i) * whitening.precision(i) < worst_conditioning;
  }
  if (!independent) {
    throw_invalid_argument("the matrix is singular, but its rows must be independent");
  }
}

}  // namespace fastgmm::detail
