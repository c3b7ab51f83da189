#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "fastgmm/detail/search/learner.hpp"

namespace fastgmm {

/// Learns a Gaussian mixture and its number of components. A call that throws changes nothing.
/// Points are the columns of a matrix, a std::vector of Eigen vectors, or a PointView.
template <class Scalar, int Dim>
class FastGMM {
 public:
  FastGMM() : FastGMM(Options{}) {}
  explicit FastGMM(const Options& options) : learner_(options) {}

  /// Every fit begins at `start`, and not at one Gaussian.
  explicit FastGMM(Mixture<Scalar, Dim> start, const Options& options = {})
      : learner_(options), start_(std::move(start)), mixture_(start_) {
    detail::copy_gaussians(start_, learner_.known.population.gaussians);
    learner_.known.population.begin();
  }

  /// Learns from these points alone.
  template <class Points>
  Report fit(const Points& points) {
    return detail::with_input<Scalar>(points,
                                      [this](const auto& input) { return fit_input(input); });
  }

  /// A whole weight acts as that many copies of its point.
  template <class Points, class Weights>
  Report fit(const Points& points, const Weights& weights) {
    return detail::with_input<Scalar>(points, weights,
                                      [this](const auto& input) { return fit_input(input); });
  }

  /// Adapts the mixture to one more batch, while earlier ones fade. The first is a fit. A batch
  /// without a usable point changes nothing.
  template <class Points>
  Report update(const Points& points) {
    return detail::with_input<Scalar>(points,
                                      [this](const auto& input) { return update_input(input); });
  }

  template <class Points, class Weights>
  Report update(const Points& points, const Weights& weights) {
    return detail::with_input<Scalar>(points, weights,
                                      [this](const auto& input) { return update_input(input); });
  }

  /// Before the first fit: the start, or empty.
  const Mixture<Scalar, Dim>& mixture() const { return mixture_; }
  const Options& options() const { return learner_.options(); }

  /// A number that stays with component k through updates, and is never given to another.
  std::uint64_t identity(int k) const {
    detail::require_between("the component's index", k, 0, detail::packed(mixture_).size - 1);
    return learner_.known.population.histories[k].identity;
  }

 private:
  Report fit_input(const detail::Input<Scalar>& input) {
    if (start_.dim() > 0) detail::require_dimension(input.points, start_.dim());
    learner_.fit(input, start_);
    detail::require_usable(input, learner_.bench().sample);
    return commit();
  }

  Report update_input(const detail::Input<Scalar>& input) {
    if (mixture_.dim() > 0) detail::require_dimension(input.points, mixture_.dim());
    learner_.bench().population = learner_.known.population;
    if (mixture_.empty() ? !learner_.fit(input, start_) : !learner_.take_batch(input)) {
      Report nothing;
      nothing.skipped = learner_.bench().sample.skipped;
      return nothing;
    }
    if (!mixture_.empty()) learner_.adapt(detail::Adaptation::free);
    return commit();
  }

  Report commit() {
    learner_.write(next_);
    learner_.commit();
    std::swap(mixture_, next_);
    return learner_.bench().report;
  }

  detail::Learner<Scalar, Dim> learner_;
  Mixture<Scalar, Dim> start_;
  Mixture<Scalar, Dim> mixture_;
  Mixture<Scalar, Dim> next_;
};

}  // namespace fastgmm
