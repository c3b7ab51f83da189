#include "fastgmm/detail/em/population.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace population_test {

using namespace fastgmm;
using support::round_blob;

TEST_CASE("A replacement keeps the identities in order, and gives new ones to the rest",
          "[population]") {
  support::Population population = support::to_population({round_blob(0.5, 0), round_blob(0.5, 9)});
  const int first = 0;
  const detail::Changes split = population.replace(
      &first, 1, support::to_gaussians({round_blob(0.3, -1), round_blob(0.2, 1)}));
  CHECK(split.added == 1);
  REQUIRE(population.size() == 3);
  CHECK(population.states[0].identity == 0);
  CHECK(population.states[2].identity == 2);

  const int pair[] = {2, 1};
  CHECK(population.replace(pair, 2, support::to_gaussians({round_blob(0.7, 7)})).removed == 1);
  CHECK(population.remove_dead() == 1);
  CHECK(population.states[1].identity == 2);
  CHECK(population.gaussians[1].mean(0) == 7);
}

TEST_CASE("A failed move is tabu until the component changes", "[population]") {
  support::Population population = support::to_population({round_blob(0.5, 0)});
  population.states[0].support = 100;
  const auto is_tabu = [&](double scale) {
    return population.is_tabu(0, detail::TabuKind::split, scale);
  };
  CHECK_FALSE(is_tabu(1));
  population.make_tabu(0, detail::TabuKind::split);
  CHECK(is_tabu(1));
  CHECK_FALSE(population.is_tabu(0, detail::TabuKind::removal, 1));
  const int changed = GENERATE(0, 1, 2);
  if (changed == 0) population.states[0].support = 130;
  if (changed == 1) population.states[0].log_det = -0.5;
  if (changed == 2) population.states[0].travel = 0.5;
  CHECK_FALSE(is_tabu(1));
  CHECK(is_tabu(3));
  population.clear_tabu();
  CHECK_FALSE(is_tabu(3));
}

TEST_CASE("Going back to the best population gives out no identity twice", "[population]") {
  support::Population population = support::to_population({round_blob(1, 0)});
  detail::BestPopulation<support::any_dim> best;
  best.offer(population, -3);
  population.reset_states();
  best.offer(population, -4);
  best.restore(population);
  CHECK(population.states[0].identity == 0);
  CHECK(population.next_identity == 2);
}

}  // namespace population_test
