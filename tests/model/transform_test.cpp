#include "fastgmm/model/transform.hpp"

#include <Eigen/Geometry>
#include <Eigen/LU>
#include <limits>

#include "fastgmm/model/marginal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/quadrature.hpp"

namespace transform_test {

using namespace fastgmm;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using support::any_mixture;
using support::density;
using support::grid_step;
using support::MixtureXd;
using support::names;
using support::not_a_number;
using support::plane_through;
using support::to_blobs;

TEST_CASE("A transformed density follows the change of variables", "[model]") {
  const MixtureXd mixture = any_mixture(3, 3);
  support::Random random(4);
  Eigen::Affine3d pose(Eigen::Translation3d(5, -2, 1));
  pose.linear() = random.normal(3, 3);
  const MatrixXd points = random.normal(3, 20);
  const MatrixXd moved = pose.linear().lazyProduct(points).colwise() + pose.translation();
  const VectorXd found = density(transformed(mixture, pose), moved);
  CHECK((found * std::abs(pose.linear().determinant())).isApprox(density(mixture, points), 1e-9));

  const MatrixXd last_axis = Eigen::RowVector3d(0, 0, 1);
  CHECK(support::largest_difference(to_blobs(transformed(mixture, last_axis, VectorXd::Zero(1))),
                                    to_blobs(marginal(mixture, std::vector{2}))) == 0);
  pose.linear().row(2) = 0.3 * pose.linear().row(0) + pose.linear().row(1);
  CHECK_THROWS_WITH(transformed(mixture, pose), names("singular"));
  pose.translation().x() = not_a_number;
  CHECK_THROWS_WITH(transformed(mixture, pose), names("offset"));
}

TEST_CASE("A thin float component survives any rotation", "[model]") {
  const Mixture<float, 3> sheet{{1, {0, 0, 0}, Eigen::Vector3f(1, 1, 1e-12F).asDiagonal()}};
  for (int i = 0; i < 50; ++i) {
    const Eigen::AngleAxisd turn(0.1 * i, Eigen::Vector3d(1, 2, 3).normalized());
    const auto turned = transformed(sheet, Eigen::Affine3d(turn));
    const Eigen::Vector3f normal = turn.matrix().col(2).cast<float>();
    REQUIRE(normal.dot(turned[0].covariance * normal) < 1e-5);
  }
}

TEST_CASE("A blurred density is the convolution", "[model]") {
  const MixtureXd mixture = any_mixture(3, 2);
  const Eigen::Vector2d at(1, 2);
  const MatrixXd grid = plane_through(at, 0, 1);
  const auto convolved = [&](const MatrixXd& blur) {
    const VectorXd kernel = support::log_densities({{1, at, blur}}, grid).array().exp();
    return Approx(density(mixture, grid).dot(kernel) * grid_step * grid_step).epsilon(1e-9);
  };
  MatrixXd blur{{2, 0.5}, {0.5, 1}};
  CHECK(density(blurred(mixture, blur), at)(0) == convolved(blur));
  CHECK(density(blurred(mixture, 0.5), at)(0) == convolved(MatrixXd::Identity(2, 2) / 4));
  CHECK(support::largest_difference(to_blobs(blurred(mixture, 0)), to_blobs(mixture)) < 1e-15);
  blur << 1, 1, 1, 1;
  CHECK_NOTHROW(blurred(mixture, blur));
  blur << 1, 1.1, 1.1, 1;
  CHECK_THROWS_WITH(blurred(mixture, blur), names("semidefinite"));
  CHECK_THROWS_WITH(blurred(mixture, -1), names("deviation is -1"));
}

TEST_CASE("A blur is judged in the units of each axis", "[model]") {
  const MixtureXd mixture = any_mixture(2, 3);
  const double wide = GENERATE(0.0, 1.0, 1e12);
  CHECK_THROWS_WITH(blurred(mixture, MatrixXd{{wide, 0, 0}, {0, 1, 5}, {0, 5, 1}}),
                    names("semidefinite"));
  CHECK_THROWS_WITH(blurred(mixture, MatrixXd{{wide, 0, 0}, {0, 1, 0.9}, {0, -0.9, 1}}),
                    names("symmetric"));
  for (int i = 0; i < 50; ++i) {
    const Eigen::Matrix3f turn =
        Eigen::AngleAxisf(0.1F * static_cast<float>(i), Eigen::Vector3f(1, 2, 3).normalized())
            .matrix();
    const Eigen::Matrix3f line =
        turn * Eigen::Vector3f(static_cast<float>(wide), 0, 0).asDiagonal() * turn.transpose();
    REQUIRE(blurred(mixture, line)[0].covariance.trace() ==
            Approx(mixture[0].covariance.trace() + wide));
  }
}

}  // namespace transform_test
