// Establishes a Mixture's invariants, and packs its components for the kernel.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "fastgmm/detail/model/matrix_checks.hpp"
#include "fastgmm/detail/model/packing.hpp"
#include "fastgmm/model/limits.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
void normalize_weights(std::vector<Component<Scalar, Dim>>& components) {
  double total = 0;
  for (const auto& component : components) {
    require_at_least("a component's weight", component.weight, 0);
    total += component.weight;
  }
  if (total == 0 || !is_finite(total)) {
    throw_invalid_argument("the sum of the components' weights", total, "positive and finite");
  }
  // Weights that already sum to 1 keep their bits, so that a copy equals its original.
  const auto size = static_cast<double>(components.size());
  if (std::abs(total - 1) <= 2 * size * std::numeric_limits<Scalar>::epsilon()) return;
  for (auto& component : components) {
    component.weight = static_cast<Scalar>(component.weight / total);
  }
}

template <class Scalar, int Dim>
void require_shape(const Component<Scalar, Dim>& component, int dim) {
  require_equal("a component's dimension", component.mean.size(), dim);
  require_equal("a covariance's number of rows", component.covariance.rows(), dim);
  require_equal("a covariance's number of columns", component.covariance.cols(), dim);
}

/// Throws unless component k is a Gaussian. Leaves its factorization in `whitening`.
template <int Dim>
void validate_component(int k, const Gaussian<Dim>& gaussian, Whitening<Dim>& whitening) {
  const auto require = [k](bool holds, const char* fault) {
    if (!holds) throw_invalid_argument("component " + text(k) + " has " + fault);
  };
  const auto& [weight, mean, covariance] = gaussian;
  require(find_not_finite(mean) == nullptr, "a mean that is not finite");
  require(find_not_finite(covariance) == nullptr, "a covariance that is not finite");
  require(is_column(covariance) || is_symmetric<Dim>(covariance),
          "a covariance that is not symmetric");
  require(whitening.compute(covariance), "a covariance that is not positive definite");
}

/// Scales the weights to sum to 1, validates every component, and writes them all to `packed`. If
/// the covariances are `known_diagonal`, only their diagonals are read.
template <class Scalar, int Dim>
void validate_and_pack(std::vector<Component<Scalar, Dim>>& components, Packer<Scalar, Dim>& packer,
                       PackedMixture<Scalar>& packed, bool known_diagonal = false) {
  require_between("the number of components", components.size(), 1, component_limit);
  const int dim = components.front().dim();
  require_between("a component's dimension", dim, 1, dimension_limit);
  normalize_weights(components);
  bool diagonal = true;
  for (const auto& component : components) {
    require_shape(component, dim);
    diagonal = diagonal && (known_diagonal || is_diagonal(component.covariance));
  }
  packer.begin(packed, static_cast<int>(components.size()), dim, diagonal);
  Whitening<Dim> whitening;
  Gaussian<Dim> gaussian;
  int k = 0;
  for (const auto& [weight, mean, covariance] : components) {
    gaussian.mean = mean.template cast<double>();
    if (known_diagonal) {
      copy_variances(covariance, true, gaussian.covariance);
    } else {
      gaussian.covariance = covariance.template cast<double>();
    }
    validate_component(k, gaussian, whitening);
    packer.set(k++, weight, whitening.log_peak(), gaussian.mean, whitening);
  }
  packer.end();
}

}  // namespace fastgmm::detail
