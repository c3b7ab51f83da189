#include "fastgmm/detail/model/sufficient_statistics.hpp"

#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/quadrature.hpp"

namespace sufficient_statistics_test {

using namespace fastgmm::detail;

template <int Dim>
void compare_with_centered_moments(int dim) {
  support::Random random(1);
  const Eigen::MatrixXd points =
      support::draw(random, support::random_blobs(random, 2, dim, 3), 50).points;
  const Eigen::VectorXd weights = random.normal(50, 1).cwiseAbs();
  std::vector<double> sums{weights.sum()};
  for (int i = 0; i < dim; ++i) sums.push_back(points.row(i).dot(weights));
  for (int i = 0; i < dim; ++i) {
    for (int j = 0; j <= i; ++j) {
      sums.push_back(points.row(i).cwiseProduct(points.row(j)).dot(weights));
    }
  }
  Gaussian<Dim> found{0, Eigen::VectorXd::Zero(dim), Eigen::MatrixXd::Zero(dim, dim)};
  fit_to_sums(sums.data(), found);

  support::Blob expected = support::moments_of(points, weights);
  expected.weight = weights.sum();
  CAPTURE(dim);
  CHECK(support::largest_difference({{found.weight, found.mean, found.covariance}}, {expected}) <
        1e-12);
  CHECK(found.covariance == found.covariance.transpose());
}

TEST_CASE("The Gaussian fitted to sums has the points' weighted mean and covariance", "[model]") {
  compare_with_centered_moments<3>(3);
  for (const int dim : {1, 2, 5}) compare_with_centered_moments<Eigen::Dynamic>(dim);
}

}  // namespace sufficient_statistics_test
