#include "fastgmm/baselines/criterion_sweep.hpp"
#include "fastgmm/baselines/figueiredo_jain.hpp"
#include "fastgmm/model/distance.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/textbook.hpp"

namespace baselines_test {

using namespace fastgmm;
constexpr int dynamic = Eigen::Dynamic;
using Fit = BaselineFit<double, dynamic>;

SweepOptions up_to(int size) {
  SweepOptions options;
  options.max_components = size;
  options.starts = 4;
  return options;
}

Fit sweep(const Eigen::MatrixXd& points, const SweepOptions& options) {
  return criterion_sweep<double, dynamic>(points, options);
}

Fit annihilate(const Eigen::MatrixXd& points, const SweepOptions& options) {
  return figueiredo_jain<double, dynamic>(points, options);
}

TEST_CASE("A baseline finds a clear mixture, in any units", "[baselines]") {
  const auto method = GENERATE(&sweep, &annihilate);
  support::Random random(1);
  const auto truth = support::random_blobs(random, 4, 2, 6);
  const Eigen::MatrixXd points = support::draw(random, truth, 1000).points;
  const Fit fit = method(points, up_to(10));
  REQUIRE(fit.mixture.size() == 4);
  const auto best = support::textbook_em(truth, points, 50);
  CHECK(normalized_l2_distance(fit.mixture, support::to_mixture<Mixture<double, dynamic>>(best)) <
        1e-3);
  CHECK(fit.report.log_likelihood ==
        Approx(support::log_densities(support::to_blobs(fit.mixture), points).mean()));

  const Eigen::MatrixXd rescaled = Eigen::Vector2d(0x1p-40, 0x1p30).asDiagonal() * points;
  CHECK(support::agreement(method(rescaled, up_to(10)).mixture.predict(rescaled),
                           fit.mixture.predict(points)) == 1);
}

TEST_CASE("The sweep takes a tied covariance, and Figueiredo-Jain refuses it", "[baselines]") {
  support::Random random(1);
  Eigen::MatrixXd points = random.normal(2, 900);
  for (Index i = 0; i < points.cols(); ++i) {
    points(0, i) += points(1, i) + 12.0 * static_cast<double>(i % 3);
  }
  SweepOptions options = up_to(6);
  options.covariance = Covariance::tied;
  const Fit fit = sweep(points, options);
  REQUIRE(fit.mixture.size() == 3);
  CHECK(fit.mixture[2].covariance(0, 1) == Approx(1).margin(0.2));
  CHECK(fit.mixture.parameter_count() == 11);
  CHECK_THROWS_WITH(annihilate(points, options), support::names("tied"));
}

TEST_CASE("A baseline's bits depend on its seed and not on its threads", "[baselines]") {
  const auto method = GENERATE(&sweep, &annihilate);
  support::Random random(2);
  // Enough work to start a thread, also for one component at a time.
  const Eigen::MatrixXd points = random.normal(30, 12000);
  SweepOptions options = up_to(3);
  options.min_components = 2;
  options.max_iterations = 3;
  options.starts = 1;
  const auto first = support::to_blobs(method(points, options).mixture);
  CHECK(first.size() >= 2);
  options.threads = 2;
  CHECK(support::largest_difference(first, support::to_blobs(method(points, options).mixture)) ==
        0);
  options.seed = 1;
  CHECK(support::largest_difference(first, support::to_blobs(method(points, options).mixture)) > 0);
}

TEST_CASE("A baseline says when its winning run did not converge", "[baselines]") {
  const auto method = GENERATE(&sweep, &annihilate);
  support::Random random(6);
  Eigen::MatrixXd points = random.normal(2, 400);
  points.leftCols(200).array() += 10;
  SweepOptions options = up_to(4);
  CHECK(method(points, options).report.stop == StopReason::converged);
  options.max_iterations = 1;
  CHECK(method(points, options).report.stop == StopReason::max_iterations);
}

TEST_CASE("AIC keeps a component that BIC does not", "[baselines]") {
  support::Random random(3);
  Eigen::MatrixXd points = random.normal(1, 2000);
  points.leftCols(1000).array() += 1.5;
  const Eigen::MatrixXd unit = Eigen::MatrixXd::Ones(1, 1);
  const auto likelihood = [&](const support::Blobs& start) {
    return support::log_densities(support::textbook_em(start, points, 100), points).sum();
  };
  const double gain = likelihood({{0.5, 0 * unit, unit}, {0.5, 1.5 * unit, unit}}) -
                      likelihood({{1, 0 * unit, unit}});
  REQUIRE(gain > 3);
  REQUIRE(gain < 3 * std::log(2000) / 2);
  SweepOptions options = up_to(2);
  options.tolerance = 1e-6;
  CHECK(sweep(points, options).mixture.size() == 1);
  options.criterion = Criterion::aic;
  const Fit fit = sweep(points, options);
  CHECK(fit.mixture.size() == 2);
  CHECK(fit.report.stop == StopReason::max_components);
}

TEST_CASE("Figueiredo and Jain's weights each lose half a component's parameters", "[baselines]") {
  support::Random random(4);
  Eigen::MatrixXd points = random.normal(2, 200);
  points.leftCols(40).array() += 30;
  const Fit fit = annihilate(points, up_to(6));
  REQUIRE(fit.mixture.size() == 2);
  CHECK(std::min(fit.mixture[0].weight, fit.mixture[1].weight) == Approx((40 - 2.5) / (200 - 5)));
}

TEST_CASE("A baseline survives awkward points, and refuses bad options", "[baselines]") {
  const auto method = GENERATE(&sweep, &annihilate);
  CHECK(method(Eigen::MatrixXd::Ones(2, 1), up_to(3)).mixture.size() == 1);
  CHECK(method(Eigen::MatrixXd::Ones(2, 50), up_to(3)).mixture.size() == 1);
  support::Random random(5);
  Eigen::MatrixXd points = random.normal(2, 300);
  points(0, 0) = std::numeric_limits<double>::quiet_NaN();
  points(1, 1) = 1e9;
  const Report report = method(points, up_to(4)).report;
  CHECK(report.skipped == 1);
  CHECK(detail::is_finite(report.log_likelihood));
  CHECK_THROWS_WITH(method(points, up_to(0)), support::names("max_components is 0"));
  CHECK_THROWS_WITH(method(Eigen::MatrixXd(2, 0), up_to(3)), support::names("no points"));
}

}  // namespace baselines_test
