// Two Gaussians as one.
#pragma once

#include "fastgmm/model/whitening.hpp"

namespace fastgmm::detail {

/// The Gaussian with the weight, mean and covariance of the pair. `result` may be either of them.
template <int Dim>
void merge(const Gaussian<Dim>& a, const Gaussian<Dim>& b, Gaussian<Dim>& result) {
  const Index dim = a.mean.size();
  const double weight = a.weight + b.weight;
  const double share = weight > 0 ? b.weight / weight : 0.5;
  const double rest = weight > 0 ? a.weight / weight : 0.5;
  result.mean.resize(dim);
  result.covariance.resize(dim, dim);
  for (Index i = 0; i < dim; ++i) {
    const double gap = share * rest * (b.mean(i) - a.mean(i));
    for (Index j = 0; j <= i; ++j) {
      const double within = rest * a.covariance(j, i) + share * b.covariance(j, i);
      result.covariance(i, j) = result.covariance(j, i) = within + gap * (b.mean(j) - a.mean(j));
    }
  }
  for (Index i = 0; i < dim; ++i) result.mean(i) = a.mean(i) + share * (b.mean(i) - a.mean(i));
  result.weight = weight;
}

/// Prices merges. An area is the log-determinant of a covariance.
template <int Dim>
class MergeCost {
 public:
  double area(const Gaussian<Dim>& gaussian) {
    if (!whitening_.factor(gaussian.covariance)) {
      merged_ = gaussian;
      whitening_.template compute_widening<double>(merged_.covariance);
    }
    return whitening_.log_determinant();
  }

  /// The log-likelihood that a merge loses on points whose component is known. It bounds the loss
  /// on the mixture (Runnalls, "Kullback-Leibler approach to Gaussian mixture reduction").
  double operator()(const Gaussian<Dim>& a, double a_area, const Gaussian<Dim>& b, double b_area) {
    merge(a, b, merged_);
    const double merged_area = area(merged_);
    return (a.weight * (merged_area - a_area) + b.weight * (merged_area - b_area)) / 2;
  }

 private:
  Gaussian<Dim> merged_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
