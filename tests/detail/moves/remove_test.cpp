#include "fastgmm/detail/moves/remove.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace remove_test {

using namespace fastgmm;
using support::round_blob;
constexpr int dim = support::any_dim;

/// A population that EM has not touched, with its candidates for merging.
struct Removal : support::Search {
  detail::MergeCandidates<dim> candidates;

  Removal(const support::Blobs& truth, const support::Blobs& start)
      : Search(support::points_from(truth, 4000), start, 0) {
    for (int k = 0; k < population.size(); ++k) {
      population.states[k].support = 4000 * population.gaussians[k].weight;
    }
    candidates.find(population.gaussians, partition(), 1e9);
  }

  detail::Changes merge(int forced = 0, int fewest = 1) {
    return run(detail::Merge<double, dim>(candidates, forced), {fewest});
  }

  detail::Changes remove(bool refits) {
    detail::Ranking losses;
    detail::find_dispensable(population, partition(), objective.penalty().usual(), refits, losses);
    return run(detail::Removal<double, dim>(candidates, losses, refits));
  }
};

TEST_CASE("Two halves of one Gaussian merge, and the split back is tabu", "[moves]") {
  const support::Blobs truth{round_blob(0.5, 0), round_blob(0.5, 20)};
  Removal search(truth, {round_blob(0.2, -0.1), truth[1], round_blob(0.3, 0.1)});
  CHECK_FALSE(search.merge(0, 3));
  CHECK(search.merge().removed == 1);
  const support::Population& population = search.population;
  REQUIRE(population.size() == 2);
  CHECK(population.states[1].identity == 2);
  CHECK(population.gaussians[1].weight == Approx(0.5));
  CHECK(population.gaussians[1].mean(0) == Approx(0.02));
  CHECK(population.is_tabu(1, detail::TabuKind::split, 1));
}

TEST_CASE("Separate groups merge only by force, the closest first", "[moves]") {
  const support::Blobs truth{round_blob(0.3, 0), round_blob(0.4, 30), round_blob(0.3, 36)};
  Removal search(truth, truth);
  CHECK_FALSE(search.merge());
  CHECK(search.merge(1).removed == 1);
  CHECK(search.population.gaussians[1].weight == Approx(0.7));
}

TEST_CASE("A light component that spans others is removed, but not a small group's", "[moves]") {
  const support::Blobs truth{round_blob(0.49, 0), round_blob(0.49, 10), round_blob(0.02, 5, 30)};
  Removal search(truth,
                 {round_blob(0.48, 0), round_blob(0.02, 5, 0, 25), round_blob(0.48, 10), truth[2]});
  CHECK(search.remove(false).removed == 1);
  REQUIRE(search.population.size() == 3);
  CHECK(search.population.states[1].identity == 2);
}

TEST_CASE("A component between two groups goes once both neighbors are refitted", "[moves]") {
  const support::Blobs truth{round_blob(0.5, 0), round_blob(0.5, 4)};
  Removal search(truth, {round_blob(0.4, -0.3), round_blob(0.2, 2, 0, 1.5), round_blob(0.4, 4.3)});
  CHECK(search.remove(true).removed == 1);
  CHECK(support::largest_difference(search.blobs(), truth) < 0.15);
}

TEST_CASE("A component that is needed survives a refit, which is then tabu", "[moves]") {
  const support::Blobs truth{round_blob(0.35, 0), round_blob(0.3, 1.5, 1.5, 0.5),
                             round_blob(0.35, 3)};
  Removal search(truth, truth);
  CHECK_FALSE(search.remove(true));
  CHECK(search.population.is_tabu(1, detail::TabuKind::removal, 1));
}

}  // namespace remove_test
