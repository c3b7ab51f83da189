#pragma once

#include <utility>

#include "fastgmm/learn/learner.hpp"

namespace fastgmm {

/// Learns a Gaussian mixture and its number of components. A call that throws changes nothing.
template <class Scalar, int Dim>
class FastGMM {
 public:
  FastGMM() : FastGMM(Options{}) {}
  explicit FastGMM(const Options& options) : learner_(options) {}

  /// Every fit begins at `start`, and not at one Gaussian.
  explicit FastGMM(Mixture<Scalar, Dim> start, const Options& options = {})
      : learner_(options), start_(std::move(start)), mixture_(start_) {}

  /// Points are the columns of a matrix, a std::vector of Eigen vectors, or a PointView.
  template <class Points>
  Report fit(const Points& points) {
    const auto& source = detail::as_source<Scalar>(points);
    return fit_input(detail::Input<Scalar>(source));
  }

  /// Weights that are counts act as copies.
  template <class Points, class Weights>
  Report fit(const Points& points, const Weights& weights) {
    const auto& source = detail::as_source<Scalar>(points);
    const auto& weight_source = detail::as_weights(weights);
    detail::Input<Scalar> input(source);
    input.weigh(weight_source);
    return fit_input(input);
  }

  /// Before the first fit: the start, or empty.
  const Mixture<Scalar, Dim>& mixture() const { return mixture_; }
  const Options& options() const { return learner_.options(); }

 private:
  Report fit_input(const detail::Input<Scalar>& input) {
    if (start_.dim() > 0) detail::require_dimension(input.points, start_.dim());
    learner_.fit(input, start_);
    detail::require_usable(input, learner_.sample());
    learner_.write(next_);
    std::swap(mixture_, next_);
    return learner_.report();
  }

  detail::Learner<Scalar, Dim> learner_;
  Mixture<Scalar, Dim> start_;
  Mixture<Scalar, Dim> mixture_;
  Mixture<Scalar, Dim> next_;
};

}  // namespace fastgmm
