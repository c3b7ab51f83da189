#include "fastgmm/vision/drawing.hpp"

#include "tests/support/catch.hpp"

namespace drawing_test {

using namespace fastgmm;
using support::names;

TEST_CASE("Each label is painted in its mean color, scaled to 8 bits", "[vision]") {
  const std::uint16_t gray[] = {10 * 257, 30 * 257, 65535, 65535};
  Image<Label> labels(1, 4);
  labels << 2, 2, no_label, 0;
  CHECK(paint(labels, {gray, 4, 1, PixelFormat::mono16}).rgb ==
        std::vector<std::uint8_t>{20, 20, 20, 20, 20, 20, 0, 0, 0, 255, 255, 255});
}

TEST_CASE("A label's mask is 255 on that label and 0 elsewhere, at any width", "[vision]") {
  Image<RegionLabel> labels(1, GENERATE(1, 32, 71));
  for (Index i = 0; i < labels.size(); ++i) labels(i) = i % 3 == 0 ? no_region : 7;
  const Image<std::uint8_t> expected = (labels.array() == no_region).cast<std::uint8_t>() * 255;
  CHECK(label_mask(labels, no_region) == expected);
}

TEST_CASE("Borders are drawn where the label changes", "[vision]") {
  Image<Label> labels = Image<Label>::Zero(3, 3);
  labels.block(1, 1, 2, 2).setOnes();
  Picture picture{3, 3, std::vector<std::uint8_t>(27, 0)};
  draw_borders(picture, labels, {1, 2, 3});
  CHECK(picture.rgb == std::vector<std::uint8_t>{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2,
                                                 3, 1, 2, 3, 0, 0, 0, 1, 2, 3, 0, 0, 0});
  CHECK_THROWS_WITH(draw_borders(picture, Image<Label>(3, 4)), names("the labels' width"));
}

}  // namespace drawing_test
