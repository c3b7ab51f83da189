#include "fastgmm/detail/moves/pairs.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace pairs_test {

using namespace fastgmm;
using support::round_blob;

TEST_CASE("Only pairs that might merge are listed, once each, heavier first", "[moves]") {
  const support::Blobs truth{round_blob(0.2, 0), round_blob(0.3, 50), round_blob(0.3, 1),
                             round_blob(0.2, 200)};
  support::Search search(support::points_from(truth, 1000), truth, 0);
  const auto& partition = search.partition();
  detail::MergeCandidates<support::any_dim> candidates;
  candidates.find(search.population.gaussians, partition, 0.01);
  REQUIRE(candidates.pairs().size() == 1);
  CHECK(candidates.pairs()[0].heavier == 2);
  CHECK(candidates.pairs()[0].lighter == 0);
  CHECK(candidates.neighbors(0)[0].index == 2);
  CHECK(candidates.neighbors(0)[0].key < 1);
  CHECK(candidates.neighbors(0)[1].key > 3);
  candidates.find(search.population.gaussians, partition, 1e9);
  CHECK(candidates.pairs().size() == 5);
}

}  // namespace pairs_test
