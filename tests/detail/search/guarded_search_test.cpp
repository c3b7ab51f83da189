#include "fastgmm/detail/search/guarded_search.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace guarded_search_test {

using namespace fastgmm;
using support::round_blob;

using Search = detail::GuardedSearch<double, support::any_dim>;

TEST_CASE("An update splits and merges", "[search]") {
  const support::Blobs truth{round_blob(0.4, 0), round_blob(0.3, 30), round_blob(0.3, 38)};
  support::Search search(support::points_from(truth, 3000),
                         {round_blob(0.2, -0.1), round_blob(0.2, 0.1), round_blob(0.6, 34, 0, 17)},
                         0);
  Search().update(search.state);
  CHECK(search.population.size() == 3);
  CHECK(search.state.report().splits == 1);
  CHECK(search.state.report().merges == 1);
}

TEST_CASE("Perturbations find a grid of groups where no single move gains", "[search]") {
  support::Blobs grid;
  for (int x = 0; x < 5; ++x) {
    for (int y = 0; y < 5; ++y) grid.push_back(round_blob(0.04, 5 * x, 5 * y));
  }
  support::Search search(support::points_from(grid, 4000), {round_blob(1, 0)});
  Search().update(search.state);
  CHECK(search.population.size() < 25);
  Search().search(search.state);
  CHECK(search.population.size() == 25);
}

TEST_CASE("A search that passes the cap merges back to it", "[search]") {
  support::Random random(1);
  const support::Blobs many = support::random_blobs(random, 20, 2, 20);
  Options options;
  options.max_components = 10;
  int largest = 0;
  options.callback = [&](const Progress& progress) {
    largest = std::max(largest, progress.components);
    return true;
  };
  support::Search search(support::points_from(many, 4000), {round_blob(1, 0)}, 1, options);
  Search().search(search.state);
  CHECK(search.population.size() == 10);
  CHECK(largest > 10);
}

}  // namespace guarded_search_test
