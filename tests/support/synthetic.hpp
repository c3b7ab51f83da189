// Known mixtures and points drawn from them. Uses nothing of the library.
#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

namespace support {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The same numbers with every standard library, which std's distributions do not promise.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11U) + 0.5) * 0x1p-53;
  }
  int below(int count) { return static_cast<int>(uniform(0, count)); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(uniform(0, 6.283185307179586));
  }
  Eigen::MatrixXd normal(Eigen::Index rows, Eigen::Index columns) {
    Eigen::MatrixXd values(rows, columns);
    for (Eigen::Index i = 0; i < values.size(); ++i) values(i) = normal();
    return values;
  }

 private:
  std::mt19937_64 engine_;
};

struct Blob {
  double weight;
  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
};

using Blobs = std::vector<Blob>;

/// An ellipsoid with deviations from 0.5 to 1.5, turned by random reflections.
inline Eigen::MatrixXd random_covariance(Random& random, int dim) {
  Eigen::MatrixXd root = Eigen::MatrixXd::Zero(dim, dim);
  for (int i = 0; i < dim; ++i) root(i, i) = random.uniform(0.5, 1.5);
  for (int i = 0; i < 3; ++i) {
    const Eigen::VectorXd normal = random.normal(dim, 1).normalized();
    const Eigen::RowVectorXd along = normal.transpose().lazyProduct(root);
    root -= 2 * normal.lazyProduct(along);
  }
  return root.lazyProduct(root.transpose());
}

/// Every pair of means is at least `separation` standard deviations apart.
inline Blobs random_blobs(Random& random, int size, int dim, double separation) {
  Blobs blobs;
  double side = separation * std::pow(size, 1.0 / dim);
  double total = 0;
  while (static_cast<int>(blobs.size()) < size) {
    Blob blob{random.uniform(1, 3), Eigen::VectorXd(dim), random_covariance(random, dim)};
    for (double& value : blob.mean) value = random.uniform(0, side);
    bool clear = true;
    for (const Blob& other : blobs) {
      const Eigen::VectorXd gap = blob.mean - other.mean;
      const Eigen::MatrixXd pooled = (blob.covariance + other.covariance) / 2;
      clear = clear && gap.dot(pooled.llt().solve(gap)) >= separation * separation;
    }
    if (clear) {
      total += blob.weight;
      blobs.push_back(blob);
    } else {
      side *= 1.002;
    }
  }
  for (Blob& blob : blobs) blob.weight /= total;
  return blobs;
}

struct Drawn {
  Eigen::MatrixXd points;
  Eigen::VectorXi labels;
};

inline Drawn draw(Random& random, const Blobs& blobs, Eigen::Index count) {
  std::vector<Eigen::MatrixXd> roots;
  for (const Blob& blob : blobs) roots.emplace_back(blob.covariance.llt().matrixL());
  Drawn drawn{random.normal(blobs[0].mean.size(), count), Eigen::VectorXi(count)};
  for (Eigen::Index i = 0; i < count; ++i) {
    std::size_t k = 0;
    for (double left = random.uniform(); k + 1 < blobs.size() && left > blobs[k].weight; ++k) {
      left -= blobs[k].weight;
    }
    const Eigen::VectorXd offset = roots[k].lazyProduct(drawn.points.col(i));
    drawn.points.col(i) = blobs[k].mean + offset;
    drawn.labels(i) = static_cast<int>(k);
  }
  return drawn;
}

/// `Mixture` is a fastgmm::Mixture.
template <class Mixture>
Mixture to_mixture(const Blobs& blobs) {
  typename Mixture::Components components;
  for (const Blob& blob : blobs) {
    auto& component = components.emplace_back();
    using Scalar = decltype(component.weight);
    component = {static_cast<Scalar>(blob.weight), blob.mean.cast<Scalar>(),
                 blob.covariance.cast<Scalar>()};
  }
  return Mixture(components);
}

template <class Mixture>
Blobs to_blobs(const Mixture& mixture) {
  Blobs blobs;
  for (const auto& [weight, mean, covariance] : mixture) {
    blobs.push_back({weight, mean.template cast<double>(), covariance.template cast<double>()});
  }
  return blobs;
}

}  // namespace support
