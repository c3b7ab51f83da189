#include "fastgmm/learn/refine.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/fitting.hpp"

namespace refine_test {

using namespace fastgmm;

TEMPLATE_TEST_CASE("EM never lowers the likelihood", "[learn]", float, double) {
  support::Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const int dim = 1 + random.below(5);
    const Eigen::MatrixXd points =
        support::draw(random, support::random_blobs(random, 3, dim, 2), 800).points;
    auto mixture = support::to_mixture<support::AnyMixture<TestType>>(
        support::random_blobs(random, 2 + random.below(4), dim, 1));
    EmOptions options;
    options.max_iterations = 1;
    options.covariance = static_cast<Covariance>(trial % 3);
    double before = refine(mixture, points, options).log_likelihood;
    for (int step = 0; step < 25; ++step) {
      const double now = refine(mixture, points, options).log_likelihood;
      REQUIRE(now > before - 1e-6);
      before = now;
    }
  }
}

TEST_CASE("EM stops at its tolerance", "[learn]") {
  const Eigen::MatrixXd points = support::four_groups().points;
  auto mixture = support::fit<double>(points);
  const Report report = refine(mixture, points);
  CHECK(report.stop == StopReason::converged);
  CHECK(report.iterations == 2);
  CHECK(refine(mixture, points, {7, 0}).iterations == 7);
}

TEST_CASE("Weighted EM equals EM on copies", "[learn]") {
  const Eigen::MatrixXd points = support::four_groups().points.leftCols(400);
  auto mixture = support::fit<double>(points);
  Eigen::MatrixXd copies(3, 500);
  copies << points, points.leftCols(100);
  const auto expected = support::textbook_em(support::to_blobs(mixture), copies, 4);
  Eigen::RowVectorXd weights = Eigen::RowVectorXd::Ones(400);
  weights.head(100).setConstant(2);
  refine(mixture, points, weights, {4, 0, 0});
  CHECK(support::largest_difference(support::to_blobs(mixture), expected) < 1e-12);
}

TEMPLATE_TEST_CASE("Textbook EM survives a collapse and an empty component", "[learn]", float,
                   double) {
  const Eigen::MatrixXd unit = Eigen::Matrix2d::Identity();
  auto mixture = support::to_mixture<support::AnyMixture<TestType>>(
      {{1, Eigen::Vector2d(0, 0), unit}, {1, Eigen::Vector2d(1e4, 0), unit}});
  refine(mixture, Eigen::MatrixXd::Ones(2, 10), {5, 0, 0});
  CHECK(mixture[0].mean.isOnes());
  CHECK(mixture[0].weight == 1);
  CHECK(mixture[1].weight == 0);
  CHECK(mixture.predict_one(Eigen::Vector2d(1, 1)) == 0);
}

}  // namespace refine_test
