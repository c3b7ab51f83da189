// The inner product of two mixtures' densities, in closed form.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/model/log_sum.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm::detail {

/// Prepares a mixture as one side of ⟨p, q⟩ = ∫ p q = Σi Σj ai bj N(μi; νj, Si + Tj).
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

  /// Returns log2 ⟨this, other⟩. Pairs too far apart to change the sum are skipped.
  double log2_with(const InnerProducts& other) const {
    const bool symmetric = &other == this;
    Log2Sum<double> sum;
    Whitening<Dim> whitening;
    Matrix<double, Dim> covariance;
    for (int i = 0; i < terms_.size(); ++i) {
      for (int j = symmetric ? i : 0; j < other.terms_.size(); ++j) {
        const Term& a = terms_[i];
        const Term& b = other.terms_[j];
        const double log_weight = a.log_weight + b.log_weight + (symmetric && j > i ? ln_2 : 0);
        // The sum of two covariances gives a lower peak than either, which bounds the term.
        const double headroom =
            log_weight + std::min(a.log_peak, b.log_peak) - sum.negligible() * ln_2;
        if (is_apart(a.gaussian, b.gaussian, 2 * headroom)) continue;
        covariance = a.gaussian.covariance + b.gaussian.covariance;
        if (!whitening.factor(covariance)) {
          whitening.template compute_regularized<double>(covariance);
        }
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

}  // namespace fastgmm::detail
