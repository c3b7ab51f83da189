// Merges two Gaussians by matching their moments, and measures what that loses.
#pragma once

#include "fastgmm/detail/model/whitening.hpp"

namespace fastgmm::detail {

/// Gives `result` the weight, mean and covariance of the pair. It may be either of them.
template <int Dim>
void merge(const Gaussian<Dim>& a, const Gaussian<Dim>& b, Gaussian<Dim>& result) {
  const Index dim = a.mean.size();
  const double weight = a.weight + b.weight;
  const double b_fraction = weight > 0 ? b.weight / weight : 0.5;
  const double a_fraction = weight > 0 ? a.weight / weight : 0.5;
  result.mean.resize(dim);
  result.covariance.resize(dim, a.covariance.cols());
  for (Index i = 0; i < dim; ++i) {
    const double gap = b_fraction * a_fraction * (b.mean(i) - a.mean(i));
    const double own =
        a_fraction * variance_on(a.covariance, i) + b_fraction * variance_on(b.covariance, i);
    variance_on(result.covariance, i) = own + gap * (b.mean(i) - a.mean(i));
    for (Index j = 0; j < stored_before(a.covariance, i); ++j) {
      const double within = a_fraction * a.covariance(j, i) + b_fraction * b.covariance(j, i);
      result.covariance(i, j) = result.covariance(j, i) = within + gap * (b.mean(j) - a.mean(j));
    }
  }
  for (Index i = 0; i < dim; ++i) result.mean(i) = a.mean(i) + b_fraction * (b.mean(i) - a.mean(i));
  result.weight = weight;
}

/// The log-likelihood that a merge loses on points whose component is known, from the weights of
/// the pair and the log-determinants of the covariances. It bounds the loss on the mixture
/// (Runnalls, "Kullback-Leibler approach to Gaussian mixture reduction").
inline double runnalls_cost(double a_weight, double a_log_det, double b_weight, double b_log_det,
                            double merged_log_det) {
  return (a_weight * (merged_log_det - a_log_det) + b_weight * (merged_log_det - b_log_det)) / 2;
}

/// Computes `runnalls_cost` for pairs of Gaussians, in memory that it keeps.
template <int Dim>
class MergeCost {
 public:
  /// The log-determinant of the covariance, which is regularized first if it is singular.
  double log_det(const Gaussian<Dim>& gaussian) {
    if (!whitening_.factor(gaussian.covariance)) {
      merged_ = gaussian;
      whitening_.template compute_regularized<double>(merged_.covariance);
    }
    return whitening_.log_determinant();
  }

  double operator()(const Gaussian<Dim>& a, double a_log_det, const Gaussian<Dim>& b,
                    double b_log_det) {
    merge(a, b, merged_);
    return runnalls_cost(a.weight, a_log_det, b.weight, b_log_det, log_det(merged_));
  }

 private:
  Gaussian<Dim> merged_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
