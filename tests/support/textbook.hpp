// The independent reference: mixtures as a textbook writes them, with an N × K table.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "tests/support/errors.hpp"
#include "tests/support/synthetic.hpp"

namespace support {

/// K × N values of ln(weight × density).
inline Eigen::MatrixXd log_joints(const Blobs& blobs, const Eigen::MatrixXd& points) {
  Eigen::MatrixXd table(blobs.size(), points.cols());
  Eigen::Index k = 0;
  for (const Blob& blob : blobs) {
    const Eigen::MatrixXd root = blob.covariance.llt().matrixL();
    const Eigen::MatrixXd z =
        root.triangularView<Eigen::Lower>().solve(points.colwise() - blob.mean);
    const double constant = std::log(blob.weight) - root.diagonal().array().log().sum() -
                            static_cast<double>(points.rows()) * std::log(6.283185307179586) / 2;
    table.row(k++) = constant - z.colwise().squaredNorm().array() / 2;
  }
  return table;
}

inline Eigen::VectorXd log_densities(const Blobs& blobs, const Eigen::MatrixXd& points) {
  const Eigen::MatrixXd table = log_joints(blobs, points);
  Eigen::VectorXd result(points.cols());
  for (Eigen::Index i = 0; i < result.size(); ++i) {
    const double top = table.col(i).maxCoeff();
    result(i) = top + std::log((table.col(i).array() - top).exp().sum());
  }
  return result;
}

inline Eigen::MatrixXd responsibilities(const Blobs& blobs, const Eigen::MatrixXd& points) {
  return (log_joints(blobs, points).rowwise() - log_densities(blobs, points).transpose())
      .array()
      .exp();
}

inline Eigen::VectorXi likeliest(const Blobs& blobs, const Eigen::MatrixXd& points) {
  const Eigen::MatrixXd table = log_joints(blobs, points);
  Eigen::VectorXi labels(points.cols());
  for (Eigen::Index i = 0; i < labels.size(); ++i) table.col(i).maxCoeff(&labels(i));
  return labels;
}

inline Blobs textbook_em(Blobs blobs, const Eigen::MatrixXd& points, int iterations) {
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Eigen::MatrixXd table = responsibilities(blobs, points);
    Eigen::Index k = 0;
    for (Blob& blob : blobs) {
      const Eigen::VectorXd responsibility = table.row(k++);
      blob.weight = responsibility.mean();
      blob.mean = points.lazyProduct(responsibility) / responsibility.sum();
      const Eigen::MatrixXd centered = points.colwise() - blob.mean;
      const Eigen::MatrixXd weighted = centered * responsibility.asDiagonal();
      blob.covariance = weighted.lazyProduct(centered.transpose()) / responsibility.sum();
    }
  }
  return blobs;
}

/// The largest difference in any parameter.
inline double largest_difference(const Blobs& a, const Blobs& b) {
  if (a.size() != b.size()) return std::numeric_limits<double>::max();
  double largest = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    note_error(largest, a[k].weight - b[k].weight);
    for (const double error : Eigen::VectorXd(a[k].mean - b[k].mean)) note_error(largest, error);
    const Eigen::MatrixXd errors = a[k].covariance - b[k].covariance;
    for (const double error : errors.reshaped()) note_error(largest, error);
  }
  return largest;
}

/// The adjusted Rand index of two labelings: 1 where they agree, near 0 for chance.
inline double agreement(const Eigen::VectorXi& a, const Eigen::VectorXi& b) {
  std::map<std::pair<int, int>, double> counts[3];
  for (Eigen::Index i = 0; i < a.size(); ++i) {
    ++counts[0][{a(i), b(i)}];
    ++counts[1][{a(i), 0}];
    ++counts[2][{0, b(i)}];
  }
  double pairs[3] = {};
  for (int i = 0; i < 3; ++i) {
    for (const auto& [labels, count] : counts[i]) pairs[i] += count * (count - 1) / 2;
  }
  const auto size = static_cast<double>(a.size());
  const double chance = pairs[1] * pairs[2] / (size * (size - 1) / 2);
  const double most = (pairs[1] + pairs[2]) / 2;
  return most == chance ? 1 : (pairs[0] - chance) / (most - chance);
}

}  // namespace support
