#include "fastgmm/detail/imgproc/distances.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/planes.hpp"

namespace distances_test {

using namespace fastgmm;
using support::plane_of;

TEST_CASE("The chamfer distance is that of straight and diagonal steps", "[objects]") {
  const auto steps = [](int across, int down) {
    const int low = std::min(std::abs(across), std::abs(down));
    return std::sqrt(2.0) * low + (std::max(std::abs(across), std::abs(down)) - low);
  };
  detail::Plane distances;
  detail::distance_transform(
      plane_of(45, 20, [](int x, int y) { return (x == 7 && y == 15) || (x == 38 && y == 4); }),
      distances);
  CHECK(support::largest_error(distances, [&](int x, int y) {
          return std::min(steps(x - 7, y - 15), steps(x - 38, y - 4));
        }) < 1e-3);
}

TEST_CASE("The barrier distance counts the highest wall, and not the texture", "[objects]") {
  // Stripes of 0 and 2 run up to a wall of 50, which has a gap if `has_gap`.
  const bool has_gap = GENERATE(false, true);
  const std::array planes{plane_of(
      40, 12, [&](int x, int y) { return x == 30 && !(has_gap && y == 6) ? 50 : 2 * (x % 2); })};
  detail::Plane distances;
  detail::BarrierDistance<1>().compute(
      planes, [](detail::Index i) { return i == 0; }, distances);
  CHECK(distances.row(11)[29] == 2);
  CHECK(distances.row(1)[38] == (has_gap ? 2 : 50));
}

}  // namespace distances_test
