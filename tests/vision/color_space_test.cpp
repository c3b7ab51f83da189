#include "fastgmm/vision/color_space.hpp"

#include "fastgmm/vision/segment.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"

namespace color_space_test {

using namespace fastgmm;

TEST_CASE("In chromaticity, a shadow keeps its surface's label", "[vision]") {
  const support::Canvas image(200, 100, 1.5, 1, [](int x, int y) {
    const double light = y < 50 ? 1 : 0.4;
    return x < 100 ? support::Color{200 * light, 90 * light, 60 * light}
                   : support::Color{70 * light, 170 * light, 90 * light};
  });
  CHECK(segment(image.view()).model.mixture.size() == 4);
  SegmentOptions options;
  options.color_space = ColorSpace::chromaticity;
  const Segmentation result = segment(image.view(), options);
  CHECK((result.labels.leftCols(100).array() == result.labels(0, 0)).all());
  CHECK((result.labels.rightCols(100).array() == 1 - result.labels(0, 0)).all());
}

}  // namespace color_space_test
