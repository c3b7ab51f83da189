// Tells whether a learner has found the groups of a families::Case.
#pragma once

#include "tests/support/families.hpp"
#include "tests/support/fitting.hpp"

namespace families {

template <class Scalar>
support::AnyMixture<Scalar> fit(const Case& input) {
  support::AnyGmm<Scalar> gmm(input.options);
  input.weights.size() > 0 ? gmm.fit(input.points, input.weights) : gmm.fit(input.points);
  return gmm.mixture();
}

template <class Scalar>
bool is_right(const support::AnyMixture<Scalar>& mixture, const Case& input) {
  if (mixture.size() < input.size || mixture.size() > input.size + input.spare) return false;
  const Index labeled = input.labels.size();
  return labeled == 0 ||
         support::agreement(mixture.predict(input.points).head(labeled), input.labels) > 0.97;
}

}  // namespace families
