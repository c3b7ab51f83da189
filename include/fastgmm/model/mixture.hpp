// A Gaussian mixture, and the queries that it answers about points.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <type_traits>
#include <vector>

#include "fastgmm/detail/model/as_source.hpp"
#include "fastgmm/detail/model/one_point.hpp"
#include "fastgmm/detail/model/packing.hpp"
#include "fastgmm/model/component.hpp"
#include "fastgmm/model/points.hpp"

namespace fastgmm {
namespace detail {
struct MixtureAccess;
}  // namespace detail

/// An immutable Gaussian mixture. Its weights sum to 1 and its covariances are positive definite.
/// Several threads may query one mixture at once.
///
/// A query takes N points as the columns of an Eigen matrix, a `std::vector` of Eigen vectors (or
/// of numbers, in one dimension), a `PointView` or a `PointSource<Scalar>`. Its result does not
/// depend on the number of threads. Below, K is the number of components.
/// @tparam Scalar `float` or `double`: the type of the parameters, and of the queries' arithmetic.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
template <class Scalar, int Dim>
class Mixture {
  static_assert(std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>,
                "fastgmm: Scalar must be float or double");
  static_assert(Dim > 0 || Dim == Eigen::Dynamic, "fastgmm: Dim must be positive or Dynamic");

 public:
  /// The list of components that a mixture is built from.
  using Components = std::vector<Component<Scalar, Dim>>;

  /// Builds an empty mixture, on which every query throws.
  Mixture() = default;

  /// Builds a mixture, and scales its weights to sum to 1.
  /// @param components From 1 to `component_limit` components of one dimension, which is at most
  /// `dimension_limit`.
  /// @throws std::invalid_argument If their number or a shape is wrong, a value is not finite, a
  /// weight is negative, all weights are zero, or a covariance is not symmetric and positive
  /// definite.
  explicit Mixture(Components components);

  /// Builds a mixture from a list in braces, and scales its weights to sum to 1.
  /// @param components Each is `{weight, mean, covariance}`.
  /// @throws std::invalid_argument In the same cases as the constructor from `Components`.
  Mixture(std::initializer_list<Component<Scalar, Dim>> components)
      : Mixture(Components(components)) {}

  /// The mixture's size.
  /// @return The number of components, K.
  int size() const { return static_cast<int>(components_.size()); }

  /// Tells whether the mixture is empty, as it is before a fit.
  /// @return True if it has no components.
  bool empty() const { return components_.empty(); }

  /// The mixture's dimension.
  /// @return The number of axes. It is 0 if the mixture is empty and `Dim` is `Eigen::Dynamic`.
  int dim() const { return empty() ? std::max(Dim, 0) : components_.front().dim(); }

  /// Counts the free parameters, as `aic`, `bic` and `mdl` do.
  /// @return That of the structure that was fitted, or else of the simplest that the covariances
  /// have exactly. A fit that shrank its covariances has an effective number, which need not be
  /// whole. It is 0 if the mixture is empty.
  double parameter_count() const { return empty() ? 0 : parameter_count_; }

  /// Gives one component.
  /// @param k Its index, from 0 to `size() - 1`. The index is not checked.
  /// @return The component.
  const Component<Scalar, Dim>& operator[](Index k) const { return components_.data()[k]; }

  /// Gives all the components. To change a mixture, edit a copy of them and build a new one.
  /// @return The K components.
  const Components& components() const { return components_; }

  /// Starts a loop over the components.
  /// @return An iterator to the first component.
  typename Components::const_iterator begin() const { return components_.begin(); }

  /// Ends a loop over the components.
  /// @return An iterator past the last component.
  typename Components::const_iterator end() const { return components_.end(); }

  /// Converts the mixture to another scalar type. A covariance that is too thin for a narrower type
  /// is widened just enough to stay positive definite.
  /// @tparam Other `float` or `double`.
  /// @return The converted mixture, which is empty if this one is.
  /// @throws std::invalid_argument If a value overflows `Other`.
  template <class Other>
  Mixture<Other, Dim> cast() const;

  /// Labels each point with its likeliest component.
  /// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
  /// @param points N points of `dim()` axes. A matrix holds one point a column.
  /// @param threads The most threads to use, from 1 to `thread_limit`.
  /// @return N indices of components, with -1 for a point that is not finite.
  /// @throws std::invalid_argument If the mixture is empty, the points have another dimension, or
  /// `threads` is out of range.
  template <class Points>
  Vector<int> predict(const Points& points, int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    Vector<int> labels(source.size());
    write_labels(source, labels, threads);
    return labels;
  }

  /// Evaluates the natural logarithm of the mixture's density at each point.
  /// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
  /// @param points N points of `dim()` axes. A matrix holds one point a column.
  /// @param threads The most threads to use, from 1 to `thread_limit`.
  /// @return N values in nats, with NaN for a point that is not finite.
  /// @throws std::invalid_argument If the mixture is empty, the points have another dimension, or
  /// `threads` is out of range.
  template <class Points>
  Vector<Scalar> log_density(const Points& points, int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    Vector<Scalar> values(source.size());
    write_log_densities(source, values, threads);
    return values;
  }

  /// Computes the posterior probability of each component at each point.
  /// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
  /// @param points N points of `dim()` axes. A matrix holds one point a column.
  /// @param threads The most threads to use, from 1 to `thread_limit`.
  /// @return A K × N matrix. A column sums to 1, or is zero for a point that is not finite.
  /// @throws std::invalid_argument If the mixture is empty, the points have another dimension, or
  /// `threads` is out of range.
  template <class Points>
  Matrix<Scalar, Eigen::Dynamic> responsibilities(const Points& points, int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    Matrix<Scalar, Eigen::Dynamic> values(size(), source.size());
    write_responsibilities(source, values, threads);
    return values;
  }

  /// Writes the result of `predict` into your memory.
  /// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
  /// @param points N points of `dim()` axes. A matrix holds one point a column.
  /// @param[out] labels An Eigen vector, segment or `Map` of N entries. It is not resized.
  /// @param threads The most threads to use, from 1 to `thread_limit`.
  /// @throws std::invalid_argument Where `predict` does, and if `labels` has another size.
  template <class Points>
  void predict_into(const Points& points, Eigen::Ref<Vector<int>> labels, int threads = 1) const {
    write_labels(detail::as_source<Scalar>(points), labels, threads);
  }

  /// Writes the result of `log_density` into your memory.
  /// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
  /// @param points N points of `dim()` axes. A matrix holds one point a column.
  /// @param[out] values An Eigen vector, segment or `Map` of N entries. It is not resized.
  /// @param threads The most threads to use, from 1 to `thread_limit`.
  /// @throws std::invalid_argument Where `log_density` does, and if `values` has another size.
  template <class Points>
  void log_density_into(const Points& points, Eigen::Ref<Vector<Scalar>> values,
                        int threads = 1) const {
    write_log_densities(detail::as_source<Scalar>(points), values, threads);
  }

  /// Writes the result of `responsibilities` into your memory.
  /// @tparam Points An Eigen matrix, a `std::vector`, a `PointView` or a `PointSource<Scalar>`.
  /// @param points N points of `dim()` axes. A matrix holds one point a column.
  /// @param[out] values A column-major K × N matrix, block or `Map`. It is not resized.
  /// @param threads The most threads to use, from 1 to `thread_limit`.
  /// @throws std::invalid_argument Where `responsibilities` does, and if `values` has another
  /// shape.
  template <class Points>
  void responsibilities_into(const Points& points,
                             Eigen::Ref<Matrix<Scalar, Eigen::Dynamic>> values,
                             int threads = 1) const {
    write_responsibilities(detail::as_source<Scalar>(points), values, threads);
  }

  /// Labels one point with its likeliest component, without allocating.
  /// @tparam Derived The point's Eigen type.
  /// @param point A row or a column of `dim()` values.
  /// @return The component's index, or -1 if the point is not finite.
  /// @throws std::invalid_argument If the mixture is empty, or the point has another shape.
  template <class Derived>
  int predict_one(const Eigen::DenseBase<Derived>& point) const {
    return label_at(Point(point, packed().dim));
  }

  /// Evaluates the natural logarithm of the density at one point, without allocating.
  /// @tparam Derived The point's Eigen type.
  /// @param point A row or a column of `dim()` values.
  /// @return The value in nats, or NaN if the point is not finite.
  /// @throws std::invalid_argument If the mixture is empty, or the point has another shape.
  template <class Derived>
  Scalar log_density_one(const Eigen::DenseBase<Derived>& point) const {
    return log_density_at(Point(point, packed().dim));
  }

  /// Computes the posterior probability of each component at one point.
  /// @tparam Derived The point's Eigen type.
  /// @param point A row or a column of `dim()` values.
  /// @return K values that sum to 1, or zeros if the point is not finite.
  /// @throws std::invalid_argument If the mixture is empty, or the point has another shape.
  template <class Derived>
  Vector<Scalar> responsibilities_one(const Eigen::DenseBase<Derived>& point) const {
    Vector<Scalar> values(size());
    responsibilities_one_into(point, values);
    return values;
  }

  /// Writes the result of `responsibilities_one` into your memory, without allocating.
  /// @tparam Derived The point's Eigen type.
  /// @param point A row or a column of `dim()` values.
  /// @param[out] values An Eigen vector, segment or `Map` of K entries. It is not resized.
  /// @throws std::invalid_argument If the mixture is empty, or an argument has another shape.
  template <class Derived>
  void responsibilities_one_into(const Eigen::DenseBase<Derived>& point,
                                 Eigen::Ref<Vector<Scalar>> values) const {
    write_responsibilities_at(Point(point, packed().dim), values);
  }

 private:
  friend struct detail::MixtureAccess;
  template <class, int>
  friend class Mixture;
  using Point = detail::StackPoint<Scalar, Dim>;

  /// Throws if the mixture is empty.
  const detail::PackedMixture<Scalar>& packed() const {
    if (empty()) {
      detail::throw_invalid_argument("the mixture is empty: fit it, or build it from components");
    }
    return packed_;
  }

  /// Preallocates for `assign`.
  void reserve(int components);
  /// Replaces the components by a learner's result, and reuses their memory.
  void assign(const detail::Gaussians<Dim>& gaussians, detail::Packer<Scalar, Dim>& packer);

  // The queries' work, which does not depend on how the caller holds the points.
  void check_query(const PointSource<Scalar>& points, Index outputs, int threads) const;
  void write_labels(const PointSource<Scalar>& points, Eigen::Ref<Vector<int>> labels,
                    int threads) const;
  void write_log_densities(const PointSource<Scalar>& points, Eigen::Ref<Vector<Scalar>> values,
                           int threads) const;
  void write_responsibilities(const PointSource<Scalar>& points,
                              Eigen::Ref<Matrix<Scalar, Eigen::Dynamic>> values, int threads) const;
  int label_at(const Point& point) const;
  Scalar log_density_at(const Point& point) const;
  void write_responsibilities_at(const Point& point, Eigen::Ref<Vector<Scalar>> values) const;

  Components components_;
  detail::PackedMixture<Scalar> packed_;
  double parameter_count_ = 0;
};

}  // namespace fastgmm

#include "fastgmm/detail/model/mixture_members.hpp"
