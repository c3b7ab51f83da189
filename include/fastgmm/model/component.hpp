#pragma once

#include <Eigen/Core>
#include <cstddef>

namespace fastgmm {

using Index = std::ptrdiff_t;

/// Unaligned, so that files built with different -march flags agree on layout and allocation.
template <class Scalar, int Rows, int Columns = Rows>
using Matrix = Eigen::Matrix<Scalar, Rows, Columns,
                             Eigen::DontAlign |
                                 (Rows == 1 && Columns != 1 ? Eigen::RowMajor : Eigen::ColMajor)>;

template <class Scalar, int Rows = Eigen::Dynamic>
using Vector = Matrix<Scalar, Rows, 1>;

/// A weighted Gaussian.
template <class Scalar, int Dim>
struct Component {
  Scalar weight = 1;
  Vector<Scalar, Dim> mean;
  Matrix<Scalar, Dim> covariance;

  int dim() const { return static_cast<int>(mean.size()); }

  template <class Other>
  Component<Other, Dim> cast() const {
    return {static_cast<Other>(weight), mean.template cast<Other>(),
            covariance.template cast<Other>()};
  }
};

}  // namespace fastgmm
