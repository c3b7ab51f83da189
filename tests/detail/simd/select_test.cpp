#include "fastgmm/detail/simd/select.hpp"

#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/synthetic.hpp"

namespace select_test {

using namespace fastgmm::detail;

TEMPLATE_TEST_CASE("The lanes that pass are listed in order", "[kernel]", float, double) {
  support::Random random(1);
  for (const double lowest : {-9.0, -1.0, 0.0}) {
    std::vector<TestType> row(tile_points);
    for (TestType& value : row) value = static_cast<TestType>(random.uniform(lowest, 1));
    for (const int count : {1, 31, 32, 33, 100, 255, 256}) {
      std::vector<Lane> expected;
      for (int lane = 0; lane < count; ++lane) {
        if (row.data()[lane] > 0) expected.push_back(static_cast<Lane>(lane));
      }
      for (const SimdLevel path : support::paths()) {
        std::vector<Lane> lanes(tile_points);
        const int found = select_greater(path, row.data(), zero_row<TestType>, count, lanes.data());
        CHECK(std::vector(lanes.begin(), lanes.begin() + found) == expected);
      }
    }
  }
}

}  // namespace select_test
