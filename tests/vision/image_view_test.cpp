#include "fastgmm/vision/image_view.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/sources.hpp"

namespace image_view_test {

using namespace fastgmm;
using support::names;

TEST_CASE("A crop of a crop reads the right pixels, and keeps the mask in place", "[vision]") {
  const std::uint8_t gray[] = {0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23};
  const std::uint8_t mask[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9};
  const ImageView view = ImageView(gray, 4, 3, PixelFormat::mono8)
                             .ignoring({mask, 4, 3, PixelFormat::mono8})
                             .crop({1, 0, 3, 3})
                             .crop({1, 1, 2, 2});
  const Eigen::MatrixXd colors = support::colors_of(view);
  REQUIRE(colors.cols() == 4);
  CHECK(colors.row(0).head(3) == Eigen::RowVector3d(12, 13, 22));
  CHECK(!detail::is_finite(colors(0, 3)));
}

TEST_CASE("A row of YUV holds whole pairs of pixels", "[vision]") {
  CHECK(ImageView::row_bytes(PixelFormat::yuyv, 5) == 12);
  CHECK(ImageView::row_bytes(PixelFormat::nv12, 5) == 6);
  CHECK(ImageView::row_bytes(PixelFormat::bgra16, 5) == 40);
}

TEST_CASE("A bad chroma plane or mask is refused by name", "[vision]") {
  const std::uint8_t bytes[16] = {};
  CHECK_THROWS_WITH(ImageView::nv12(bytes, nullptr, 4, 2), names("chroma plane is null"));
  CHECK_THROWS_WITH(ImageView::nv12(bytes, bytes, 4, 2, 0, 3), names("chroma stride"));
  const ImageView image(bytes, 4, 2, PixelFormat::mono8);
  CHECK_THROWS_WITH(image.ignoring(image.crop({0, 0, 3, 2})), names("mask's width is 3"));
}

}  // namespace image_view_test
