#include "fastgmm/vision/cut_out.hpp"
#include "fastgmm/detail/objects/masks.hpp"

#include <limits>

#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/tabletop.hpp"

namespace cut_out_test {

using namespace fastgmm;
using support::add_ball;
using support::as_view;
using support::box_mask;
using support::Canvas;
using support::Mask;
using support::names;
using support::overlap;
using support::scene;

TEST_CASE("An object is cut out to the pixel, at any size", "[objects]") {
  const int scale = GENERATE(1, 3, 20);
  Canvas image = scene(0, 1, {1, 1, 1}, 64 * scale, 48 * scale);
  const Mask ball = add_ball(image, 22 * scale, 25 * scale, 12 * scale);
  const Mask mask = cut_out(image.view(), {8 * scale, 11 * scale, 29 * scale, 29 * scale}).mask;
  REQUIRE(mask.rows() == image.height);
  REQUIRE(mask.cols() == image.width);
  CHECK(overlap(mask, ball) > 0.985);
  CHECK((mask.array() == 0 || mask.array() == 255).all());
}

TEST_CASE("A box may touch or pass the image's edge, or miss the image", "[objects]") {
  constexpr int most = std::numeric_limits<int>::max();
  Canvas image = scene();
  const Mask ball = add_ball(image, 10, 230, 40);
  const Rect box =
      GENERATE_COPY(Rect{0, 185, 56, 55}, Rect{-35, 185, 91, 90}, Rect{56 - most, 185, most, most});
  CHECK(overlap(cut_out(image.view(), box).mask, ball) > 0.97);
  for (const Rect& nowhere : {Rect{320, 0, 50, 50}, Rect{-60, -60, 60, 500}, Rect{9, 9, 0, 0},
                              Rect{most, most, most, most}}) {
    CHECK(cut_out(image.view(), nowhere).mask.isZero());
  }
  CHECK_THROWS_WITH(cut_out(image.view(), {50, 50, -20, 20}), names("box's width is -20"));
}

TEST_CASE("A box around the whole image finds what is apart from its outline", "[objects]") {
  Canvas image = support::stripes(1, 3, 200, 150);
  const Mask ball = add_ball(image, 90, 80, 45);
  CHECK(overlap(cut_out(image.view(), {0, 0, 200, 150}).mask, ball) > 0.97);
}

TEST_CASE("Where nothing stands out, the mask is empty", "[objects]") {
  const double noise = GENERATE(0.0, 2.0, 25.0);
  const double slope = GENERATE(0.0, 0.5);
  const int side = GENERATE(12, 60, 200);
  CAPTURE(noise, slope, side);
  const Canvas wall(320, 240, noise, 1, [=](int x, int) {
    return support::Color{60 + slope * x, 90 + slope * x / 2, 120};
  });
  CHECK(cut_out(wall.view(), {40, 20, side, side}).mask.isZero());
}

TEST_CASE("Any shape of image and box gives a mask within the box", "[objects]") {
  const int width = GENERATE(1, 2, 31, 5000);
  const int height = GENERATE(1, 3, 62);
  const Canvas image = support::stripes(5, 2, width, height);
  for (const Rect& box : {Rect{0, 0, width, height}, Rect{width / 2, height / 2, 1, 1}}) {
    const Mask mask = cut_out(image.view(), box).mask;
    CHECK((mask.array() <= box_mask(image, box).array()).all());
  }
}

TEST_CASE("The mask does not depend on the range of the values", "[objects]") {
  Canvas image = scene();
  const Mask ball = image.add_disc(160, 60, 40, {110, 150, 80});
  const Rect box{114, 14, 93, 93};
  const Mask expected = cut_out(image.view(), box).mask;
  CHECK(overlap(expected, ball) > 0.95);
  const Eigen::MatrixXf floats =
      image.colors().cast<float>() * GENERATE(1e-6F, 1.0F / 255, 1.0F, 1e6F);
  CHECK(overlap(cut_out({floats.data(), 320, 240, PixelFormat::rgb32f}, box).mask, expected) >
        0.99);
  Eigen::Matrix<std::uint16_t, -1, -1> raw =
      (image.colors().array() * 4 + 17000).cast<std::uint16_t>();
  CHECK(overlap(cut_out({raw.data(), 320, 240, PixelFormat::rgb16}, box).mask, expected) > 0.99);
  // One hot pixel must not set the scale.
  raw.col(20 * 320 + 120).setConstant(65535);
  CHECK(overlap(cut_out({raw.data(), 320, 240, PixelFormat::rgb16}, box).mask, expected) > 0.95);
}

TEST_CASE("Pixels that are ignored or not finite are not on the object", "[objects]") {
  Canvas image = scene(0, 1, {1, 1, 1}, 640, 480);
  Mask ball = add_ball(image, 300, 200, 120);
  const Mask hole = box_mask(image, {291, 60, 7, 200});
  ball = (hole.array() == 0).select(ball, 0);
  const Rect box{170, 70, 261, 261};
  Eigen::MatrixXf floats = image.colors().cast<float>();
  for (Index i = 0; i < hole.size(); ++i) {
    if (hole.data()[i] != 0) floats(1, i) = std::numeric_limits<float>::quiet_NaN();
  }
  for (const ImageView& view : {image.view().ignoring(as_view(hole)),
                                ImageView(floats.data(), 640, 480, PixelFormat::rgb32f)}) {
    const Mask mask = cut_out(view, box).mask;
    CHECK(overlap(mask, ball) > 0.98);
    CHECK(overlap(mask, hole) == 0);
  }
  CHECK(cut_out(image.view().ignoring(as_view(box_mask(image, {0, 0, 640, 480}))), box)
            .mask.isZero());
}

TEST_CASE("A stroke moves the whole part that it lies on", "[objects]") {
  Canvas image = support::stripes(1, 3, 320, 240);
  const Mask left = image.add_disc(100, 120, 40, {200, 60, 60});
  const Mask right = image.add_disc(181, 120, 40, {60, 200, 60});
  const Rect box{55, 75, 172, 91};
  REQUIRE(overlap(cut_out(image.view(), box).mask, left + right) > 0.97);
  const Mask stroke = box_mask(image, {170, 120, 25, 1});
  Strokes strokes;
  strokes.background = as_view(stroke);
  CHECK(overlap(cut_out(image.view(), box, strokes).mask, left) > 0.95);

  // The wall goes on beyond the box, so without a stroke the green would be background.
  for (int x = 150; x < 240; x += 10) image.add_disc(x, 60, 14, {60, 200, 60});
  const Mask tip = box_mask(image, {170, 120, 51, 1});
  const Mask mask = cut_out(image.view(), {55, 75, 150, 91}, {as_view(tip), {}}).mask;
  CHECK(mask(120, 220) == 255);
  CHECK(overlap(mask, left + right) > 0.93);
  CHECK_THROWS_WITH(cut_out(image.view().crop({0, 0, 99, 99}), box, strokes),
                    names("mask's width"));
}

TEST_CASE("Depth finds a white box on a white table", "[objects]") {
  support::Tabletop table;
  const Mask truth =
      (table.faces.array() >= std::uint8_t{support::Tabletop::box_top}).cast<std::uint8_t>();
  const Rect tight = detail::marked_box(
      as_view(truth), detail::ImageAccess::mask_channel(as_view(truth), as_view(truth)));
  const Rect box{tight.x - 10, tight.y - 10, tight.width + 20, tight.height + 20};
  const Canvas white = table.white();
  CHECK(cut_out(white.view(), box).mask.isZero());
  CHECK(overlap(cut_out(white.view(), table.depth(), box).mask, truth) > 0.85);
  CHECK_THROWS_WITH(cut_out(white.view(), table.depth().crop(box), box), names("depth's width"));

  table.millimeters.setZero();
  Canvas image = white;
  const Mask ball = add_ball(image, 100, 100, 50);
  CHECK(overlap(cut_out(image.view(), table.depth(), {45, 45, 111, 111}).mask, ball) > 0.97);
}

}  // namespace cut_out_test
