#include "fastgmm/model/distance.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/textbook.hpp"

namespace distance_test {

using namespace fastgmm;
using MixtureXd = Mixture<double, Eigen::Dynamic>;

double distance(const support::Blobs& a, const support::Blobs& b) {
  return normalized_l2_distance(support::to_mixture<MixtureXd>(a),
                                support::to_mixture<MixtureXd>(b));
}

TEST_CASE("The distance equals its integral on a grid", "[model]") {
  support::Random random(1);
  const auto a = support::random_blobs(random, 3, 2, 2);
  const auto b = support::random_blobs(random, 4, 2, 2);
  constexpr Index side = 150;
  Eigen::MatrixXd grid(2, side * side);
  for (Index i = 0; i < grid.cols(); ++i) {
    const Index row = i / side;
    grid.col(i) << static_cast<double>(i % side) * 0.2 - 12, static_cast<double>(row) * 0.2 - 12;
  }
  const Eigen::VectorXd p = support::log_densities(a, grid).array().exp();
  const Eigen::VectorXd q = support::log_densities(b, grid).array().exp();
  CHECK(distance(a, b) == Approx((p.normalized() - q.normalized()).squaredNorm()).epsilon(1e-9));
}

TEST_CASE("Leaving out distant pairs changes nothing", "[model]") {
  support::Random random(4);
  const auto a = support::random_blobs(random, 60, 2, 6);
  const auto b = support::random_blobs(random, 50, 2, 6);
  const auto inner_product = [](const support::Blobs& p, const support::Blobs& q) {
    double sum = 0;
    for (const support::Blob& blob : p) {
      support::Blobs widened = q;
      for (support::Blob& other : widened) other.covariance += blob.covariance;
      sum += blob.weight * std::exp(support::log_densities(widened, blob.mean)(0));
    }
    return sum;
  };
  const double cosine = inner_product(a, b) / std::sqrt(inner_product(a, a) * inner_product(b, b));
  CHECK(distance(a, b) == Approx(2 - 2 * cosine).epsilon(1e-12));
}

TEST_CASE("The distance is symmetric, and its root obeys the triangle inequality", "[model]") {
  support::Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const int dim = 1 + random.below(5);
    const auto any = [&] { return support::random_blobs(random, 1 + random.below(4), dim, 1); };
    const auto a = any();
    const auto b = any();
    const auto c = any();
    REQUIRE(distance(a, a) < 1e-13);
    REQUIRE(distance(a, b) == Approx(distance(b, a)).margin(1e-13));
    REQUIRE(std::sqrt(distance(a, c)) <= std::sqrt(distance(a, b)) + std::sqrt(distance(b, c)));
  }
}

TEST_CASE("The distance does not depend on units, where densities would overflow", "[model]") {
  support::Random random(3);
  auto a = support::random_blobs(random, 3, 40, 2);
  auto b = a;
  b[0].mean.array() += 0.2;
  const double expected = distance(a, b);
  REQUIRE(expected > 1e-3);
  for (auto* blobs : {&a, &b}) {
    for (auto& blob : *blobs) blob = {blob.weight, blob.mean * 1e-12, blob.covariance * 1e-24};
  }
  CHECK(distance(a, b) == Approx(expected).epsilon(1e-9));
}

TEST_CASE("Mixtures of different dimensions have no distance", "[model]") {
  support::Random random(4);
  CHECK_THROWS_WITH(
      distance(support::random_blobs(random, 1, 2, 1), support::random_blobs(random, 1, 3, 1)),
      support::names("dimension is 3, but must be 2"));
}

}  // namespace distance_test
