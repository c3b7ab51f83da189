#include "fastgmm/detail/objects/affine_fit.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/planes.hpp"

namespace affine_fit_test {

using namespace fastgmm;
using support::plane_of;

TEST_CASE("An affine fit ignores a quarter of the cells that move otherwise", "[objects]") {
  const auto is_outlier = [](int x, int y) { return x < 30 && y < 20; };
  const std::array flow{
      plane_of(60, 40,
               [&](int x, int y) { return is_outlier(x, y) ? 9 : 1 + 0.02 * x - 0.01 * y; }),
      plane_of(60, 40, [&](int x, int y) { return is_outlier(x, y) ? -7 : 0.03 * y; })};
  detail::CellList cells;
  cells.select(plane_of(60, 40, [](int, int) { return 1; }), [](Index) { return true; });
  cells.thin();
  const detail::AffineFit<2> fit(flow, cells, 0.05F);
  CHECK(std::abs(fit[0](5.0F, 5.0F) - 1.05) < 0.02);
  CHECK(std::abs(fit[1](55.0F, 35.0F) - 1.05) < 0.02);
  CHECK(fit.residual(cells, 0.5F) < 0.02);
  CHECK(fit.residual(cells, 0.9F) > 8);
}

}  // namespace affine_fit_test
