#include "fastgmm/detail/sampling/effective_size.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace effective_size_test {

using namespace fastgmm;

/// The observations that an objective counts in these points.
double count_of(const Eigen::MatrixXd& points) {
  return support::Search(points, {support::round_blob(1, 0)}, 0).objective.sample().count;
}

TEST_CASE("Copies of continuous points count once", "[sampling]") {
  const Eigen::MatrixXd points = support::Random(1).normal(2, 2000);
  CHECK(count_of(points) == 2000);
  CHECK(count_of(points.replicate(1, 10)) == Approx(2000).epsilon(0.01));
}

TEST_CASE("Coarsely rounded points that coincide by chance all count", "[sampling]") {
  CHECK(count_of((4 * support::Random(2).normal(2, 5000)).array().round()) == 5000);
}

TEST_CASE("A point mass does not lower the count of the other points", "[sampling]") {
  Eigen::MatrixXd points = support::Random(3).normal(2, 3000);
  points.leftCols(1000).setZero();
  CHECK(count_of(points) == 3000);
}

TEST_CASE("Cells are counted only where points lie apart on a known grid", "[sampling]") {
  const Eigen::VectorXd spaced = Eigen::VectorXd::LinSpaced(100, 0, 990);
  const auto cells = [&](double step) { return detail::count_cells(spaced.data(), 100, 1, &step); };
  CHECK(cells(10) == 0);
  CHECK(cells(1) == 100 * 21);
  CHECK(cells(0) == std::numeric_limits<double>::max());
}

}  // namespace effective_size_test
