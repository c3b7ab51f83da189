#include "fastgmm/detail/imgproc/edges.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/planes.hpp"

namespace edges_test {

using namespace fastgmm;
using detail::Plane;
using support::largest_error;
using support::plane_of;

TEST_CASE("The gradient magnitude is the norm of the central differences of all planes",
          "[vision]") {
  const auto first = [](int x, int y) {
    return support::rough_pattern(std::clamp(x, 0, 36), std::clamp(y, 0, 8));
  };
  const auto second = [](int x, int /*y*/) { return 3 * std::clamp(x, 0, 36); };
  const auto expected = [&](int x, int y) {
    return std::hypot(first(x + 1, y) - first(x - 1, y), first(x, y + 1) - first(x, y - 1),
                      second(x + 1, y) - second(x - 1, y)) /
           2;
  };
  const std::array planes = {plane_of(37, 9, first), plane_of(37, 9, second)};
  for (const detail::SimdLevel path : support::paths()) {
    CHECK(largest_error(detail::gradient_magnitude(path, planes), expected) < 0.01);
  }
}

TEST_CASE("An isolated edge is stronger than texture, at any contrast", "[vision]") {
  const int contrast = GENERATE(1, 100);
  const auto step = plane_of(64, 24, [=](int x, int) { return x < 32 ? 0 : contrast; });
  const auto bars = plane_of(64, 24, [=](int x, int) { return x / 2 % 2 * contrast; });
  for (const detail::SimdLevel path : support::paths()) {
    CHECK(detail::edge_strength<1>(path, {step}, 8, 1e-6F).row(12)[32] > 5);
    CHECK(detail::edge_strength<1>(path, {bars}, 8, 1e-6F).row(12)[32] == Approx(1).margin(0.1));
  }
}

TEST_CASE("A cell halfway up an edge is a mixed pixel, and a thin line is not", "[vision]") {
  const Plane image = plane_of(40, 3, [](int x, int) {
    if (x == 5) return 100;
    return x < 20 ? 0 : (x == 20 ? 50 : 100);
  });
  const Plane edges = plane_of(40, 3, [](int, int) { return 3; });
  for (const detail::SimdLevel path : support::paths()) {
    CHECK(largest_error(detail::mixed_pixels<1>(path, {image}, edges, 2),
                        [](int x, int) { return x == 20; }) == 0);
    CHECK(largest_error(detail::mixed_pixels<1>(path, {image}, edges, 4),
                        [](int, int) { return 0; }) == 0);
  }
}

}  // namespace edges_test
