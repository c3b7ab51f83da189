#include "fastgmm/model/marginal.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/quadrature.hpp"

namespace marginal_test {

using namespace fastgmm;
using support::any_mixture;
using support::density;
using support::grid_step;
using support::line_through;
using support::MixtureXd;
using support::names;
using support::to_blobs;

TEST_CASE("A marginal is the integral over the other axes", "[model]") {
  const MixtureXd mixture = any_mixture(4, 3);
  const Mixture<double, 2> fixed = marginal(mixture, {2, 0});
  const double integral =
      density(mixture, line_through(Eigen::Vector3d(1, 0, 2), 1)).sum() * grid_step;
  CHECK(density(fixed, Eigen::Vector2d(2, 1))(0) == Approx(integral).epsilon(1e-9));
  CHECK(support::largest_difference(to_blobs(marginal(mixture, std::vector{2, 0})),
                                    to_blobs(fixed)) == 0);
  CHECK_THROWS_WITH(marginal(mixture, {0, 3}), names("axis is 3, but must be from 0 to 2"));
  CHECK_THROWS_WITH(marginal(mixture, {1, 1}), names("axis 1 is named twice"));
}

}  // namespace marginal_test
