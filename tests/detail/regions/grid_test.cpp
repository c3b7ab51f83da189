#include "fastgmm/detail/regions/grid.hpp"

#include "fastgmm/detail/imgproc/blur.hpp"
#include "fastgmm/detail/imgproc/normals.hpp"
#include "fastgmm/detail/regions/downsampled.hpp"
#include "fastgmm/detail/regions/region_gaussian.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"

namespace grid_test {

using namespace fastgmm;
using detail::Plane;

template <class ValueAt>
Plane plane_of(int width, int height, const ValueAt& value_at) {
  Plane plane(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) plane.row(y)[x] = static_cast<float>(value_at(x, y));
  }
  plane.extend();
  return plane;
}

template <class ValueAt>
double largest_error(const Plane& plane, const ValueAt& expected) {
  double largest = 0;
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < plane.width(); ++x) {
      const double error = std::abs(plane.row(y)[x] - expected(x, y));
      if (!detail::is_finite(error)) return std::numeric_limits<double>::max();
      largest = std::max(largest, error);
    }
  }
  return largest;
}

int pattern(int x, int y) { return (x * 37 + y * 101 + x * y) % 256; }

TEST_CASE("A cell holds the mean of the usable area under it", "[vision]") {
  const detail::Grid grid(GENERATE(5, 301, 777), 203);
  // The bands of a far larger image, so that many rows of pixels lie in two.
  detail::ThreadPool workers;
  const detail::Bands bands(GENERATE(1, 10000000), workers);
  const auto usable = [](int x, int y) { return (x + 2 * y) % 7 != 0; };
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
        const double part = usable(x, y) ? inside(x, column, across) * inside(y, row, down) : 0;
        sum += part * pattern(x, y);
        area += part;
      }
    }
    return sum / area;
  };
  for (const detail::SimdLevel path : support::paths()) {
    const detail::Downsampled<1> cells(path, grid, bands, [&](int x, int y, int count, float* row) {
      for (int i = 0; i < count; ++i) {
        row[i] = usable(x + i, y) ? static_cast<float>(pattern(x + i, y)) : NAN;
      }
    });
    CHECK(largest_error(cells.means[0], expected) < 0.01);
  }
}

TEST_CASE("A blur is a Gaussian mean, with the edge repeated", "[vision]") {
  const int width = GENERATE(1, 30, 33);
  const int height = GENERATE(1, 12);
  const auto expected = [&](int x, int y) {
    double sum = 0;
    double total = 0;
    for (int down = -5; down <= 5; ++down) {
      for (int across = -5; across <= 5; ++across) {
        const double weight = std::exp(-(across * across + down * down) / 8.0);
        sum += weight *
               pattern(std::clamp(x + across, 0, width - 1), std::clamp(y + down, 0, height - 1));
        total += weight;
      }
    }
    return sum / total;
  };
  for (const detail::SimdLevel path : support::paths()) {
    CHECK(largest_error(detail::blurred(path, plane_of(width, height, pattern), 2), expected) <
          1e-3);
  }
}

TEST_CASE("A flat surface has its own normal everywhere, also beside holes", "[vision]") {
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

TEST_CASE("A patch's area leaves out what the position explains", "[vision]") {
  detail::Gaussian<4> gaussian;
  Eigen::Matrix4d root;
  root << 3, 0, 0, 0, 1, 2, 0, 0, 5, -4, 0.5, 0, 2, 7, 1, 3;
  gaussian.covariance = root * root.transpose();
  CHECK(detail::RegionGaussian<2>::conditional_log_det(gaussian) == Approx(2 * std::log(0.5 * 3)));
}

}  // namespace grid_test
