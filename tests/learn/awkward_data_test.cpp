#include <limits>

#include "fastgmm/model/distance.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fitting.hpp"

namespace awkward_data_test {

using namespace fastgmm;
using support::fit;

/// `extra` components may go to points after those that have a true label. A Mixture checks its own
/// values, so every result is also finite and positive definite.
template <class Scalar>
bool finds(const Eigen::MatrixXd& points, const Eigen::VectorXi& truth, int extra = 0) {
  const auto mixture = fit<Scalar>(points);
  const int size = truth.maxCoeff() + 1;
  UNSCOPED_INFO("found " << mixture.size() << " of " << size);
  return mixture.size() >= size && mixture.size() <= size + extra &&
         support::agreement(mixture.predict(points).head(truth.size()), truth) > 0.98;
}

Eigen::MatrixXd joined(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
  Eigen::MatrixXd both(a.rows(), a.cols() + b.cols());
  both << a, b;
  return both;
}

TEMPLATE_TEST_CASE("A fit follows a change of units or origin", "[learn]", float, double) {
  support::Random random(GENERATE(1U, 2U, 3U, 4U));
  const auto truth = support::random_blobs(random, 2 + random.below(5), 3, 4);
  const Eigen::MatrixXd points = support::draw(random, truth, 2000).points;
  Eigen::Vector3d units;
  for (double& unit : units) unit = std::pow(10, random.uniform(-9, 9));
  const Eigen::Vector3d origin = random.normal(3, 1) * (sizeof(TestType) == 4 ? 1e3 : 1e7);
  auto moved = support::to_blobs(fit<TestType>(units.asDiagonal() * (points.colwise() + origin)));
  for (auto& blob : moved) {
    blob.mean = blob.mean.cwiseQuotient(units) - origin;
    blob.covariance = blob.covariance.cwiseQuotient(units * units.transpose());
  }
  const auto expected = fit<TestType>(points);
  CHECK(static_cast<int>(moved.size()) == expected.size());
  CHECK(normalized_l2_distance(support::to_mixture<support::AnyMixture<TestType>>(moved),
                               expected) < 1e-4);
}

TEMPLATE_TEST_CASE("Degenerate shapes keep their groups", "[learn]", float, double) {
  const auto [points, truth] = support::four_groups();
  support::Random random(1);
  Eigen::MatrixXd wider(4, points.cols());
  wider.topRows(3) = points;
  for (const double constant : {0.0, 2.618, 5e6}) {
    wider.row(3).setConstant(constant);
    CHECK(finds<TestType>(wider, truth));
  }
  wider.row(3) = points.row(0);
  CHECK(finds<TestType>(wider, truth));
  wider.row(3) = 0.3 * points.row(0) - 2 * points.row(2);
  CHECK(finds<TestType>(wider, truth));

  const Eigen::MatrixXd rounded = (1.5 * points).array().round();
  CHECK(finds<TestType>(rounded, truth));
  const Eigen::Vector3d normal = random.normal(3, 1).normalized();
  CHECK(finds<TestType>(rounded - 2 * normal * (normal.transpose() * rounded), truth));
  CHECK(finds<TestType>(points.leftCols(600).replicate(1, 3), truth.head(600)));
}

TEMPLATE_TEST_CASE("Outliers and point masses do not ruin the rest", "[learn]", float, double) {
  const auto [points, truth] = support::four_groups();
  for (const double wild : {1e3, 1e9, 1e16, double{std::numeric_limits<TestType>::max()}}) {
    CAPTURE(wild);
    CHECK(finds<TestType>(joined(points, Eigen::Vector3d(wild, -wild, 0)), truth, 1));
  }
  CHECK(finds<TestType>(joined(points.array() + 50, Eigen::MatrixXd::Zero(3, 5000)), truth, 1));
  Eigen::MatrixXd apart = points;
  apart.row(0) +=
      (truth.array() > 1).cast<double>().matrix().transpose() * (sizeof(TestType) == 4 ? 1e4 : 1e9);
  CHECK(finds<TestType>(apart, truth));
}

TEMPLATE_TEST_CASE("Points that are not finite are skipped and counted", "[learn]", float, double) {
  const Eigen::MatrixXd points = support::four_groups().points;
  Eigen::MatrixXd bad = Eigen::MatrixXd::Zero(3, 300);
  bad.row(1).head(200).setConstant(std::nan(""));
  bad.row(2).tail(100).setConstant(std::numeric_limits<double>::infinity());
  support::AnyGmm<TestType> gmm;
  CHECK(gmm.fit(joined(bad, points)).skipped == 300);
  CHECK(normalized_l2_distance(gmm.mixture(), fit<TestType>(points)) < 1e-5);
}

TEMPLATE_TEST_CASE("Very few points give a sound mixture", "[learn]", float, double) {
  support::Random random(2);
  const Eigen::MatrixXd points = random.normal(12, 5);
  for (const Eigen::MatrixXd& few :
       {points, Eigen::MatrixXd(points.col(0)), Eigen::MatrixXd(points.col(0).replicate(1, 400))}) {
    const auto mixture = fit<TestType>(few);
    REQUIRE(mixture.size() == 1);
    CHECK((mixture[0].mean.template cast<double>() - few.rowwise().mean()).norm() < 1e-6);
  }
  CHECK(finds<TestType>(points.topRows(3).replicate(1, 20), Eigen::VectorXi::LinSpaced(5, 0, 4)));
}

TEST_CASE("Small samples of one Gaussian are seldom split", "[learn]") {
  support::Random random(3);
  int split = 0;
  for (int trial = 0; trial < 200; ++trial) {
    split += fit<float>(random.normal(1 + trial % 8, 10 + random.below(90))).size() > 1 ? 1 : 0;
  }
  CHECK(split <= 10);
}

TEST_CASE("Units that float cannot square are refused", "[learn]") {
  const auto [points, truth] = support::four_groups();
  CHECK_THROWS_WITH(fit<float>(points * 1e-25), support::names("spread of the points"));
  CHECK_THROWS_WITH(fit<float>(points * 1e25), support::names("beyond"));
  CHECK(finds<double>(points * 1e-100, truth));
  CHECK(finds<double>(points * 1e100, truth));
}

TEMPLATE_TEST_CASE("Weights act as copies, in any scale up to counts", "[learn]", float, double) {
  const auto seed = GENERATE(1U, 2U, 3U);
  const Eigen::MatrixXd points = support::four_groups(seed).points;
  support::Random random(seed);
  std::vector<int> counts;
  std::vector<Eigen::Vector3d> copies;
  for (const auto& point : points.colwise()) {
    counts.push_back(random.below(4));
    copies.insert(copies.end(), static_cast<std::size_t>(counts.back()), point);
  }
  support::AnyGmm<TestType> weighted;
  support::AnyGmm<TestType> copied;
  weighted.fit(points, counts);
  copied.fit(copies);
  CHECK(weighted.mixture().size() == 4);
  CHECK(normalized_l2_distance(weighted.mixture(), copied.mixture()) < 1e-5);

  weighted.fit(points, Eigen::VectorXd::Constant(3000, 1e-60));
  CHECK(normalized_l2_distance(weighted.mixture(), fit<TestType>(points)) < 1e-5);
}

TEMPLATE_TEST_CASE("Large weights and repeated points add no component", "[learn]", float, double) {
  support::Random random(3);
  const auto truth = support::random_blobs(random, 3, GENERATE(1, 3), 6);
  const Eigen::MatrixXd points = support::draw(random, truth, 500).points;
  const auto expected = fit<TestType>(points);
  REQUIRE(expected.size() == 3);
  support::AnyGmm<TestType> gmm;
  gmm.fit(points, Eigen::VectorXd::Constant(500, 100));
  CHECK(normalized_l2_distance(gmm.mixture(), expected) < 1e-4);
  gmm.fit(points.replicate(1, 10));
  CHECK(normalized_l2_distance(gmm.mixture(), expected) < 1e-4);
  for (int batch = 0; batch < 20; ++batch) gmm.update(points);
  CHECK(gmm.mixture().size() == 3);
}

TEST_CASE("Weights with a heavy tail count for little in any scale", "[learn]") {
  support::Random random(4);
  const Eigen::MatrixXd points =
      support::draw(random, support::random_blobs(random, 4, 2, 8), 2000).points;
  const Eigen::ArrayXd weights = (2 * random.normal(2000, 1).array()).exp();
  support::AnyGmm<double> gmm;
  gmm.fit(points, weights / weights.sum());
  const auto expected = gmm.mixture();
  gmm.fit(points, Eigen::ArrayXd(1000 * weights)(Eigen::seq(0, 1999, 1)));
  CHECK(gmm.mixture().size() == expected.size());
  CHECK(expected.size() == Approx(4).margin(1));
}

TEST_CASE("Whole numbers that repeat by chance all count, wherever their groups lie", "[learn]") {
  support::Random random(5);
  const double distance = GENERATE(50.0, 5000.0);
  const bool with_flag = GENERATE(false, true);
  // Two pairs of groups that only thousands of points can tell apart.
  Eigen::MatrixXd points = 2 * random.normal(2, 20000);
  for (Index i = 0; i < points.cols(); ++i) {
    points(0, i) += (i % 2 == 0 ? 0 : 5) + (i % 4 < 2 ? 0 : distance);
    if (with_flag) points(1, i) = i % 4 < 2 ? 0 : 1;
  }
  CHECK(fit<double>(Eigen::MatrixXd(points.array().round())).size() == 4);
}

TEST_CASE("A histogram gives the mixture of the values that it counts", "[learn]") {
  // Their sum has one peak, which only many points can tell from a Gaussian.
  const Eigen::RowVectorXd bins = Eigen::RowVectorXd::LinSpaced(41, -5, 7);
  const auto bell = [&](double mean) { return (-(bins.array() - mean).square() / 2).exp().eval(); };
  support::AnyGmm<double> gmm;
  gmm.fit(bins, (10000 * (bell(0) + bell(2))).round());
  REQUIRE(gmm.mixture().size() == 2);
  CHECK(std::abs(gmm.mixture()[0].mean(0) - gmm.mixture()[1].mean(0)) == Approx(2).margin(0.1));
}

TEST_CASE("A few usable points among millions are not missed", "[learn]") {
  Eigen::RowVectorXf points =
      Eigen::RowVectorXf::Constant(8000000, std::numeric_limits<float>::quiet_NaN());
  points.segment(4321987, 3) << 1, 2, 6;
  FastGMM<float, Eigen::Dynamic> gmm;
  REQUIRE(gmm.fit(points).skipped == points.size() - 3);
  CHECK(gmm.mixture()[0].mean(0) == Approx(3));
}

TEST_CASE("Weight that a few points hold is not missed", "[learn]") {
  support::Random random(4);
  Eigen::MatrixXd points = random.normal(2, 50000);
  points.middleCols(777, 30).array() += 100;
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(50000);
  weights.segment(777, 30).setConstant(1);
  support::AnyGmm<double> gmm;
  gmm.fit(points, weights);
  REQUIRE(gmm.mixture().size() == 1);
  CHECK((gmm.mixture()[0].mean - points.middleCols(777, 30).rowwise().mean()).norm() < 1e-9);
}

TEST_CASE("A thin surface at map coordinates keeps its thickness", "[learn]") {
  support::Random random(5);
  Eigen::MatrixXd wall(3, 40000);
  const Eigen::Vector3d normal(0.6, 0.8, 0);
  for (auto point : wall.colwise()) {
    point = Eigen::Vector3d(5e5, 5.4e6, 100) +
            random.uniform(0, 20) * Eigen::Vector3d(-0.8, 0.6, 0) +
            Eigen::Vector3d(0, 0, random.uniform(0, 5)) + 0.002 * random.normal() * normal;
  }
  Options options;
  options.max_components = 24;
  const auto mixture = fit<double>(wall, options);
  CHECK(mixture.size() == 24);
  for (const auto& component : mixture) {
    CHECK(std::sqrt(normal.dot(component.covariance * normal)) == Approx(0.002).epsilon(0.2));
  }
}

}  // namespace awkward_data_test
