#include "fastgmm/detail/moves/perturb.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace perturb_test {

using namespace fastgmm;
using support::round_blob;

std::vector<int> indices(const detail::Ranking& ranking) {
  std::vector<int> result;
  for (const detail::Ranked& ranked : ranking) result.push_back(ranked.index);
  return result;
}

TEST_CASE("The nearest misses are forced first", "[moves]") {
  support::Population population = support::to_population(support::Blobs(5, round_blob(0.2, 0)));
  const double gains[] = {-0.3, -0.1, -0.9, -0.2, -0.8};
  for (int k = 0; k < 5; ++k) population.states[k].split_gain = gains[k];
  detail::Ranking chosen;
  detail::choose_near_misses(population, 5, -0.5, chosen);
  CHECK(indices(chosen) == std::vector{1, 3, 0});
  detail::choose_near_misses(population, 2, -0.5, chosen);
  CHECK(indices(chosen) == std::vector{1, 3});
}

TEST_CASE("A long component is cut into round parts with its moments, if they fit", "[moves]") {
  const support::Blob row{0.5, Eigen::Vector2d::Zero(), Eigen::Vector2d(20, 1).asDiagonal()};
  support::Population population = support::to_population({row, round_blob(0.5, 50)});
  const double units[] = {1, 1};
  CHECK_FALSE(detail::cut_into_round_parts(population, units, 4));
  REQUIRE(detail::cut_into_round_parts(population, units, 5).added == 3);
  CHECK(population.gaussians[0].covariance(0, 0) == Approx(1.25));
  support::Gaussian all = population.gaussians[0];
  for (int k = 2; k < 5; ++k) detail::merge(all, population.gaussians[k], all);
  CHECK(all.covariance.isApprox(row.covariance));
}

}  // namespace perturb_test
