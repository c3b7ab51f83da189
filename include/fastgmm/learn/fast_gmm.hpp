// FastGMM, which learns a Gaussian mixture and its number of components.
#pragma once

#include <cstdint>
#include <utility>

#include "fastgmm/detail/search/learner.hpp"
#include "fastgmm/detail/search/point_search.hpp"
#include "fastgmm/learn/options.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// Learns a Gaussian mixture and its number of components, from one set of points or from a stream
/// of batches. The same input gives the same bits, and a call that throws changes nothing.
///
/// `points` are the columns of a Dim × N Eigen matrix, a std::vector of Eigen vectors or of
/// numbers, a PointView or a PointSource. They are read in place, and may be in any units. A point
/// with a value that is not finite is skipped.
///
/// @tparam Scalar `float` or `double`: the type in which points are processed.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
template <class Scalar, int Dim>
class FastGMM {
 public:
  /// Makes a learner with the default options.
  FastGMM() : FastGMM(Options{}) {}

  /// Makes a learner whose fits begin at a single Gaussian.
  /// @param options The settings, which are copied.
  /// @throws std::invalid_argument If an option is out of range.
  explicit FastGMM(const Options& options) : FastGMM(Mixture<Scalar, Dim>(), options) {}

  /// Makes a learner with a warm start.
  /// @param start Every `fit` begins there. The first `update` takes it as the past.
  /// @param options The settings, which are copied.
  /// @throws std::invalid_argument If an option is out of range.
  explicit FastGMM(Mixture<Scalar, Dim> start, const Options& options = {});

  /// Learns a mixture from these points alone, and forgets every earlier call.
  /// @tparam Points Any of the forms of points that the class lists.
  /// @param points N points of Dim axes. In a matrix, each is a column.
  /// @return How the search went. The result is in `mixture()`.
  /// @throws std::invalid_argument If no point is usable, the dimension is wrong, `noise` has
  /// another length, or an axis spreads too far or too little for Scalar. With a dynamic
  /// dimension, also if a matrix has a few long columns, which are clearly axes and not points.
  template <class Points>
  Report fit(const Points& points) {
    if constexpr (Dim == Eigen::Dynamic && std::is_base_of_v<Eigen::DenseBase<Points>, Points>) {
      if (start_.empty()) detail::require_columns_are_points(points.rows(), points.cols());
    }
    return detail::with_input<Scalar>(points,
                                      [this](const auto& input) { return fit_input(input); });
  }

  /// Learns a mixture from these weighted points alone, and forgets every earlier call.
  /// @tparam Points Any of the forms of points that the class lists.
  /// @tparam Weights An Eigen vector or a std::vector of numbers.
  /// @param points N points of Dim axes. In a matrix, each is a column.
  /// @param weights N non-negative numbers. A whole weight acts as that many copies of its point.
  /// @return How the search went. The result is in `mixture()`.
  /// @throws std::invalid_argument As without weights, and if a weight is negative or not finite,
  /// all are zero, or their number is not N.
  template <class Points, class Weights>
  Report fit(const Points& points, const Weights& weights) {
    return detail::with_input<Scalar>(points, weights,
                                      [this](const auto& input) { return fit_input(input); });
  }

  /// Adapts the mixture to one more batch, while earlier batches fade by `Options::forgetting`.
  /// It mostly takes a few iterations, and fits the remembered points afresh once much has changed.
  /// Without a mixture yet, this is a fit. A batch with no usable point changes nothing.
  /// @tparam Points Any of the forms of points that the class lists.
  /// @param points N points of Dim axes. In a matrix, each is a column.
  /// @return How the search went. Its `stop` is `max_iterations` if the mixture was still changing.
  /// @throws std::invalid_argument If the dimension is wrong, `noise` has another length, or an
  /// axis spreads too far or too little for Scalar.
  template <class Points>
  Report update(const Points& points) {
    return detail::with_input<Scalar>(points,
                                      [this](const auto& input) { return update_input(input); });
  }

  /// Adapts the mixture to one more batch of weighted points, as `update(points)` does.
  /// @tparam Points Any of the forms of points that the class lists.
  /// @tparam Weights An Eigen vector or a std::vector of numbers.
  /// @param points N points of Dim axes. In a matrix, each is a column.
  /// @param weights N non-negative numbers.
  /// @return How the search went. Its `stop` is `max_iterations` if the mixture was still changing.
  /// @throws std::invalid_argument As without weights, and if a weight is negative or not finite,
  /// or their number is not N.
  template <class Points, class Weights>
  Report update(const Points& points, const Weights& weights) {
    return detail::with_input<Scalar>(points, weights,
                                      [this](const auto& input) { return update_input(input); });
  }

  /// The result of the last `fit` or `update`.
  /// @return A reference whose value changes with each such call. Before the first, it is the
  /// start, or empty.
  const Mixture<Scalar, Dim>& mixture() const { return mixture_; }

  /// The settings of this learner.
  /// @return The options that it was made with.
  const Options& options() const { return learner_.options(); }

  /// Follows a component through updates, in which its index may change.
  /// @param k The component's index in `mixture()`.
  /// @return A number that stays with the component, and is never given to another. In a split or a
  /// merge, the heavier component keeps it.
  /// @throws std::invalid_argument If there is no component k.
  std::uint64_t identity(int k) const {
    detail::require_between("the component's index", k, 0, detail::packed(mixture_).size - 1);
    return population_.states[k].identity;
  }

 private:
  Report fit_input(const detail::Input<Scalar>& input);
  Report update_input(const detail::Input<Scalar>& input);
  Report commit(Report report);

  detail::Learner<Scalar, Dim, detail::PointSearch<Scalar, Dim>> learner_;
  Mixture<Scalar, Dim> start_;
  Mixture<Scalar, Dim> mixture_;
  detail::Population<Dim> population_;
  // A call works on these, and swaps them in once nothing can throw.
  Mixture<Scalar, Dim> next_mixture_;
  detail::Population<Dim> next_population_;
};

// These are defined outside the class, so that fastgmm::compiled can provide them.

template <class Scalar, int Dim>
FastGMM<Scalar, Dim>::FastGMM(Mixture<Scalar, Dim> start, const Options& options)
    : learner_(options), start_(std::move(start)), mixture_(start_) {
  detail::copy_gaussians(start_, population_.gaussians);
  population_.reset_states();
}

template <class Scalar, int Dim>
Report FastGMM<Scalar, Dim>::fit_input(const detail::Input<Scalar>& input) {
  if (start_.dim() > 0) detail::require_dimension(input.points, start_.dim());
  detail::copy_gaussians(start_, next_population_.gaussians);
  next_population_.next_identity = population_.next_identity;
  const detail::LearningResult result = learner_.fit(input, next_population_);
  if (!result.has_points()) detail::throw_no_usable_point(input, result.report.skipped);
  return commit(result.report);
}

template <class Scalar, int Dim>
Report FastGMM<Scalar, Dim>::update_input(const detail::Input<Scalar>& input) {
  if (mixture_.dim() > 0) detail::require_dimension(input.points, mixture_.dim());
  next_population_ = population_;
  const detail::LearningResult result = learner_.update(input, next_population_);
  return result.has_points() ? commit(result.report) : result.report;
}

template <class Scalar, int Dim>
Report FastGMM<Scalar, Dim>::commit(Report report) {
  learner_.write(next_population_.gaussians, next_mixture_);
  if (next_population_.parameters > 0) {
    detail::MixtureAccess::set_parameter_count(next_mixture_, next_population_.parameters);
  }
  report.log_likelihood = learner_.log_likelihood(next_mixture_);
  learner_.commit();
  std::swap(population_, next_population_);
  std::swap(mixture_, next_mixture_);
  return report;
}

}  // namespace fastgmm
