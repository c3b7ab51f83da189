#include "fastgmm/model/mahalanobis.hpp"

#include <limits>

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/quadrature.hpp"

namespace mahalanobis_test {

using namespace fastgmm;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using support::any_mixture;
using support::MixtureXd;
using support::names;
using support::not_a_number;

TEST_CASE("Mahalanobis distances equal the textbook's", "[model]") {
  const MixtureXd mixture = any_mixture(3, 5);
  MatrixXd points = support::Random(2).normal(5, 300);
  points(2, 290) = not_a_number;
  const MatrixXd distances = squared_mahalanobis(mixture, points);
  for (int k = 0; k < 3; ++k) {
    for (Index i = 0; i < 290; ++i) {
      const VectorXd gap = points.col(i) - mixture[k].mean;
      const double expected = gap.dot(MatrixXd(mixture[k].covariance).llt().solve(gap));
      REQUIRE(distances(k, i) == Approx(expected).epsilon(1e-12));
      REQUIRE(squared_mahalanobis_one(mixture, k, points.col(i)) == Approx(expected));
    }
    CHECK(!detail::is_finite(distances(k, 290)));
  }
  CHECK(!detail::is_finite(squared_mahalanobis_one(mixture, 0, points.col(290))));
  CHECK_THROWS_WITH(squared_mahalanobis_one(mixture, 3, points.col(0)), names("index is 3"));
}

TEST_CASE("At every SIMD level, a finite point too far to measure is at the largest distance",
          "[model]") {
  const Mixture<float, 2> slanted{{1, {0, 0}, Matrix<float, 2>{{1e-4F, 9e-5F}, {9e-5F, 1e-4F}}}};
  constexpr float largest = std::numeric_limits<float>::max();
  CHECK(squared_mahalanobis_one(slanted, 0, Eigen::Vector2f(largest, largest)) == largest);
  float rows[2 * detail::row_stride] = {largest, 0.01F};
  std::copy_n(rows, 2, rows + detail::row_stride);
  for (const detail::SimdLevel path : support::paths()) {
    float distances[2] = {};
    detail::MahalanobisPass<float, 2> pass{fastgmm::detail::packed(slanted), rows, 2, distances};
    detail::dispatch(path, pass);
    CHECK(distances[0] == largest);
    CHECK(distances[1] == Approx(2 / 1.9));
  }
}

}  // namespace mahalanobis_test
