#include "fastgmm/detail/moves/remove.hpp"

#include "fastgmm/detail/moves/runner.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace remove_test {

using namespace fastgmm;
using support::round_blob;
constexpr int dim = support::any_dim;

/// A population that EM has not touched, with its candidates for merging.
struct Removal : support::Search {
  detail::MergeCandidates<dim> candidates;
  detail::Buffer<detail::ComponentPair> failed_pairs;

  Removal(const support::Blobs& truth, const support::Blobs& start)
      : Search(support::points_from(truth, 4000), start, 0) {
    candidates.find(population.gaussians, 1e9, objective.em().executor.workers);
  }

  template <class Move>
  detail::Changes run(Move move, int fewest = 1) {
    return detail::MoveRunner<double, dim>().run({&move}, {fewest}, objective, population);
  }
  detail::Changes merge(int forced = 0, int fewest = 1) {
    return run(detail::Merge<double, dim>(candidates, forced, -1e9, failed_pairs), fewest);
  }
  detail::Changes remove_redundant() {
    return run(detail::RemoveRedundant<double, dim>(candidates, objective.penalty()));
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
  REQUIRE(search.failed_pairs.size() == 3);
  CHECK(search.failed_pairs[0].lighter == 2);
  CHECK(search.merge(1).removed == 1);
  CHECK(search.population.gaussians[1].weight == Approx(0.7));
}

TEST_CASE("A light component that spans others is removed, but not a small group's", "[moves]") {
  const support::Blobs truth{round_blob(0.49, 0), round_blob(0.49, 10), round_blob(0.02, 5, 30)};
  Removal search(truth,
                 {round_blob(0.48, 0), round_blob(0.02, 5, 0, 25), round_blob(0.48, 10), truth[2]});
  CHECK(search.remove_redundant().removed == 1);
  REQUIRE(search.population.size() == 3);
  CHECK(search.population.states[1].identity == 2);
  CHECK_FALSE(search.population.states[2].is_nearly_redundant);
}

TEST_CASE("A component between two groups goes once both neighbors are refitted", "[moves]") {
  const support::Blobs truth{round_blob(0.5, 0), round_blob(0.5, 4)};
  Removal search(truth, {round_blob(0.4, -0.3), round_blob(0.2, 2, 0, 1.5), round_blob(0.4, 4.3)});
  search.failed_pairs.push_back({0, 1});
  const detail::DeleteAndRefit<double, dim> refit(search.candidates, search.failed_pairs, 1);
  CHECK(search.run(refit).removed == 1);
  CHECK(support::largest_difference(search.blobs(), truth) < 0.15);
}

TEST_CASE("A component that is needed survives a refit, which is then tabu", "[moves]") {
  const support::Blobs truth{round_blob(0.35, 0), round_blob(0.3, 4, 3), round_blob(0.35, 8)};
  Removal search(truth, truth);
  search.failed_pairs.push_back({0, 1});
  CHECK_FALSE(
      search.run(detail::DeleteAndRefit<double, dim>(search.candidates, search.failed_pairs, 1)));
  CHECK(search.population.is_tabu(1, detail::TabuKind::removal, 1));
}

}  // namespace remove_test
