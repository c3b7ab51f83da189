#include "fastgmm/detail/moves/pairs.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace pairs_test {

using namespace fastgmm;
using support::round_blob;

TEST_CASE("Only pairs that might merge are listed, once each, heavier first", "[moves]") {
  detail::MergeCandidates<support::any_dim> candidates;
  detail::ThreadPool workers;
  const support::Gaussians mixture = support::to_gaussians(
      {round_blob(0.2, 0), round_blob(0.3, 50), round_blob(0.3, 1), round_blob(0.2, 200)});
  candidates.find(mixture, 0.01, workers);
  REQUIRE(candidates.pairs().size() == 1);
  CHECK(candidates.pairs()[0].heavier == 2);
  CHECK(candidates.pairs()[0].lighter == 0);
  CHECK(candidates.separation(0, 2) < 1);
  CHECK(candidates.separation(0, 1) > detail::tuning::merge::overlapping);

  candidates.find(mixture, 1e9, workers);
  CHECK(candidates.pairs().size() == 5);
}

}  // namespace pairs_test
