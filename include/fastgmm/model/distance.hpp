#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/model/mixture.hpp"

namespace fastgmm {
namespace detail {

/// A mixture as one side of ⟨p, q⟩ = ∫ p q = Σi Σj ai bj N(μi; νj, Si + Tj).
template <int Dim>
class InnerProducts {
 public:
  template <class Scalar>
  explicit InnerProducts(const Mixture<Scalar, Dim>& mixture) {
    Whitening<Dim> whitening;
    terms_.reserve(mixture.size());
    for (const auto& component : mixture) {
      if (component.weight == 0) continue;
      const auto gaussian = component.template cast<double>();
      whitening.factor(gaussian.covariance);
      terms_.push_back({gaussian, std::log(gaussian.weight), whitening.log_peak()});
    }
  }

  double log2_with(const InnerProducts& other) const {
    const bool symmetric = &other == this;
    Log2Sum<double> sum;
    Whitening<Dim> whitening;
    Matrix<double, Dim> spread;
    for (int i = 0; i < terms_.size(); ++i) {
      for (int j = symmetric ? i : 0; j < other.terms_.size(); ++j) {
        const Term& a = terms_[i];
        const Term& b = other.terms_[j];
        const double log_weight = a.log_weight + b.log_weight + (symmetric && j > i ? ln_2 : 0);
        // A sum of covariances has a lower peak than either.
        const double room = log_weight + std::min(a.log_peak, b.log_peak) - sum.negligible() * ln_2;
        if (is_apart(a.gaussian, b.gaussian, 2 * room)) continue;
        spread = a.gaussian.covariance + b.gaussian.covariance;
        if (!whitening.factor(spread)) whitening.template compute_regularized<double>(spread);
        const double exponent = whitening.squared_distance(a.gaussian.mean, b.gaussian.mean) / 2;
        sum.add((log_weight + whitening.log_peak() - exponent) * log2_e);
      }
    }
    return sum.value();
  }

 private:
  struct Term {
    Gaussian<Dim> gaussian;
    double log_weight;
    double log_peak;
  };

  Buffer<Term> terms_;
};

}  // namespace detail

/// ∫ (p/‖p‖ - q/‖q‖)², from 0 for equal mixtures to 2 for ones that do not overlap. It does not
/// depend on units, and its square root is a metric.
template <class Scalar, int Dim>
Scalar normalized_l2_distance(const Mixture<Scalar, Dim>& p, const Mixture<Scalar, Dim>& q) {
  detail::require_equal("the second mixture's dimension", detail::packed(q).dim,
                        detail::packed(p).dim);
  const detail::InnerProducts<Dim> a(p);
  const detail::InnerProducts<Dim> b(q);
  const double norms = (a.log2_with(a) + b.log2_with(b)) / 2;
  const double log_cosine = (a.log2_with(b) - norms) * detail::ln_2;
  return static_cast<Scalar>(std::max(0.0, -2 * std::expm1(log_cosine)));
}

}  // namespace fastgmm
