// Gaussian mixture regression: the density of some axes, given the values of others.
#pragma once

#include <cstddef>
#include <vector>

#include "fastgmm/detail/model/conditioner.hpp"
#include "fastgmm/model/marginal.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

/// A mixture prepared for predicting some axes from others, as `regression` returns it. Queries
/// allocate nothing: a result lives in the object until the next query, so each thread needs its
/// own copy. The object does not refer to the mixture.
/// @tparam Scalar `float` or `double`.
/// @tparam In The number of input axes, or `Eigen::Dynamic`.
/// @tparam Out The number of output axes, or `Eigen::Dynamic`.
template <class Scalar, int In, int Out>
class Regression {
 public:
  /// Precomputes all that does not depend on the input.
  /// @tparam Dim The mixture's number of axes, or `Eigen::Dynamic`.
  /// @param mixture The joint density.
  /// @param inputs The axes whose values are given, counted from 0.
  /// @param outputs The axes to predict. Axes in neither list are integrated out.
  /// @throws std::invalid_argument If the mixture or a list is empty, an axis is out of range or
  /// named twice, or a list's length differs from a fixed `In` or `Out`.
  template <int Dim>
  Regression(const Mixture<Scalar, Dim>& mixture, const std::vector<int>& inputs,
             const std::vector<int>& outputs)
      : conditioner_(mixture, inputs, outputs) {
    for (const auto& output : conditioner_.outputs()) {
      components_.push_back(output.template cast<Scalar>());
    }
    prediction_ = components_.front();
  }

  /// Predicts the output's mean and covariance, given the input.
  /// @tparam Derived The input's Eigen type.
  /// @param input A row or a column with a value for each input axis, in the order of `inputs`.
  /// @return A component of weight 1 that has those moments. It is valid until the next query.
  /// @throws std::invalid_argument If the input has another shape, is not finite, or lies so far
  /// from a component that its squared distance overflows.
  template <class Derived>
  const Component<Scalar, Out>& predict(const Eigen::DenseBase<Derived>& input) {
    conditioner_.condition(input);
    const auto& merged = conditioner_.merge_outputs();
    prediction_.weight = 1;
    prediction_.mean = merged.mean.template cast<Scalar>();
    prediction_.covariance = merged.covariance.template cast<Scalar>();
    return prediction_;
  }

  /// Computes the output's whole density, given the input. Use it where there are several modes.
  /// @tparam Derived The input's Eigen type.
  /// @param input A row or a column with a value for each input axis, in the order of `inputs`.
  /// @return One component for each of the mixture's, with weights that sum to 1. The list is valid
  /// until the next query.
  /// @throws std::invalid_argument If the input has another shape, is not finite, or lies so far
  /// from a component that its squared distance overflows.
  template <class Derived>
  const std::vector<Component<Scalar, Out>>& condition(const Eigen::DenseBase<Derived>& input) {
    conditioner_.condition(input);
    auto component = components_.begin();
    for (const auto& output : conditioner_.outputs()) {
      component->weight = static_cast<Scalar>(output.weight);
      component->mean = output.mean.template cast<Scalar>();
      ++component;
    }
    return components_;
  }

 private:
  detail::Conditioner<Scalar, In, Out> conditioner_;
  std::vector<Component<Scalar, Out>> components_;
  Component<Scalar, Out> prediction_;
};

/// Prepares a regression between axes that are listed in braces: `regression(mixture, {0}, {1,
/// 2})`.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam In The length of `inputs`.
/// @tparam Out The length of `outputs`.
/// @param mixture The joint density.
/// @param inputs The axes whose values are given, counted from 0.
/// @param outputs The axes to predict. Axes in neither list are integrated out.
/// @return A `Regression` of fixed dimensions.
/// @throws std::invalid_argument If the mixture or a list is empty, or an axis is out of range or
/// named twice.
template <class Scalar, int Dim, std::size_t In, std::size_t Out>
Regression<Scalar, int{In}, int{Out}> regression(const Mixture<Scalar, Dim>& mixture,
                                                 const int (&inputs)[In],
                                                 const int (&outputs)[Out]) {
  return {mixture, std::vector<int>(inputs, inputs + In), std::vector<int>(outputs, outputs + Out)};
}

/// Prepares a regression between axes that are chosen at run time.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @param mixture The joint density.
/// @param inputs The axes whose values are given, counted from 0.
/// @param outputs The axes to predict. Axes in neither list are integrated out.
/// @return A `Regression` of dynamic dimensions.
/// @throws std::invalid_argument If the mixture or a list is empty, or an axis is out of range or
/// named twice.
template <class Scalar, int Dim>
Regression<Scalar, Eigen::Dynamic, Eigen::Dynamic> regression(const Mixture<Scalar, Dim>& mixture,
                                                              const std::vector<int>& inputs,
                                                              const std::vector<int>& outputs) {
  return {mixture, inputs, outputs};
}

/// Conditions a mixture on the values of axes that are listed in braces. For many queries, prepare
/// a `regression` instead.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam In The length of `inputs`.
/// @tparam Out The length of `outputs`.
/// @tparam Derived The Eigen type of `values`.
/// @param mixture The joint density.
/// @param inputs The axes whose values are given, counted from 0.
/// @param outputs The axes to predict. Axes in neither list are integrated out.
/// @param values A row or a column with a value for each axis in `inputs`.
/// @return The density of the outputs, of the fixed dimension `Out`.
/// @throws std::invalid_argument Where `regression` or `Regression::condition` does.
template <class Scalar, int Dim, std::size_t In, std::size_t Out, class Derived>
Mixture<Scalar, int{Out}> conditional(const Mixture<Scalar, Dim>& mixture, const int (&inputs)[In],
                                      const int (&outputs)[Out],
                                      const Eigen::DenseBase<Derived>& values) {
  return Mixture<Scalar, int{Out}>(regression(mixture, inputs, outputs).condition(values));
}

/// Conditions a mixture on the values of axes that are chosen at run time. For many queries,
/// prepare a `regression` instead.
/// @tparam Scalar `float` or `double`.
/// @tparam Dim The number of axes, or `Eigen::Dynamic`.
/// @tparam Derived The Eigen type of `values`.
/// @param mixture The joint density.
/// @param inputs The axes whose values are given, counted from 0.
/// @param outputs The axes to predict. Axes in neither list are integrated out.
/// @param values A row or a column with a value for each axis in `inputs`.
/// @return The density of the outputs, of dynamic dimension.
/// @throws std::invalid_argument Where `regression` or `Regression::condition` does.
template <class Scalar, int Dim, class Derived>
Mixture<Scalar, Eigen::Dynamic> conditional(const Mixture<Scalar, Dim>& mixture,
                                            const std::vector<int>& inputs,
                                            const std::vector<int>& outputs,
                                            const Eigen::DenseBase<Derived>& values) {
  return Mixture<Scalar, Eigen::Dynamic>(regression(mixture, inputs, outputs).condition(values));
}

}  // namespace fastgmm
