#include "fastgmm/detail/search/succession.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace succession_test {

using namespace fastgmm;
using support::round_blob;

TEST_CASE("A fresh mixture takes the identities and the order of the old one", "[search]") {
  const support::Population old =
      support::to_population({round_blob(0.2, 0), round_blob(0.5, 20), round_blob(0.3, 1)});
  support::Population fresh =
      support::to_population({round_blob(0.1, 50), round_blob(0.5, 0.5), round_blob(0.4, 20)});
  detail::inherit_identities(old, fresh);
  const double places[] = {20, 0.5, 50};
  const std::uint64_t identities[] = {1, 2, 3};
  for (int k = 0; k < 3; ++k) {
    CHECK(fresh.gaussians[k].mean(0) == places[k]);
    CHECK(fresh.states[k].identity == identities[k]);
  }
}

}  // namespace succession_test
