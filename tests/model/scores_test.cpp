#include "fastgmm/model/scores.hpp"

#include <limits>

#include "tests/support/catch.hpp"
#include "tests/support/fitting.hpp"
#include "tests/support/quadrature.hpp"

namespace scores_test {

using namespace fastgmm;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using support::any_mixture;
using support::MixtureXd;
using support::names;
using support::not_a_number;
using support::to_blobs;

TEST_CASE("The criteria penalize the free parameters, and count only finite points", "[model]") {
  const MixtureXd mixture = any_mixture(3, 2);
  MatrixXd points = support::Random(6).normal(2, 101);
  points(0, 100) = not_a_number;
  const double deviance =
      -2 * support::log_densities(to_blobs(mixture), points.leftCols(100)).sum();
  CHECK(aic(mixture, points) == Approx(deviance + 2 * 17));
  CHECK(bic(mixture, points) == Approx(deviance + 17 * std::log(100)));
  CHECK(mdl(mixture, points) == Approx(deviance + 17 * std::log(200)));
  CHECK(aic(mixture, points, Covariance::diagonal) == Approx(deviance + 2 * 14));
  CHECK(aic(mixture, points, Covariance::spherical) == Approx(deviance + 2 * 11));
  CHECK_THROWS_WITH(bic(mixture, MatrixXd(2, 0)), names("finite points is 0"));
}

TEST_CASE("Unless told, the criteria count the parameters of the structure that was fitted",
          "[model]") {
  // Each component has a weight, a mean of 3 values, and 6, 3 or 1 values in its covariance.
  const auto [structure, each] = GENERATE(table<Covariance, int>(
      {{Covariance::full, 10}, {Covariance::diagonal, 7}, {Covariance::spherical, 5}}));
  const MatrixXd points = support::four_groups().points;
  Options options;
  options.covariance = structure;
  if (GENERATE(false, true)) options.noise = {0.1, 0.9, 0.3};
  const auto check = [&, each = each](const auto& mixture) {
    REQUIRE(mixture.size() > 1);
    const double deviance = -2 * support::log_densities(to_blobs(mixture), points).sum();
    const auto score = [&](int per_component, double penalty) {
      return Approx(deviance + (mixture.size() * per_component - 1) * penalty)
          .epsilon(0)
          .margin(0.5);
    };
    CHECK(aic(mixture, points) == score(each, 2));
    CHECK(bic(mixture, points) == score(each, std::log(3000)));
    CHECK(mdl(mixture, points) == score(each, std::log(9000)));
    CHECK(bic(mixture, points, Covariance::full) == score(10, std::log(3000)));
  };
  check(support::fit<double>(points, options));
  check(support::fit<float>(points, options));
}

TEST_CASE("One component with more structure sets the count for all", "[model]") {
  const MatrixXd points = support::Random(6).normal(2, 100);
  const auto parameters = [&](const MatrixXd& last) {
    const MixtureXd mixture{{1, VectorXd::Zero(2), 3 * MatrixXd::Identity(2, 2)},
                            {1, VectorXd::Ones(2), last}};
    return aic(mixture, points) / 2 + support::log_densities(to_blobs(mixture), points).sum();
  };
  CHECK(parameters(MatrixXd{{2, 0}, {0, 2}}) == Approx(7));
  CHECK(parameters(MatrixXd{{2, 0}, {0, 1}}) == Approx(9));
  CHECK(parameters(MatrixXd{{2, 1e-9}, {1e-9, 2}}) == Approx(11));
}

}  // namespace scores_test
