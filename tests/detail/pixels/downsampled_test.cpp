#include "fastgmm/detail/pixels/downsampled.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/planes.hpp"

namespace downsampled_test {

using namespace fastgmm;
using support::largest_error;
using support::plane_of;

TEST_CASE("A cell holds the mean of the valid pixels, weighted by their overlap with it",
          "[vision]") {
  const detail::Grid grid(GENERATE(5, 301, 777), 203);
  // With the bands of a much larger image, many rows of pixels lie in two bands.
  detail::ThreadPool workers;
  const detail::Bands bands(GENERATE(1, 10000000), workers);
  const auto valid = [](int x, int y) { return (x + 2 * y) % 7 != 0; };
  const auto expected = [&](int column, int row) {
    const auto inside = [](int pixel, int cell, double side) {
      return std::max(
          0.0, std::min(pixel + 1.0, (cell + 1) * side) - std::max(1.0 * pixel, cell * side));
    };
    const double across = grid.x.cell_side();
    const double down = grid.y.cell_side();
    double sum = 0;
    double area = 1e-12;
    for (auto y = static_cast<int>(row * down); y < (row + 1) * down; ++y) {
      for (auto x = static_cast<int>(column * across); x < (column + 1) * across; ++x) {
        const double part = valid(x, y) ? inside(x, column, across) * inside(y, row, down) : 0;
        sum += part * support::rough_pattern(x, y);
        area += part;
      }
    }
    return sum / area;
  };
  for (const detail::SimdLevel path : support::paths()) {
    const detail::Downsampled<1> cells(path, grid, bands, [&](int x, int y, int count, float* row) {
      for (int i = 0; i < count; ++i) {
        row[i] = valid(x + i, y) ? static_cast<float>(support::rough_pattern(x + i, y)) : NAN;
      }
    });
    CHECK(largest_error(cells.means[0], expected) < 0.01);
  }
}

TEST_CASE("A hole takes the nearest value in its row, and an empty row the nearest row's",
          "[vision]") {
  const auto covered = [](int x, int y) { return y > 0 && (x == 1 || x == 6); };
  std::array planes = {
      plane_of(9, 3, [&](int x, int y) { return covered(x, y) ? 10 * y + x : -1; })};
  detail::fill_holes(plane_of(9, 3, covered), planes);
  CHECK(largest_error(planes[0],
                      [](int x, int y) { return 10 * std::max(y, 1) + (x < 4 ? 1 : 6); }) == 0);
}

}  // namespace downsampled_test
