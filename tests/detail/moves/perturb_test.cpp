#include "fastgmm/detail/moves/perturb.hpp"

#include "fastgmm/detail/moves/multiway_split.hpp"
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

TEST_CASE("The nearest misses are forced first, and then the largest components", "[moves]") {
  support::Population population = support::to_population(support::Blobs(5, round_blob(0.2, 0)));
  const double gains[] = {-0.3, -0.1, -0.9, -0.2, -0.8};
  for (int k = 0; k < 5; ++k) population.states[k].split_gain = gains[k];
  detail::Ranking chosen;
  detail::choose_near_misses(population, 5, -0.5, 1, chosen);
  CHECK(indices(chosen) == std::vector{1, 3, 0});
  population.states[1].was_forced = true;
  detail::choose_near_misses(population, 2, -0.5, 1, chosen);
  CHECK(indices(chosen) == std::vector{3, 0});

  population.states[0].log_det = population.states[1].log_det = 9;
  population.states[4].log_det = 1;
  detail::add_largest(population, 1, chosen);
  CHECK(indices(chosen) == std::vector{3, 0, 4});
}

TEST_CASE("A nearly redundant component is tried without once, and its weight is shared",
          "[moves]") {
  support::Population population =
      support::to_population({round_blob(0.6, 0), round_blob(0.2, 1), round_blob(0.2, 2)});
  population.states[1].is_nearly_redundant = true;
  CHECK(detail::choose_removal(population) == 1);
  population.states[1].was_removed = true;
  CHECK(detail::choose_removal(population) == -1);
  CHECK(detail::remove_component(population, 1).removed == 1);
  CHECK(population.gaussians[0].weight == Approx(0.75));
}

TEST_CASE("A multiway split cuts a suspicious row into round parts", "[moves]") {
  const support::Blob row{0.5, Eigen::Vector2d::Zero(), Eigen::Vector2d(16, 1).asDiagonal()};
  support::Population population = support::to_population({row, round_blob(0.5, 50)});
  const double units[] = {1, 1};
  detail::MultiwaySplit<support::any_dim> multiway;
  CHECK(multiway.select(population, units, 1) == 0);
  REQUIRE(multiway.select(population, units, -1) == 1);
  const int most = GENERATE(3, 100);
  CHECK(multiway.apply(population, units, most).added == (most == 3 ? 1 : 3));
  CHECK(population.gaussians[0].covariance(0, 0) == Approx(most == 3 ? 4 : 1));
}

}  // namespace perturb_test
