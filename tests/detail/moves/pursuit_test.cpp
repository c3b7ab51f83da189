#include "fastgmm/detail/moves/pursuit.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace pursuit_test {

using namespace fastgmm;
using support::round_blob;
using Pursuit = detail::Pursuit<double, support::any_dim>;

TEST_CASE("A row of groups is cut into all of them at once, if there is room", "[moves]") {
  support::Blobs row;
  for (int k = 0; k < 12; ++k) row.push_back(round_blob(1.0 / 12, 30 * k, 40 * k));
  support::Search search(support::points_from(row, 400), {round_blob(1, 0)});
  const int most = GENERATE(5, 100);
  search.run(Pursuit(most, 1), {1, most});
  CHECK((most == 100 ? search.population.size() == 12 : search.population.size() <= 5));
}

TEST_CASE("The direction of least kurtosis is the normal of parallel sheets", "[moves]") {
  Eigen::MatrixXd points = support::Random(1).normal(2, 2000);
  points.row(0) = points.row(0).array().sign() + points.row(0).reverse().array() / 20;
  const Eigen::Matrix2d shear = (Eigen::Matrix2d() << 1, 30, -2, 50).finished();
  const support::Search search(shear * points, {round_blob(1, 0)});
  detail::Whitening<support::any_dim> whitening;
  whitening.compute(search.population.gaussians[0].covariance);
  Vector<double> normal = detail::Projections<double, support::any_dim>(
                              search.population.gaussians[0], whitening, search.objective.points())
                              .least_kurtosis();
  whitening.multiply_transposed(normal);
  CHECK((shear.transpose() * normal).cwiseAbs().isApprox(Eigen::Vector2d(1, 0), 0.03));
}

TEST_CASE("A true Gaussian is left whole, and is then tabu", "[moves]") {
  const support::Blobs one{round_blob(1, 0)};
  support::Search search(support::points_from(one, 2000), one);
  CHECK_FALSE(search.run(Pursuit(100, 1)));
  CHECK(search.population.is_tabu(0, detail::TabuKind::pursuit, 1));
}

}  // namespace pursuit_test
