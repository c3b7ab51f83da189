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
  CHECK(count_of(points.replicate(1, 10)) == Approx(2000).epsilon(0.05));
}

TEST_CASE("Coarsely rounded points that coincide by chance count as separate ones", "[sampling]") {
  CHECK(count_of((4 * support::Random(2).normal(2, 5000)).array().round()) > 4000);
}

TEST_CASE("A limit on the count does not reach the next fit", "[sampling]") {
  support::Search search(support::Random(1).normal(2, 2000), {support::round_blob(1, 0)}, 0);
  const double usual = search.objective.penalty().usual();
  search.objective.limit_count(100);
  CHECK(search.objective.penalty().usual() > usual);
  detail::with_input<double>(search.points, [&](const auto& input) {
    return search.objective.begin_fit(input, search.objective.schedule().largest(),
                                      search.population.gaussians);
  });
  CHECK(search.objective.penalty().usual() == usual);
}

TEST_CASE("A point mass does not lower the count of the other points", "[sampling]") {
  Eigen::MatrixXd points = support::Random(3).normal(2, 3000);
  points.leftCols(1000).setZero();
  CHECK(count_of(points) == 3000);
}

TEST_CASE("Weights on a grid count for less the more they scatter", "[sampling]") {
  // Copying each draw makes the counts overdispersed by just that factor.
  const Eigen::MatrixXd points = (4 * support::Random(4).normal(2, 5000)).array().round();
  const int copies = GENERATE(10, 40);
  CHECK(std::abs(std::log(count_of(points.replicate(1, copies)) / 5000)) < std::log(2));
}

}  // namespace effective_size_test
