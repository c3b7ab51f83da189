#include "fastgmm/detail/imgproc/normals.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/planes.hpp"

namespace normals_test {

using namespace fastgmm;
using detail::Plane;
using support::largest_error;
using support::plane_of;

TEST_CASE("A flat surface gets its true normal in every cell, also beside holes", "[vision]") {
  const double normal[] = {0.36, -0.48, 0.8};
  const auto known = [](int x, int y) { return x % 11 != 5 || y % 7 != 3; };
  const Plane inverse_depth = plane_of(50, 40, [&](int x, int y) {
    return known(x, y) ? (normal[0] * (x - 20) / 60 + normal[1] * (y - 25) / 70 + normal[2]) / 2
                       : 0;
  });
  for (const detail::SimdLevel path : support::paths()) {
    const auto found = detail::surface_normals(path, inverse_depth, plane_of(50, 40, known),
                                               {60, 20}, {70, 25}, 1);
    for (std::size_t c = 0; c < 3; ++c) {
      const auto expected = [&](int x, int y) {
        return known(x, y) ? normal[c] : found[c].row(y)[x];
      };
      CHECK(largest_error(found[c], expected) < 1e-3);
    }
  }
}

}  // namespace normals_test
