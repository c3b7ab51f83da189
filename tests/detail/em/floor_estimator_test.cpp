#include "fastgmm/detail/em/floor_estimator.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace floor_estimator_test {

using namespace fastgmm;

detail::CovarianceFloor floor_of(const Eigen::MatrixXd& points,
                                 const detail::Quantization& known = {}) {
  const support::Search search(points, {support::round_blob(1, 0)}, 0);
  detail::CovarianceFloor floor;
  detail::FloorEstimator<double>().estimate(search.objective.sample(), known, floor);
  return floor;
}

Eigen::MatrixXd normal_points() { return support::Random(1).normal(2, 5000); }

TEST_CASE("The floor of a rounded axis is its rounding error's variance", "[floor]") {
  Eigen::MatrixXd points = normal_points();
  points.row(0) = (4 * points.row(0)).array().round() / 4;
  const detail::CovarianceFloor floor = floor_of(points);
  CHECK(floor.quantization_variance[0] == Approx(0.25 * 0.25 / 12));
  CHECK(floor.quantization_variance[1] < 1e-6);
}

TEST_CASE("The step of points that were rounded and then rotated is found", "[floor]") {
  Eigen::Matrix2d rotation;
  rotation << std::cos(1), -std::sin(1), std::sin(1), std::cos(1);
  const auto step_of = [](const Eigen::MatrixXd& points) {
    return detail::lattice_step(
        support::Search(points, {support::round_blob(1, 0)}, 0).objective.points());
  };
  const double steps = GENERATE(2.0, 5.0, 15.0);
  CHECK(step_of(rotation * (steps * normal_points()).array().round().matrix() / 2) == Approx(0.5));
  CHECK(step_of(normal_points()) == 0);
}

TEST_CASE("On uneven bins, the floor follows the width of the bins", "[floor]") {
  Eigen::MatrixXd points = normal_points();
  points.row(0) = ((10 * points.row(0)).array().round() / 10).exp();
  const detail::CovarianceFloor floor = floor_of(points);
  for (const double place : {0.5, 1.0, 3.0}) {
    CHECK(std::sqrt(12 * floor.variance(0, place, 0)) == Approx(0.1 * place).epsilon(0.15));
  }
  CHECK(floor.variance(1, 0, 0) < 1e-6);
}

TEST_CASE("An axis's extent follows its units, and ignores outliers and gaps", "[floor]") {
  Eigen::MatrixXd points = normal_points();
  const double extent = floor_of(points).extent[0];
  CHECK(floor_of(1000 * points).extent[0] == Approx(1000 * extent));
  points.leftCols(50).array() += 1e9;
  CHECK(floor_of(points).extent[0] == Approx(extent).epsilon(0.1));
  points.rightCols(2500).array() += 1e4;
  CHECK(floor_of(points).extent[0] < 3 * extent);
}

TEST_CASE("A constant axis gets a floor that is positive and small", "[floor]") {
  Eigen::MatrixXd points = normal_points();
  points.row(1).setConstant(7);
  const double variance = floor_of(points).quantization_variance[1];
  CHECK(variance > 0);
  CHECK(variance < 1e-4);
}

TEST_CASE("Steps or levels that the caller knows set the floor, in any dimension", "[floor]") {
  const double steps[] = {2, 6};
  const detail::CovarianceFloor given = floor_of(normal_points(), {steps});
  REQUIRE(given.quantization_variance.size() == 2);
  CHECK(given.quantization_variance[1] == 3);

  const Eigen::MatrixXd stretched = Eigen::Vector2d(1, 50).asDiagonal() * normal_points();
  const double step = floor_of(stretched).extent[1] / 10;
  CHECK(floor_of(stretched, {nullptr, 10}).quantization_variance[0] == Approx(step * step / 12));
}

}  // namespace floor_estimator_test
