// Shorthands for fitting. They use a dynamic dimension, since every further instantiation of the
// learner takes seconds to compile.
#pragma once

#include "fastgmm/learn/fast_gmm.hpp"
#include "tests/support/textbook.hpp"

namespace support {

template <class Scalar>
using AnyGmm = fastgmm::FastGMM<Scalar, Eigen::Dynamic>;
template <class Scalar>
using AnyMixture = fastgmm::Mixture<Scalar, Eigen::Dynamic>;

template <class Scalar>
AnyMixture<Scalar> fit(const Eigen::MatrixXd& points, const fastgmm::Options& options = {}) {
  AnyGmm<Scalar> gmm(options);
  gmm.fit(points);
  return gmm.mixture();
}

/// Draws 3,000 points in three dimensions from four well-separated Gaussians.
inline Drawn four_groups(std::uint64_t seed = 1) {
  Random random(seed);
  return draw(random, random_blobs(random, 4, 3, 8), 3000);
}

}  // namespace support
