#include "fastgmm/detail/model/whitening.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace whitening_test {

using namespace fastgmm;

TEST_CASE("Whitening agrees with Eigen's Cholesky factorization", "[whitening]") {
  support::Random random(1);
  const int dim = GENERATE(1, 3, 12);
  const Eigen::MatrixXd covariance = support::random_covariance(random, dim);
  const Eigen::LLT<Eigen::MatrixXd> reference(covariance);
  const Eigen::MatrixXd inverse_factor =
      reference.matrixL().solve(Eigen::MatrixXd::Identity(dim, dim));
  detail::Whitening<support::any_dim> whitening;
  REQUIRE(whitening.compute(covariance));
  for (int i = 0; i < dim; ++i) {
    for (int j = 0; j <= i; ++j) {
      CHECK(whitening(i, j) == Approx(inverse_factor(i, j)).margin(1e-12));
    }
    CHECK(whitening.precision(i) == Approx(inverse_factor.col(i).squaredNorm()));
  }
  CHECK(whitening.log_determinant() == Approx(-2 * inverse_factor.diagonal().array().log().sum()));

  const Eigen::VectorXd x = random.normal(dim, 1);
  const Eigen::VectorXd origin = Eigen::VectorXd::Zero(dim);
  Vector<double> solved = x;
  whitening.solve(solved);
  CHECK(solved.isApprox(reference.solve(x)));
  CHECK(whitening.squared_distance(x, origin) == Approx(x.dot(solved)));
}

TEST_CASE("A log-determinant stays exact where the determinant overflows", "[whitening]") {
  detail::Whitening<support::any_dim> whitening;
  REQUIRE(whitening.factor(1e100 * Eigen::MatrixXd::Identity(8, 8)));
  CHECK(whitening.log_determinant() == Approx(800 * std::log(10)));
}

TEST_CASE("A singular covariance is refused, or widened just enough for float", "[whitening]") {
  Matrix<double, support::any_dim> flat = Eigen::MatrixXd::Ones(2, 2);
  detail::Whitening<support::any_dim> whitening;
  CHECK_FALSE(whitening.compute(flat));
  whitening.compute_regularized<float>(flat);
  CHECK(flat.cast<float>()(0, 0) > 1);
  CHECK(flat(0, 0) < 1.00001);
  CHECK(flat(0, 1) == 1);
}

}  // namespace whitening_test
