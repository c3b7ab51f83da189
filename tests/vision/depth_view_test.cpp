#include "fastgmm/vision/depth_view.hpp"

#include "fastgmm/learn/fast_gmm.hpp"
#include "tests/support/catch.hpp"

namespace depth_view_test {

using namespace fastgmm;
using support::names;

TEST_CASE("A depth view is a source of points in meters", "[vision]") {
  // There are two rows of three values, with a stride of four.
  const std::uint16_t values[] = {5000, 0, 10000, 7, 5000, 2500, 5000};
  const DepthView depth = DepthView(values, 3, 2, {2, 4, 1, 0}, 8).with_unit(0.0002);
  float rows[3 * detail::row_stride];
  const auto point = [&](int lane) {
    return Vector<float, 3>(rows[lane], rows[detail::row_stride + lane],
                            rows[2 * detail::row_stride + lane]);
  };
  depth.decode(1, 4, rows);
  for (const float value : point(0)) CHECK(!detail::is_finite(value));
  CHECK(point(1).isApprox(Vector<float, 3>(1, 0, 2)));
  CHECK(point(2).isApprox(Vector<float, 3>(-0.5F, 0.25F, 1)));
  const Index last = 1;
  depth.crop({1, 1, 2, 1}).gather(&last, 1, rows);
  CHECK(point(0).isApprox(Vector<float, 3>(0.5F, 0.25F, 1)));
  CHECK(FastGMM<float, 3>().fit(depth).skipped == 1);
}

TEST_CASE("A bad argument of a depth view is refused by name", "[vision]") {
  const float meters[12] = {};
  const Intrinsics camera{500, 500, 1, 1};
  CHECK_THROWS_WITH(DepthView(static_cast<float*>(nullptr), 4, 3, camera), names("null"));
  CHECK_THROWS_WITH(DepthView(meters, 4, 3, {}), names("fx"));
  CHECK_THROWS_WITH(DepthView(meters, 4, 3, {500, 500, 1, NAN}), names("cy"));
  CHECK_THROWS_WITH(DepthView(meters, 4, 3, camera, 15), names("stride"));
  CHECK_THROWS_WITH(DepthView(meters, 4, 3, camera).with_unit(0), names("unit"));
  CHECK_THROWS_WITH(DepthView(meters, 4, 3, camera).crop({2, 0, 3, 3}), names("width"));
}

}  // namespace depth_view_test
