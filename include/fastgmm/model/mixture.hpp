#pragma once

#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

#include "fastgmm/detail/model/one_point.hpp"
#include "fastgmm/detail/model/packing.hpp"
#include "fastgmm/detail/model/queries.hpp"

namespace fastgmm {
namespace detail {
struct MixtureAccess;
}  // namespace detail

/// A Gaussian mixture as a value. Its weights sum to 1 and its covariances are positive definite.
/// Points are the columns of a matrix, a std::vector of Eigen vectors, or a PointView.
template <class Scalar, int Dim>
class Mixture {
  static_assert(std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>,
                "fastgmm: Scalar must be float or double");
  static_assert(Dim > 0 || Dim == Eigen::Dynamic, "fastgmm: Dim must be positive or Dynamic");

 public:
  using Components = std::vector<Component<Scalar, Dim>>;

  /// Empty: it has no components and answers no query.
  Mixture() = default;

  /// Scales the weights to sum to 1.
  explicit Mixture(Components components) : components_(std::move(components)) {
    detail::Packer<Scalar, Dim> packer;
    build(packer);
  }
  Mixture(std::initializer_list<Component<Scalar, Dim>> components)
      : Mixture(Components(components)) {}

  int size() const { return static_cast<int>(components_.size()); }
  bool empty() const { return components_.empty(); }
  int dim() const { return empty() ? std::max(Dim, 0) : components_.front().dim(); }
  const Component<Scalar, Dim>& operator[](Index k) const { return components_.data()[k]; }
  const Components& components() const { return components_; }
  auto begin() const { return components_.begin(); }
  auto end() const { return components_.end(); }

  /// Widens a covariance that is too thin for a narrower type.
  template <class Other>
  Mixture<Other, Dim> cast() const {
    if (empty()) return {};
    typename Mixture<Other, Dim>::Components converted;
    detail::Whitening<Dim> whitening;
    for (const auto& component : components_) {
      auto gaussian = component.template cast<double>();
      if (sizeof(Other) < sizeof(Scalar)) {
        whitening.template compute_regularized<Other>(gaussian.covariance);
      }
      converted.push_back(gaussian.template cast<Other>());
    }
    return Mixture<Other, Dim>(std::move(converted));
  }

  /// Each point's likeliest component, or -1 where the point is not finite.
  template <class Points>
  Vector<int> predict(const Points& points, int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    Vector<int> labels(source.size());
    predict_into(source, labels, threads);
    return labels;
  }

  /// In nats; NaN where the point is not finite.
  template <class Points>
  Vector<Scalar> log_density(const Points& points, int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    Vector<Scalar> values(source.size());
    log_density_into(source, values, threads);
    return values;
  }

  /// K × N. A column sums to 1, or is zero where the point is not finite.
  template <class Points>
  Matrix<Scalar, Eigen::Dynamic> responsibilities(const Points& points, int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    Matrix<Scalar, Eigen::Dynamic> values(size(), source.size());
    responsibilities_into(source, values, threads);
    return values;
  }

  template <class Points>
  void predict_into(const Points& points, Eigen::Ref<Vector<int>> labels, int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    auto executor = begin_query(source, labels.size(), threads);
    detail::predict<Dim>(executor, packed_, source, labels.data());
  }

  template <class Points>
  void log_density_into(const Points& points, Eigen::Ref<Vector<Scalar>> values,
                        int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    auto executor = begin_query(source, values.size(), threads);
    detail::log_density<Dim>(executor, packed_, source, values.data());
  }

  template <class Points>
  void responsibilities_into(const Points& points,
                             Eigen::Ref<Matrix<Scalar, Eigen::Dynamic>> values,
                             int threads = 1) const {
    const auto& source = detail::as_source<Scalar>(points);
    auto executor = begin_query(source, values.cols(), threads);
    detail::require_equal("the output's number of rows", values.rows(), size());
    detail::responsibilities<Dim>(executor, packed_, source, values.data(), values.outerStride());
  }

  template <class Derived>
  int predict_one(const Eigen::DenseBase<Derived>& point) const {
    int label = 0;
    Scalar best = detail::log_of_zero<Scalar>;
    const bool finite = detail::for_each_component<Dim>(packed(), point, [&](int k, Scalar value) {
      label = value > best ? k : label;
      best = std::max(best, value);
    });
    return finite ? label : -1;
  }

  template <class Derived>
  Scalar log_density_one(const Eigen::DenseBase<Derived>& point) const {
    detail::Log2Sum<Scalar> sum;
    const bool finite = detail::for_each_component<Dim>(packed(), point,
                                                        [&](int, Scalar value) { sum.add(value); });
    return finite ? detail::natural_log(packed_, sum.value())
                  : std::numeric_limits<Scalar>::quiet_NaN();
  }

  template <class Derived>
  Vector<Scalar> responsibilities_one(const Eigen::DenseBase<Derived>& point) const {
    Vector<Scalar> values(size());
    responsibilities_one_into(point, values);
    return values;
  }

  template <class Derived>
  void responsibilities_one_into(const Eigen::DenseBase<Derived>& point,
                                 Eigen::Ref<Vector<Scalar>> values) const {
    detail::require_equal("the output's size", values.size(), size());
    if (detail::for_each_component<Dim>(packed(), point, [&](int k, Scalar v) { values(k) = v; })) {
      const Scalar best = values.maxCoeff();
      for (Scalar& value : values) value = std::exp2(value - best);
      values /= values.sum();
    } else {
      values.setZero();
    }
  }

 private:
  friend struct detail::MixtureAccess;

  /// The kernel's form.
  const detail::PackedMixture<Scalar>& packed() const {
    if (empty())
      detail::throw_invalid_argument("the mixture is empty: fit it, or build it from components");
    return packed_;
  }

  /// Makes room for `assign`.
  void reserve(int components) {
    components_.reserve(static_cast<std::size_t>(components));
    packed_.reserve(components, dim());
  }

  /// Takes a learner's result into memory that it already has.
  void assign(const detail::Gaussians<Dim>& gaussians, detail::Packer<Scalar, Dim>& packer) {
    components_.resize(static_cast<std::size_t>(gaussians.size()));
    auto component = components_.begin();
    for (const auto& gaussian : gaussians) *component++ = gaussian.template cast<Scalar>();
    build(packer);
  }

  detail::Executor begin_query(const PointSource<Scalar>& points, Index outputs,
                               int threads) const {
    detail::require_dimension(points, packed().dim);
    detail::require_equal("the number of points in the output", outputs, points.size());
    detail::require_between("threads", threads, 1, thread_limit);
    return detail::Executor(threads);
  }

  void normalize_weights() {
    double total = 0;
    for (const auto& component : components_) {
      detail::require_at_least("a component's weight", component.weight, 0);
      total += component.weight;
    }
    if (total == 0 || !detail::is_finite(total)) {
      detail::throw_invalid_argument("the sum of the components' weights", total,
                                     "positive and finite");
    }
    // Weights that already sum to 1 keep their bits, so that a copy equals its original.
    if (std::abs(total - 1) <= 2.0 * size() * std::numeric_limits<Scalar>::epsilon()) return;
    for (auto& component : components_) {
      component.weight = static_cast<Scalar>(component.weight / total);
    }
  }

  [[noreturn]] static void refuse_component(int k, const char* cause) {
    detail::throw_invalid_argument("component " + detail::text(k) + cause);
  }

  void check_shape(int k) const {
    const auto& [weight, mean, covariance] = (*this)[k];
    detail::require_equal("a component's dimension", mean.size(), dim());
    detail::require_equal("a covariance's number of rows", covariance.rows(), dim());
    detail::require_equal("a covariance's number of columns", covariance.cols(), dim());
    // Products such as R Σ Rᵀ, computed in float, are symmetric only to rounding.
    constexpr double asymmetry = 1e-4;
    for (Index i = 0; i < mean.size(); ++i) {
      if (!detail::is_finite(mean(i))) refuse_component(k, " has a mean that is not finite");
      for (Index j = 0; j <= i; ++j) {
        const double difference = double{covariance(i, j)} - double{covariance(j, i)};
        if (!detail::is_finite(difference)) {
          refuse_component(k, " has a covariance that is not finite");
        }
        const double product = std::abs(double{covariance(i, i)} * double{covariance(j, j)});
        if (difference * difference > asymmetry * asymmetry * product) {
          refuse_component(k, " has a covariance that is not symmetric");
        }
      }
    }
  }

  void build(detail::Packer<Scalar, Dim>& packer) {
    detail::require_between("the number of components", components_.size(), 1, component_limit);
    detail::require_between("a component's dimension", dim(), 1, dimension_limit);
    normalize_weights();
    detail::Whitening<Dim> whitening;
    packer.begin(packed_, size(), dim());
    packed_.diagonal = true;
    for (int k = 0; k < size(); ++k) {
      check_shape(k);
      const auto gaussian = (*this)[k].template cast<double>();
      if (!whitening.compute(gaussian.covariance)) {
        refuse_component(k, " has a covariance that is not positive definite");
      }
      for (Index i = 0; i < dim(); ++i) {
        for (Index j = 0; j < i; ++j) packed_.diagonal &= gaussian.covariance(j, i) == 0;
      }
      packer.set(k, gaussian.weight, whitening.log_peak(), gaussian.mean, whitening);
    }
    packer.end();
  }

  Components components_;
  detail::PackedMixture<Scalar> packed_;
};

namespace detail {

/// The members of a Mixture that only the library calls.
struct MixtureAccess {
  template <class Scalar, int Dim>
  static const PackedMixture<Scalar>& packed(const Mixture<Scalar, Dim>& mixture) {
    return mixture.packed();
  }

  template <class Scalar, int Dim>
  static void reserve(Mixture<Scalar, Dim>& mixture, int components) {
    mixture.reserve(components);
  }

  template <class Scalar, int Dim>
  static void assign(Mixture<Scalar, Dim>& mixture, const Gaussians<Dim>& gaussians,
                     Packer<Scalar, Dim>& packer) {
    mixture.assign(gaussians, packer);
  }
};

/// The mixture as the kernel reads it. Throws if the mixture is empty.
template <class Scalar, int Dim>
const PackedMixture<Scalar>& packed(const Mixture<Scalar, Dim>& mixture) {
  return MixtureAccess::packed(mixture);
}

template <class Scalar, int Dim>
void copy_gaussians(const Mixture<Scalar, Dim>& mixture, Gaussians<Dim>& gaussians) {
  gaussians.clear();
  for (const auto& component : mixture) gaussians.push_back(component.template cast<double>());
}

}  // namespace detail
}  // namespace fastgmm
