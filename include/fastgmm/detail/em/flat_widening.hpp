// Keeps the widening of small components within the plane of the points, if they all lie near one.
#pragma once

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/model/whitening.hpp"

namespace fastgmm::detail {

/// A plane that holds all the points is no accident of a few. Widening across it would make small
/// components lose to large ones. So if the mixture's covariance T is thinner than the widening W,
/// `flat_widening` becomes (W⁻¹ + T⁻¹)⁻¹ = W - W (W + T)⁻¹ W, which is thinner than both.
template <int Dim>
void flatten_widening(const Gaussians<Dim>& mixture, CovarianceFloor& floor) {
  Gaussian<Dim> all = mixture[0];
  for (int k = 1; k < mixture.size(); ++k) {
    if (mixture[k].weight > 0) merge(all, mixture[k], all);
  }
  const int dim = all.dim();
  const Buffer<double>& widening = floor.widening;
  Whitening<Dim> whitening;
  bool is_flat = !whitening.compute(all.covariance);
  for (int i = 0; i < dim && !is_flat; ++i) is_flat = widening[i] * whitening.precision(i) > 1;
  for (int i = 0; i < dim; ++i) all.covariance(i, i) += widening[i];
  if (!is_flat || !whitening.compute(all.covariance)) return;
  Vector<double, Dim>& column = all.mean;
  for (int i = 0; i < dim; ++i) {
    column.setZero()(i) = widening[i];
    whitening.solve(column);
    for (int j = 0; j < dim; ++j) {
      floor.flat_widening.push_back(widening[j] * ((i == j ? 1 : 0) - column(j)));
    }
  }
}

}  // namespace fastgmm::detail
