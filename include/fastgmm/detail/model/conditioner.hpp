// Conditions the components of a mixture on the values of some axes.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "fastgmm/detail/model/axis_selection.hpp"
#include "fastgmm/detail/model/matrix_checks.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/model/one_point.hpp"

namespace fastgmm::detail {

/// Given the input x, a component's output has the mean μo + G z and the covariance Σoo - G Gᵀ,
/// where z = W (x - μi) is the whitened input and G = Σoi Wᵀ is the gain. Only the constructor
/// allocates. Covariances are widened where they would not stay positive definite in `Scalar`.
template <class Scalar, int In, int Out>
class Conditioner {
 public:
  template <int Dim>
  Conditioner(const Mixture<Scalar, Dim>& mixture, const std::vector<int>& inputs,
              const std::vector<int>& outputs) {
    std::vector<int> both = inputs;
    for (const int axis : outputs) both.push_back(axis);
    require_axes(both, packed(mixture).dim);
    require_between("the number of inputs", inputs.size(), std::max(In, 1),
                    fixed_or<In>(dimension_limit));
    require_between("the number of outputs", outputs.size(), std::max(Out, 1),
                    fixed_or<Out>(dimension_limit));
    for (const auto& component : mixture) add(component.template cast<double>(), inputs, outputs);
    input_ = experts_[0].input_mean;
    merged_ = outputs_[0];
  }

  /// Updates the weights and the means of `outputs()`. Their covariances do not depend on the
  /// input.
  template <class Derived>
  void condition(const Eigen::DenseBase<Derived>& input) {
    if (!read_point(input, static_cast<int>(input_.size()), input_.data())) {
      require_finite("a value of the input", input_);
    }
    update_means_and_log_weights();
    normalize_weights();
  }

  const Gaussians<Out>& outputs() const { return outputs_; }

  /// Returns the Gaussian that has the moments of all of `outputs()`.
  const Gaussian<Out>& merge_outputs() {
    merged_ = outputs_[heaviest_];
    bool has_others = false;
    for (int k = 0; k < outputs_.size(); ++k) {
      if (k != heaviest_ && outputs_[k].weight > 0) {
        merge(merged_, outputs_[k], merged_);
        has_others = true;
      }
    }
    // Thin modes that lie far apart merge into a nearly singular covariance.
    if (has_others) regularize(merged_);
    return merged_;
  }

 private:
  /// One component's linear model of the output, as in a mixture of experts.
  struct Expert {
    /// ln(weight × the input's density at its mean).
    double log_peak = 0;
    Vector<double, In> input_mean;
    Vector<double, Out> output_mean;
    detail::Whitening<In> whitening;
    Matrix<double, Out, In> gain;
  };

  void regularize(Gaussian<Out>& output) {
    output_whitening_.template compute_regularized<Scalar>(output.covariance);
  }

  template <int Dim>
  void add(const Gaussian<Dim>& joint, const std::vector<int>& inputs,
           const std::vector<int>& outputs) {
    Gaussian<In> input = select_axes<In>(joint, inputs);
    Gaussian<Out> output = select_axes<Out>(joint, outputs);
    Expert& expert = experts_.emplace_back();
    expert.whitening.template compute_regularized<double>(input.covariance);
    expert.log_peak = joint.weight > 0 ? std::log(joint.weight) + expert.whitening.log_peak()
                                       : 2 * log_of_zero<double>;
    expert.input_mean = input.mean;
    expert.output_mean = output.mean;
    expert.gain.setZero(output.dim(), input.dim());
    for (int o = 0; o < output.dim(); ++o) {
      const auto cross_covariance = joint.covariance.col(*(outputs.begin() + o));
      for (int i = 0; i < input.dim(); ++i) {
        for (int j = 0; j <= i; ++j) {
          expert.gain(o, i) += expert.whitening(i, j) * cross_covariance(*(inputs.begin() + j));
        }
      }
    }
    output.covariance -= expert.gain.lazyProduct(expert.gain.transpose());
    regularize(output);
    outputs_.push_back(output);
  }

  void update_means_and_log_weights() {
    heaviest_ = 0;
    for (int k = 0; k < experts_.size(); ++k) {
      const Expert& expert = experts_[k];
      Gaussian<Out>& output = outputs_[k];
      output.mean = expert.output_mean;
      double distance = 0;
      for (int i = 0; i < input_.size(); ++i) {
        double z = 0;
        for (int j = 0; j <= i; ++j) {
          z += expert.whitening(i, j) * (input_(j) - expert.input_mean(j));
        }
        output.mean += z * expert.gain.col(i);
        distance += z * z;
      }
      output.weight = expert.log_peak - distance / 2;
      if (output.weight > outputs_[heaviest_].weight) heaviest_ = k;
      if (!is_finite(distance) || distance > -log_of_zero<double>) {
        throw_invalid_argument(
            "the input is too far from the mixture: its squared distance overflows");
      }
    }
  }

  /// Turns the log weights into weights that sum to 1.
  void normalize_weights() {
    // A weight that is this many nats below the largest is lost in rounding.
    constexpr double negligible = exact_cutoff<double> * ln_2;
    const double largest = outputs_[heaviest_].weight;
    double total = 0;
    for (auto& output : outputs_) {
      const double gap = largest - output.weight;
      total += output.weight = gap < negligible ? std::exp(-gap) : 0;
    }
    for (auto& output : outputs_) output.weight /= total;
  }

  Buffer<Expert> experts_;
  Gaussians<Out> outputs_;
  Vector<double, In> input_;
  Whitening<Out> output_whitening_;
  Gaussian<Out> merged_;
  int heaviest_ = 0;
};

}  // namespace fastgmm::detail
