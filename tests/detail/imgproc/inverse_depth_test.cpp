#include "fastgmm/detail/imgproc/inverse_depth.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/planes.hpp"

namespace inverse_depth_test {

using namespace fastgmm;
using detail::Plane;
using support::largest_error;
using support::plane_of;

TEST_CASE("The threshold of a jump rises on a steep slope, but not at a step", "[vision]") {
  constexpr float noise = 0.005F;
  constexpr float fraction = 0.01F;
  const auto step = [](int x, int) { return x < 20 ? 1 : 2; };
  const Plane slope = plane_of(40, 5, [](int x, int) { return 1 + 0.1 * x; });
  for (const detail::SimdLevel path : support::paths()) {
    CHECK(largest_error(detail::jump_thresholds(path, plane_of(40, 5, step), noise, fraction),
                        [&](int x, int y) { return 0.005 + 0.01 * step(x, y); }) < 1e-6);
    const Plane on_slope = detail::jump_thresholds(path, slope, noise, fraction);
    CHECK(*std::min_element(on_slope.row(2), on_slope.row(2) + 40) > 0.1F);
  }
}

TEST_CASE("A flying pixel moves to the closer of its two surfaces", "[vision]") {
  const double between = GENERATE(1.3, 1.7);
  const Plane inverse_depth =
      plane_of(40, 3, [=](int x, int) { return x < 20 ? 1 : (x == 20 ? between : 2); });
  const Plane coverage = plane_of(40, 3, [](int, int) { return 1; });
  const Plane thresholds = plane_of(40, 3, [](int, int) { return 0.05; });
  const int first_of_second_surface = between < 1.5 ? 21 : 20;
  for (const detail::SimdLevel path : support::paths()) {
    Plane interior(40, 3);
    const Plane snapped =
        detail::snap_flying_pixels(path, inverse_depth, coverage, thresholds, interior);
    CHECK(largest_error(snapped, [&](int x, int) { return x < first_of_second_surface ? 1 : 2; }) ==
          0);
    CHECK(largest_error(interior, [](int x, int) { return std::abs(x - 20) > 1; }) == 0);
  }
}

}  // namespace inverse_depth_test
