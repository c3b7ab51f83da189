#include "fastgmm/model/reduction.hpp"

#include <Eigen/LU>
#include <limits>

#include "fastgmm/model/distance.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/quadrature.hpp"

namespace reduction_test {

using namespace fastgmm;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using support::any_mixture;
using support::Blobs;
using support::density;
using support::grid_step;
using support::MixtureXd;
using support::moments_of;
using support::names;
using support::to_blobs;

TEST_CASE("A joined density is the weighted sum", "[model]") {
  const MixtureXd a = any_mixture(3, 2);
  const MixtureXd b = any_mixture(2, 2, 2);
  const MatrixXd points = support::Random(5).normal(2, 20);
  const VectorXd expected = 0.8 * density(a, points) + 0.2 * density(b, points);
  CHECK(density(joined(a, b, 0.2), points).isApprox(expected, 1e-12));
  CHECK_THROWS_WITH(joined(a, any_mixture(1, 3)), names("dimension is 3"));
  CHECK_THROWS_WITH(joined(a, b, 2), names("share is 2"));
}

/// Applies Runnalls's rule once, by trying every pair.
void merge_cheapest(Blobs& blobs) {
  const auto weighted_log_det = [](const support::Blob& blob) {
    return blob.weight * std::log(Eigen::Matrix2d(blob.covariance).determinant());
  };
  Blobs best;
  double least = std::numeric_limits<double>::max();
  for (std::size_t j = 0; j < blobs.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      const auto& a = blobs[i];
      const auto& b = blobs[j];
      MatrixXd means(2, 2);
      means << a.mean, b.mean;
      support::Blob both = moments_of(means, Eigen::Vector2d(a.weight, b.weight));
      both.weight = a.weight + b.weight;
      both.covariance += (a.weight * a.covariance + b.weight * b.covariance) / both.weight;
      const double cost = weighted_log_det(both) - weighted_log_det(a) - weighted_log_det(b);
      if (cost >= least) continue;
      least = cost;
      best = blobs;
      best[i] = both;
      best.erase(best.begin() + static_cast<Index>(j));
    }
  }
  blobs = best;
}

TEST_CASE("Reduction merges the cheapest pair at every grid_step", "[model]") {
  const MixtureXd mixture = any_mixture(30, 2);
  Blobs expected = to_blobs(mixture);
  for (int size = 29; size >= 1; --size) {
    merge_cheapest(expected);
    REQUIRE(support::largest_difference(to_blobs(reduced(mixture, size)), expected) < 1e-10);
  }
  CHECK(normalized_l2_distance(reduced(joined(mixture, mixture), 30), mixture) < 1e-12);
  CHECK(normalized_l2_distance(reduced(joined(any_mixture(4, 2), mixture, 1), 30), mixture) <
        1e-12);
  CHECK(reduced(mixture, 99).size() == 30);
  CHECK_THROWS_WITH(reduced(mixture, 0), names("size is 0"));
}

}  // namespace reduction_test
