#include "fastgmm/detail/search/online.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace online_test {

using namespace fastgmm;
using support::round_blob;

TEST_CASE("A new sample of the same source is still, and a shifted one is not", "[search]") {
  const support::Blobs truth{round_blob(0.995, 0), round_blob(0.005, 20)};
  detail::ChangeTest<double, support::any_dim> test;
  support::Search shifted(support::points_from(truth, 4000).array() + 0.3, truth, 0);
  CHECK_FALSE(test.is_still(shifted.state));

  support::Search same(support::points_from(truth, 4000), truth, 0);
  REQUIRE(test.is_still(same.state));
  test.undo(same.population.gaussians);
  CHECK(same.population.gaussians[0].mean(0) == 0);
}

}  // namespace online_test
