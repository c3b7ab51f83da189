#include "fastgmm/model/moments.hpp"

#include "fastgmm/model/regression.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/quadrature.hpp"

namespace moments_test {

using namespace fastgmm;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using support::any_mixture;
using support::density;
using support::MixtureXd;
using support::moments_of;
using support::names;
using support::plane_through;

TEST_CASE("Overall moments equal their integrals", "[model]") {
  const MixtureXd mixture = any_mixture(4, 2);
  const MatrixXd grid = plane_through(VectorXd::Zero(2), 0, 1);
  CHECK(support::largest_difference({{1, overall_mean(mixture), overall_covariance(mixture)}},
                                    {moments_of(grid, density(mixture, grid))}) < 1e-9);
  CHECK_THROWS_WITH(overall_mean(MixtureXd()), names("empty"));
}

TEST_CASE("The moments of thin modes that lie far apart make a valid Gaussian", "[model]") {
  const Matrix<float, 3> thin = 1e-4F * Matrix<float, 3>::Identity();
  const Mixture<float, 3> pair{{1, {0, 0, 0}, thin}, {1, {0, 100, 100}, thin}};
  const Mixture<float, 3> overall{{1, overall_mean(pair), overall_covariance(pair)}};
  CHECK(overall[0].covariance(1, 1) == Approx(2500));
  const Mixture<float, 2> predicted{regression(pair, {0}, {1, 2}).predict(Vector<float, 1>(0.0F))};
  CHECK(predicted[0].covariance(0, 0) == Approx(2500));
}

}  // namespace moments_test
