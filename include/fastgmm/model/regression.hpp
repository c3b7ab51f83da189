// Gaussian mixture regression: the density of some axes, given the values of others.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "fastgmm/detail/model/algebra_support.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/model/marginal.hpp"

namespace fastgmm {

/// Given the input x, a component's output has the mean μo + G z and the covariance Σoo - G Gᵀ,
/// where z = W (x - μi) is the whitened input and G = Σoi Wᵀ. Queries allocate nothing: a result
/// lives in the object until the next query, so each thread needs its own copy.
template <class Scalar, int In, int Out>
class Regression {
 public:
  /// Axes that are in neither list are integrated out.
  template <int Dim>
  Regression(const Mixture<Scalar, Dim>& mixture, const std::vector<int>& inputs,
             const std::vector<int>& outputs) {
    std::vector<int> both = inputs;
    for (const int axis : outputs) both.push_back(axis);
    detail::require_axes(both, detail::packed(mixture).dim);
    detail::require_between("the number of inputs", inputs.size(), std::max(In, 1),
                            detail::fixed_or<In>(dimension_limit));
    detail::require_between("the number of outputs", outputs.size(), std::max(Out, 1),
                            detail::fixed_or<Out>(dimension_limit));
    for (const auto& component : mixture) add(component.template cast<double>(), inputs, outputs);
    input_ = experts_[0].input_mean;
    overall_ = gaussians_[0];
    prediction_ = components_[0];
  }

  /// The mean and covariance of the output.
  template <class Derived>
  const Component<Scalar, Out>& predict(const Eigen::DenseBase<Derived>& input) {
    update(input);
    overall_ = gaussians_[heaviest_];
    bool has_others = false;
    for (int k = 0; k < gaussians_.size(); ++k) {
      if (k != heaviest_ && gaussians_[k].weight > 0) {
        detail::merge(overall_, gaussians_[k], overall_);
        has_others = true;
      }
    }
    // Thin modes that lie far apart make a needle.
    if (has_others) widen(overall_);
    prediction_.weight = 1;
    prediction_.mean = overall_.mean.template cast<Scalar>();
    prediction_.covariance = overall_.covariance.template cast<Scalar>();
    return prediction_;
  }

  /// The whole density of the output, with one component for each of the mixture's.
  template <class Derived>
  const std::vector<Component<Scalar, Out>>& condition(const Eigen::DenseBase<Derived>& input) {
    update(input);
    for (int k = 0; k < gaussians_.size(); ++k) {
      components_.data()[k].weight = static_cast<Scalar>(gaussians_[k].weight);
      components_.data()[k].mean = gaussians_[k].mean.template cast<Scalar>();
    }
    return components_;
  }

 private:
  struct Expert {
    /// ln(weight × the input's density at its mean).
    double log_peak = 0;
    Vector<double, In> input_mean;
    Vector<double, Out> output_mean;
    detail::Whitening<In> whitening;
    Matrix<double, Out, In> gain;
  };

  static constexpr double log_of_zero = detail::log_of_zero<double>;

  void widen(detail::Gaussian<Out>& output) {
    output_whitening_.template compute_regularized<Scalar>(output.covariance);
  }

  template <int Dim>
  void add(const detail::Gaussian<Dim>& joint, const std::vector<int>& inputs,
           const std::vector<int>& outputs) {
    detail::Gaussian<In> input = detail::select_axes<In>(joint, inputs);
    detail::Gaussian<Out> output = detail::select_axes<Out>(joint, outputs);
    Expert& expert = experts_.emplace_back();
    expert.whitening.template compute_regularized<double>(input.covariance);
    expert.log_peak =
        joint.weight > 0 ? std::log(joint.weight) + expert.whitening.log_peak() : 2 * log_of_zero;
    expert.input_mean = input.mean;
    expert.output_mean = output.mean;
    expert.gain.setZero(output.dim(), input.dim());
    for (int o = 0; o < output.dim(); ++o) {
      const auto shared = joint.covariance.col(*(outputs.begin() + o));
      for (int i = 0; i < input.dim(); ++i) {
        for (int j = 0; j <= i; ++j) {
          expert.gain(o, i) += expert.whitening(i, j) * shared(*(inputs.begin() + j));
        }
      }
    }
    output.covariance -= expert.gain.lazyProduct(expert.gain.transpose());
    widen(output);
    gaussians_.push_back(output);
    components_.push_back(output.template cast<Scalar>());
  }

  template <class Derived>
  void update(const Eigen::DenseBase<Derived>& input) {
    const auto dim = static_cast<int>(input_.size());
    if (!detail::read_point(input, dim, input_.data())) {
      detail::require_finite("a value of the input", input_);
    }
    heaviest_ = 0;
    for (int k = 0; k < experts_.size(); ++k) {
      const Expert& expert = experts_[k];
      detail::Gaussian<Out>& output = gaussians_[k];
      output.mean = expert.output_mean;
      double distance = 0;
      for (int i = 0; i < dim; ++i) {
        double z = 0;
        for (int j = 0; j <= i; ++j) {
          z += expert.whitening(i, j) * (input_(j) - expert.input_mean(j));
        }
        output.mean += z * expert.gain.col(i);
        distance += z * z;
      }
      output.weight = expert.log_peak - distance / 2;
      if (output.weight > gaussians_[heaviest_].weight) heaviest_ = k;
      if (!detail::is_finite(distance) || distance > -log_of_zero) {
        detail::throw_invalid_argument(
            "the input is too far from the mixture: its squared distance overflows");
      }
    }
    // In nats: a weight this far below the largest is lost in rounding.
    constexpr double negligible = detail::exact_cutoff<double> * detail::ln_2;
    const double largest = gaussians_[heaviest_].weight;
    double total = 0;
    for (auto& output : gaussians_) {
      const double gap = largest - output.weight;
      total += output.weight = gap < negligible ? std::exp(-gap) : 0;
    }
    for (auto& output : gaussians_) output.weight /= total;
  }

  detail::Buffer<Expert> experts_;
  detail::Gaussians<Out> gaussians_;
  std::vector<Component<Scalar, Out>> components_;
  Vector<double, In> input_;
  detail::Whitening<Out> output_whitening_;
  detail::Gaussian<Out> overall_;
  Component<Scalar, Out> prediction_;
  int heaviest_ = 0;
};

/// Lists in braces give fixed dimensions.
template <class Scalar, int Dim, std::size_t In, std::size_t Out>
Regression<Scalar, int{In}, int{Out}> regression(const Mixture<Scalar, Dim>& mixture,
                                                 const int (&inputs)[In],
                                                 const int (&outputs)[Out]) {
  return {mixture, std::vector<int>(inputs, inputs + In), std::vector<int>(outputs, outputs + Out)};
}

template <class Scalar, int Dim>
Regression<Scalar, Eigen::Dynamic, Eigen::Dynamic> regression(const Mixture<Scalar, Dim>& mixture,
                                                              const std::vector<int>& inputs,
                                                              const std::vector<int>& outputs) {
  return {mixture, inputs, outputs};
}

/// The density of the `outputs` where the `inputs` have the given values.
template <class Scalar, int Dim, std::size_t In, std::size_t Out, class Derived>
Mixture<Scalar, int{Out}> conditional(const Mixture<Scalar, Dim>& mixture, const int (&inputs)[In],
                                      const int (&outputs)[Out],
                                      const Eigen::DenseBase<Derived>& values) {
  return Mixture<Scalar, int{Out}>(regression(mixture, inputs, outputs).condition(values));
}

template <class Scalar, int Dim, class Derived>
Mixture<Scalar, Eigen::Dynamic> conditional(const Mixture<Scalar, Dim>& mixture,
                                            const std::vector<int>& inputs,
                                            const std::vector<int>& outputs,
                                            const Eigen::DenseBase<Derived>& values) {
  return Mixture<Scalar, Eigen::Dynamic>(regression(mixture, inputs, outputs).condition(values));
}

}  // namespace fastgmm
