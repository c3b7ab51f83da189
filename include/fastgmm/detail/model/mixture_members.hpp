// The definitions of Mixture's larger members, and the library's access to its private ones. They
// are outside the class so that they are not inline, and `extern template` can leave them out.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include "fastgmm/detail/model/log_sum.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"
#include "fastgmm/detail/model/queries.hpp"
#include "fastgmm/detail/model/validation.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

template <class Scalar, int Dim>
Mixture<Scalar, Dim>::Mixture(Components components) : components_(std::move(components)) {
  detail::Packer<Scalar, Dim> packer;
  detail::validate_and_pack(components_, packer, packed_);
  parameter_count_ = detail::parameter_count(components_);
}

template <class Scalar, int Dim>
template <class Other>
Mixture<Other, Dim> Mixture<Scalar, Dim>::cast() const {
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
  Mixture<Other, Dim> result(std::move(converted));
  result.parameter_count_ = parameter_count_;
  return result;
}

template <class Scalar, int Dim>
void Mixture<Scalar, Dim>::reserve(int components) {
  components_.reserve(static_cast<std::size_t>(components));
  packed_.reserve(components, dim());
}

template <class Scalar, int Dim>
void Mixture<Scalar, Dim>::assign(const detail::Gaussians<Dim>& gaussians,
                                  detail::Packer<Scalar, Dim>& packer) {
  components_.resize(static_cast<std::size_t>(gaussians.size()));
  auto component = components_.begin();
  const bool has_columns = detail::is_column(gaussians[0].covariance);
  for (const auto& gaussian : gaussians) {
    if (has_columns) {
      component->weight = static_cast<Scalar>(gaussian.weight);
      component->mean = gaussian.mean.template cast<Scalar>();
      detail::copy_variances(gaussian.covariance, false, component++->covariance);
    } else {
      *component++ = gaussian.template cast<Scalar>();
    }
  }
  detail::validate_and_pack(components_, packer, packed_, has_columns);
  parameter_count_ = detail::parameter_count(gaussians);
}

template <class Scalar, int Dim>
void Mixture<Scalar, Dim>::check_query(const PointSource<Scalar>& points, Index outputs,
                                       int threads) const {
  detail::require_dimension(points, packed().dim);
  detail::require_equal("the number of points in the output", outputs, points.size());
  detail::require_between("threads", threads, 1, thread_limit);
}

template <class Scalar, int Dim>
void Mixture<Scalar, Dim>::write_labels(const PointSource<Scalar>& points,
                                        Eigen::Ref<Vector<int>> labels, int threads) const {
  check_query(points, labels.size(), threads);
  detail::Executor executor(threads);
  detail::predict<Dim>(executor, packed_, points, labels.data());
}

template <class Scalar, int Dim>
void Mixture<Scalar, Dim>::write_log_densities(const PointSource<Scalar>& points,
                                               Eigen::Ref<Vector<Scalar>> values,
                                               int threads) const {
  check_query(points, values.size(), threads);
  detail::Executor executor(threads);
  detail::log_density<Dim>(executor, packed_, points, values.data());
}

template <class Scalar, int Dim>
void Mixture<Scalar, Dim>::write_responsibilities(const PointSource<Scalar>& points,
                                                  Eigen::Ref<Matrix<Scalar, Eigen::Dynamic>> values,
                                                  int threads) const {
  check_query(points, values.cols(), threads);
  detail::require_equal("the output's number of rows", values.rows(), size());
  detail::Executor executor(threads);
  detail::responsibilities<Dim>(executor, packed_, points, values.data(), values.outerStride());
}

template <class Scalar, int Dim>
int Mixture<Scalar, Dim>::label_at(const Point& point) const {
  if (!point.finite) return -1;
  int label = 0;
  Scalar best = detail::log_of_zero<Scalar>;
  detail::for_each_component<Dim>(packed_, point.values, [&](int k, Scalar log_joint) {
    label = log_joint > best ? k : label;
    best = std::max(best, log_joint);
  });
  return label;
}

template <class Scalar, int Dim>
Scalar Mixture<Scalar, Dim>::log_density_at(const Point& point) const {
  if (!point.finite) return std::numeric_limits<Scalar>::quiet_NaN();
  detail::Log2Sum<Scalar> sum;
  detail::for_each_component<Dim>(packed_, point.values,
                                  [&](int, Scalar log_joint) { sum.add(log_joint); });
  return detail::natural_log(packed_, sum.value());
}

template <class Scalar, int Dim>
void Mixture<Scalar, Dim>::write_responsibilities_at(const Point& point,
                                                     Eigen::Ref<Vector<Scalar>> values) const {
  detail::require_equal("the output's size", values.size(), size());
  if (!point.finite) {
    values.setZero();
    return;
  }
  detail::for_each_component<Dim>(packed_, point.values,
                                  [&](int k, Scalar log_joint) { values(k) = log_joint; });
  const Scalar best = values.maxCoeff();
  for (Scalar& value : values) value = std::exp2(value - best);
  values /= values.sum();
}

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
  template <class Scalar, int Dim>
  static void set_parameter_count(Mixture<Scalar, Dim>& mixture, double count) {
    mixture.parameter_count_ = count;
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
