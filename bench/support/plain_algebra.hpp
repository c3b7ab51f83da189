// The algebra as a user would write it with Eigen alone, as a baseline.
#pragma once

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <cmath>
#include <vector>

#include "fastgmm/model/mixture.hpp"

namespace bench {

using Mixture3f = fastgmm::Mixture<float, 3>;
using Component3d = fastgmm::Component<double, 3>;

/// The result is correct up to a constant factor.
inline double inner_product(const Mixture3f& p, const Mixture3f& q) {
  double sum = 0;
  for (const auto& a : p) {
    for (const auto& b : q) {
      const Eigen::LLT<Eigen::Matrix3d> spread((a.covariance + b.covariance).cast<double>());
      const Eigen::Vector3d z = spread.matrixL().solve((a.mean - b.mean).cast<double>());
      sum += a.weight * b.weight * std::exp(-z.squaredNorm() / 2) /
             spread.matrixLLT().diagonal().prod();
    }
  }
  return sum;
}

inline Eigen::MatrixXf squared_distances(const Mixture3f& mixture, const Eigen::Matrix3Xf& points) {
  Eigen::MatrixXf distances(mixture.size(), points.cols());
  for (int k = 0; k < mixture.size(); ++k) {
    const Eigen::Matrix3f lower = mixture[k].covariance.llt().matrixL();
    const Eigen::Matrix3f whiten = lower.inverse();
    for (Eigen::Index i = 0; i < points.cols(); ++i) {
      distances(k, i) = (whiten * (points.col(i) - mixture[k].mean)).squaredNorm();
    }
  }
  return distances;
}

inline Component3d merged(const Component3d& a, const Component3d& b) {
  const double share = b.weight / (a.weight + b.weight);
  const Eigen::Vector3d gap = b.mean - a.mean;
  return {a.weight + b.weight, a.mean + share * gap,
          (1 - share) * (a.covariance + share * gap * gap.transpose()) + share * b.covariance};
}

/// Keeps a table of every pair's cost, and searches it for each merge.
inline std::vector<Component3d> reduced_greedily(const Mixture3f& mixture, int size) {
  std::vector<Component3d> all = mixture.cast<double>().components();
  constexpr double never = 1e300;
  Eigen::MatrixXd costs = Eigen::MatrixXd::Constant(mixture.size(), mixture.size(), never);
  const auto area = [](const Component3d& c) {
    return c.weight * std::log(c.covariance.determinant());
  };
  const auto price_pairs = [&](int k, int count) {
    for (int other = 0; other < count; ++other) {
      const Component3d& a = all.data()[k];
      const Component3d& b = all.data()[other];
      const bool alive = other != k && a.weight > 0 && b.weight > 0;
      costs(k, other) = costs(other, k) = alive ? area(merged(a, b)) - area(a) - area(b) : never;
    }
  };
  for (int k = 0; k < mixture.size(); ++k) price_pairs(k, k);
  for (int left = mixture.size(); left > size; --left) {
    int kept = 0;
    int gone = 0;
    costs.minCoeff(&kept, &gone);
    all.data()[kept] = merged(all.data()[kept], all.data()[gone]);
    all.data()[gone].weight = 0;
    price_pairs(kept, mixture.size());
    price_pairs(gone, mixture.size());
  }
  return all;
}

}  // namespace bench
