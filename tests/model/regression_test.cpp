#include "fastgmm/model/regression.hpp"

#include <limits>

#include "fastgmm/model/mahalanobis.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/quadrature.hpp"

namespace regression_test {

using namespace fastgmm;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using support::any_mixture;
using support::density;
using support::grid_step;
using support::MixtureXd;
using support::moments_of;
using support::names;
using support::not_a_number;
using support::plane_through;

TEST_CASE("A conditional is the normalized slice of the density", "[model]") {
  const MixtureXd mixture = any_mixture(5, 4);
  const MatrixXd slice = plane_through(Eigen::Vector4d(0, 2, 0, 1), 0, 2);
  MatrixXd outputs(2, slice.cols());
  outputs << slice.row(2), slice.row(0);
  const VectorXd joint = density(mixture, slice);
  const Eigen::Vector2d input(1, 2);
  const VectorXd found = density(conditional(mixture, {3, 1}, {2, 0}, input), outputs);
  CHECK((found - joint / (joint.sum() * grid_step * grid_step)).cwiseAbs().maxCoeff() < 1e-9);

  auto prepared = regression(mixture, std::vector{3, 1}, std::vector{2, 0});
  prepared.predict(Eigen::Vector2d(-7, 9));
  const auto& [weight, mean, covariance] = prepared.predict(input);
  CHECK(support::largest_difference({{weight, mean, covariance}}, {moments_of(outputs, joint)}) <
        1e-9);
}

TEST_CASE("Regression answers far from every component, and rejects misuse", "[model]") {
  const MixtureXd mixture = any_mixture(3, 3);
  auto prepared = regression(mixture, {0, 1}, {2});
  CHECK_THROWS_WITH(prepared.predict(Eigen::Vector2d(1e200, 0)), names("too far"));
  for (const double distant : {1e6, 1e100}) {
    double total = 0;
    for (const auto& component : prepared.condition(Eigen::Vector2d(distant, 0))) {
      total += component.weight;
    }
    CHECK(total == Approx(1));
    CHECK(detail::is_finite(prepared.predict(Eigen::Vector2d(distant, 0)).mean.sum()));
  }
  CHECK_THROWS_WITH(prepared.predict(Eigen::Vector2d(not_a_number, 0)), names("must be finite"));
  CHECK_THROWS_WITH(prepared.predict(VectorXd::Zero(3)), names("dimension is 3, but must be 2"));
  CHECK_THROWS_WITH(regression(mixture, {0, 1}, {1}), names("axis 1 is named twice"));
}

TEST_CASE("Queries for a control loop allocate nothing, even at a dynamic size", "[model]") {
  const MixtureXd mixture = any_mixture(5, 4);
  auto prepared = regression(mixture, std::vector{0, 1}, std::vector{2, 3});
  const MatrixXd states = support::Random(7).normal(4, 2);
  const long before = support::allocations();
  // Eigen calls malloc, which only its own assertion sees.
  Eigen::internal::set_is_malloc_allowed(false);
  prepared.predict(states.col(0).head(2));
  prepared.condition(states.row(1));
  squared_mahalanobis_one(mixture, 2, states.col(1));
  Eigen::internal::set_is_malloc_allowed(true);
  const long after = support::allocations();
  CHECK(after == before);
}

}  // namespace regression_test
