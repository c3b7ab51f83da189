#include "fastgmm/detail/imgproc/min_cut.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/planes.hpp"
#include "tests/support/textbook.hpp"

namespace min_cut_test {

using namespace fastgmm;
using support::plane_of;

TEST_CASE("The relaxed cut is as good as the best of all labelings", "[objects]") {
  constexpr int width = 4;
  constexpr int height = 3;
  support::Random random(GENERATE(1U, 2U, 3U, 4U, 5U));
  const auto noise = [&](int, int) { return random.uniform(-3, 3); };
  const detail::Plane evidence = plane_of(width, height, noise);
  const std::array colors{plane_of(width, height, noise), plane_of(width, height, noise),
                          plane_of(width, height, noise)};
  const auto difference = [&](int x, int y, int right, int down) {
    double sum = 0;
    for (const detail::Plane& c : colors) {
      sum += std::pow(c.row(y + down)[x + right] - c.row(y)[x], 2);
    }
    return sum;
  };
  double usual = 0;
  for (int i = 0; i < width * height; ++i) {
    const double both =
        difference(i % width, i / width, 1, 0) + difference(i % width, i / width, 0, 1);
    usual += std::sqrt(both / 2) / (width * height);
  }
  const auto energy = [&](const auto& side) {
    double total = 0;
    for (int i = 0; i < width * height; ++i) {
      const int x = i % width;
      const int y = i / width;
      const auto cost = [&](int right, int down) {
        return 1.5 * (0.1 + 1 / (1 + difference(x, y, right, down) / (usual * usual)));
      };
      if (side(i)) total -= evidence.row(y)[x];
      if (x + 1 < width && side(i) != side(i + 1)) total += cost(1, 0);
      if (y + 1 < height && side(i) != side(i + width)) total += cost(0, 1);
    }
    return total;
  };
  double least = 0;
  for (int bits = 0; bits < 1 << (width * height); ++bits) {
    least = std::min(least, energy([bits](int i) { return (bits >> i & 1) != 0; }));
  }
  for (const detail::SimdLevel path : support::paths()) {
    detail::MinCut cut;
    cut.set_costs(path, colors, {1.5F, 0.1F, 1});
    detail::Plane u = plane_of(width, height, [](int, int) { return 0; });
    cut.solve(path, evidence, 500, 0.25F, u);
    CHECK(energy([&](int i) { return u.row(i / width)[i % width] > 0.5F; }) < least + 1e-3);
  }
}

}  // namespace min_cut_test
