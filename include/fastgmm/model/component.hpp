// One component of a mixture, and the Eigen types that the library stores and returns.
#pragma once

#include <Eigen/Core>
#include <cstddef>

namespace fastgmm {

/// A signed count or index of points, as in Eigen.
using Index = std::ptrdiff_t;

/// An Eigen matrix without alignment, so that files built with different -march flags agree on its
/// layout and allocation. It converts to and from Eigen's usual types.
/// @tparam Scalar The type of an entry.
/// @tparam Rows The number of rows, or `Eigen::Dynamic`.
/// @tparam Columns The number of columns, or `Eigen::Dynamic`. By default it equals `Rows`.
template <class Scalar, int Rows, int Columns = Rows>
using Matrix = Eigen::Matrix<Scalar, Rows, Columns,
                             Eigen::DontAlign |
                                 (Rows == 1 && Columns != 1 ? Eigen::RowMajor : Eigen::ColMajor)>;

/// A column vector without alignment, like `Matrix`.
/// @tparam Scalar The type of an entry.
/// @tparam Rows The number of entries, or `Eigen::Dynamic`.
template <class Scalar, int Rows = Eigen::Dynamic>
using Vector = Matrix<Scalar, Rows, 1>;

/// A weighted Gaussian. It is a plain aggregate, which `Mixture`'s constructor validates.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
template <class Scalar, int Dim>
struct Component {
  /// The mixing weight. The weights in a `Mixture` sum to 1.
  Scalar weight = 1;
  /// The mean, in the points' units. Like any Eigen vector, it starts uninitialized.
  Vector<Scalar, Dim> mean;
  /// The Dim × Dim covariance, in the points' units squared. It starts uninitialized.
  Matrix<Scalar, Dim> covariance;

  /// The dimension.
  /// @return The number of entries in `mean`.
  int dim() const { return static_cast<int>(mean.size()); }

  /// Converts every value to another scalar type. Unlike `Mixture::cast`, it only rounds.
  /// @tparam Other `float` or `double`.
  /// @return The converted copy.
  template <class Other>
  Component<Other, Dim> cast() const {
    return {static_cast<Other>(weight), mean.template cast<Other>(),
            covariance.template cast<Other>()};
  }
};

}  // namespace fastgmm
