// Random mixtures, and grids on which tests integrate their textbook densities numerically.
#pragma once

#include <cstdint>

#include "fastgmm/model/mixture.hpp"
#include "tests/support/textbook.hpp"

namespace support {

using MixtureXd = fastgmm::Mixture<double, Eigen::Dynamic>;

inline MixtureXd any_mixture(int size, int dim, std::uint64_t seed = 1) {
  Random random(seed);
  return to_mixture<MixtureXd>(random_blobs(random, size, dim, 1.5));
}

template <class Mixture>
Eigen::VectorXd density(const Mixture& mixture, const Eigen::MatrixXd& points) {
  return log_densities(to_blobs(mixture), points).array().exp();
}

/// The spacing of the grids below.
inline constexpr double grid_step = 0.1;

/// Returns copies of `point` in which one axis covers all the mass of `any_mixture`.
inline Eigen::MatrixXd line_through(const Eigen::VectorXd& point, int axis) {
  Eigen::MatrixXd line = point.replicate(1, 401);
  line.row(axis).setLinSpaced(-20, 20);
  return line;
}

/// Returns the weighted mean and covariance of the points.
inline Blob moments_of(const Eigen::MatrixXd& points, const Eigen::VectorXd& weights) {
  const Eigen::VectorXd mean = points.lazyProduct(weights) / weights.sum();
  const Eigen::MatrixXd centered = points.colwise() - mean;
  const Eigen::MatrixXd weighted = centered * weights.asDiagonal();
  return {1, mean, weighted.lazyProduct(centered.transpose()) / weights.sum()};
}

inline Eigen::MatrixXd plane_through(const Eigen::VectorXd& point, int first_axis,
                                     int second_axis) {
  const Eigen::MatrixXd line = line_through(point, first_axis);
  Eigen::MatrixXd plane(point.size(), line.cols() * line.cols());
  for (Eigen::Index i = 0; i < line.cols(); ++i) {
    plane.middleCols(i * line.cols(), line.cols()) = line_through(line.col(i), second_axis);
  }
  return plane;
}

}  // namespace support
