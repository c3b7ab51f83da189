// Components in double precision, which is the form that the library computes with.
#pragma once

#include "fastgmm/detail/support/buffer.hpp"
#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

/// Parameters are computed in double, whatever the points' type.
template <int Dim>
using Gaussian = Component<double, Dim>;

template <int Dim>
using Gaussians = Buffer<Gaussian<Dim>>;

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
