#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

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

namespace detail {

/// A std::vector with signed indices.
template <class T>
class List : public std::vector<T> {
  using Base = std::vector<T>;

 public:
  int size() const { return static_cast<int>(Base::size()); }
  void resize(int size) { Base::resize(static_cast<std::size_t>(size)); }
  void reserve(int size) { Base::reserve(static_cast<std::size_t>(size)); }
  T& operator[](Index i) { return Base::data()[i]; }
  const T& operator[](Index i) const { return Base::data()[i]; }
};

/// Parameters are computed in double, whatever the points' type.
template <int Dim>
using Gaussian = Component<double, Dim>;

template <int Dim>
using Gaussians = List<Gaussian<Dim>>;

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

}  // namespace detail
}  // namespace fastgmm
