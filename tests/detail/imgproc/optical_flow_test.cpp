#include "fastgmm/detail/imgproc/optical_flow.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/planes.hpp"

namespace optical_flow_test {

using namespace fastgmm;
using support::plane_of;

TEST_CASE("Bilinear interpolation is exact on a saddle, and holds its edge beyond it",
          "[objects]") {
  const auto saddle = [](double x, double y) { return 2 * x - y + 0.1 * x * y; };
  const detail::Plane plane = plane_of(37, 9, saddle);
  for (const detail::SimdLevel path : support::paths()) {
    detail::Plane result;
    const auto read = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(result, detail::Bilinear(plane, at.columns() * 1.3F - 4, at.rows() * 1.7F - 2)(plane));
    };
    detail::compute_planes(path, plane, read, result);
    CHECK(support::largest_error(result, [&](int x, int y) {
            return saddle(std::clamp(1.3 * x - 4, 0.0, 36.0), std::clamp(1.7 * y - 2, 0.0, 8.0));
          }) < 1e-3);
  }
}

TEST_CASE("Optical flow finds a shift of several cells to a fraction of one", "[objects]") {
  const auto waves = [](double x, double y) {
    return 20 * std::sin(x / 9 + y / 23) + 20 * std::cos(y / 8 - x / 19) +
           6 * std::sin(x / 2) * std::cos(y / 2.5);
  };
  const detail::Plane from =
      plane_of(101, 80, [&](int x, int y) { return waves(x + 5.3, y - 3.6); });
  const detail::Plane to = plane_of(101, 80, waves);
  for (const detail::SimdLevel path : support::paths()) {
    detail::Flow flow;
    detail::OpticalFlow().estimate(path, from, to, {2, 1, 0.02F}, flow);
    double error = 0;
    for (int y = 20; y < 60; ++y) {
      for (int x = 20; x < 80; ++x) {
        error += std::hypot(flow[0].row(y)[x] - 5.3, flow[1].row(y)[x] + 3.6) / (40 * 60);
      }
    }
    CHECK(error < 0.15);
  }
}

}  // namespace optical_flow_test
