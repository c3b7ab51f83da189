#include "fastgmm/vision/label_probability.hpp"
#include "fastgmm/vision/segment.hpp"
#include "fastgmm/vision/segmenter.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"

namespace teaching_test {

using namespace fastgmm;
using support::add_ball;
using support::as_view;
using support::Canvas;
using support::Mask;
using support::names;
using support::overlap;
using support::scene;

Index area(const Segmentation& result, Label label) {
  return (result.labels.array() == label).count();
}

/// A gray wall, and a disc that is shaded from white down to the wall's own gray.
struct PaleBall {
  Canvas frame{320, 240, 3, 1, [](int x, int y) {
                 const double gray =
                     std::hypot(x - 100, y - 100) <= 24 ? 130 + 2.4 * (x - 76) : 130;
                 return support::Color{gray, gray, gray};
               }};
  Mask mask = Canvas(320, 240).add_disc(100, 100, 24, {});
};

TEST_CASE("A label leaves a color that the object shares to the scene", "[video]") {
  const PaleBall ball;
  SegmentOptions options;
  options.color_space = GENERATE(ColorSpace::rgb, ColorSpace::lab);
  const Mask mask =
      GENERATE(false, true) ? support::box_mask(ball.frame, {68, 68, 65, 65}) : ball.mask;
  Segmenter segmenter(options);
  const Label label = segmenter.teach(ball.frame.view(), as_view(mask));
  const Segmentation result = segmenter.update(ball.frame.view());
  CHECK(overlap(result.labels, label, ball.mask) > 0.75);
  CHECK(segment(ball.frame.view(), result.model).labels == result.labels);
  const Image<float> probability = label_probability(ball.frame.view(), result.model, label);
  CHECK(overlap<bool>(probability.array() > 0.5F, true, ball.mask) > 0.75);
  CHECK(overlap(Segmenter(result.model).update(ball.frame.view()).labels, label, ball.mask) > 0.75);
}

TEST_CASE("A tight box around a small ball does not teach the ground in its corners", "[video]") {
  Canvas frame = scene();
  const Mask ball = frame.add_disc(160, 60, 6, {250, 250, 250});
  Segmenter segmenter;
  const Label label =
      segmenter.teach(frame.view(), as_view(support::box_mask(frame, {154, 54, 13, 13})));
  CHECK(overlap(segmenter.update(frame.view()).labels, label, ball) > 0.9);
}

TEST_CASE("One of many like balls teaches them all", "[video]") {
  Canvas frame = scene();
  const Mask first = add_ball(frame, 20, 60, 10);
  Mask all = first;
  for (int i = 1; i < 10; ++i) all += add_ball(frame, 20 + 30 * i, 60 + 12 * i, 10);
  Segmenter segmenter;
  const Label label = segmenter.teach(frame.view(), as_view(first));
  CHECK(overlap(segmenter.update(frame.view()).labels, label, all) > 0.9);
}

TEST_CASE("A label takes another view, and gives up what is excluded", "[video]") {
  Canvas front = scene();
  const Mask red = front.add_disc(60, 60, 15, {240, 20, 20});
  Canvas back = scene();
  const Mask blue = back.add_disc(200, 150, 15, {20, 20, 240});
  Segmenter segmenter;
  const Label label = segmenter.teach(front.view(), as_view(red));
  CHECK(area(segmenter.update(back.view()), label) == 0);
  // Views past the limit on colors are merged.
  for (int i = 0; i < 40; ++i) segmenter.teach(back.view(), as_view(blue), label);
  CHECK(segmenter.model().taught == std::vector{label});
  CHECK(std::count(segmenter.model().labels.begin(), segmenter.model().labels.end(), label) <= 32);
  CHECK(overlap(segmenter.update(back.view()).labels, label, blue) > 0.97);
  CHECK(overlap(segmenter.update(front.view()).labels, label, red) > 0.97);

  Canvas with_decoy = front;
  const Mask decoy = with_decoy.add_disc(250, 60, 30, {222, 26, 18}, 1);
  REQUIRE(overlap(segmenter.update(with_decoy.view()).labels, label, decoy) > 0.5);
  segmenter.exclude(with_decoy.view(), as_view(support::box_mask(front, {240, 58, 20, 3})), label);
  CHECK(overlap(segmenter.update(with_decoy.view()).labels, label, red) > 0.7);

  segmenter.exclude(front.view(), as_view(red), label);
  CHECK(overlap(segmenter.update(front.view()).labels, label, red) < 0.1);
  segmenter.teach(front.view(), as_view(red), label);
  CHECK(overlap(segmenter.update(front.view()).labels, label, red) > 0.9);

  const Mask nothing = Mask::Zero(240, 320);
  CHECK_THROWS_WITH(segmenter.teach(back.view(), as_view(blue), 999), names("label is 999"));
  CHECK_THROWS_WITH(segmenter.exclude(back.view(), as_view(blue), 999), names("label is 999"));
  CHECK_THROWS_WITH(segmenter.exclude(back.view(), as_view(nothing), label),
                    names("no usable pixel"));
  CHECK(overlap(segmenter.update(back.view()).labels, label, blue) > 0.97);
}

/// The gain of frame i, of 60.
double light(const std::string& kind, int i) {
  if (kind == "flicker") return 0.95 + 0.05 * std::sin(2.3 * i * i);
  if (kind == "fade to black") return std::clamp(std::abs(i - 25) / 15.0 - 0.3, 0.0, 1.0);
  return 1 - i / 150.0;
}

TEST_CASE("A taught object outlasts changes of light, also while the camera pans", "[video]") {
  const std::string kind = GENERATE("flicker", "fade to black", "slow dimming");
  const int speed = GENERATE(0, 5);
  SegmentOptions options;
  options.color_space = GENERATE(ColorSpace::rgb, ColorSpace::lab);
  CAPTURE(kind, speed, options.color_space);
  Segmenter segmenter(options);
  Canvas frame = scene();
  const Mask mask = add_ball(frame, 100, 100, 12);
  const Label label = segmenter.teach(frame.view(), as_view(mask));
  for (int i = 1; i < 60; ++i) {
    const double gain = light(kind, i);
    frame = scene(speed * i, static_cast<std::uint64_t>(i), {gain, gain, gain});
    add_ball(frame, 100, 100, 12, {gain, gain, gain});
    const double found = overlap(segmenter.update(frame.view()).labels, label, mask);
    if (i >= 50) CHECK(found > 0.85);
  }
}

TEST_CASE("Taught colors do not drift while the object is away", "[video]") {
  Canvas frame = scene();
  const Mask mask = frame.add_disc(100, 100, 12, {200, 40, 180});
  Segmenter segmenter;
  segmenter.teach(frame.view(), as_view(mask));
  for (int i = 0; i <= 60; ++i) {
    const double gain = light("fade to black", i) * (i < 60 ? light("flicker", i) : 1);
    segmenter.update(scene(0, static_cast<std::uint64_t>(i), {gain, gain, gain}).view());
  }
  const auto& mixture = segmenter.model().mixture;
  CHECK(std::abs(mixture[mixture.size() - 1].mean(0) - 200) < 5);
}

TEST_CASE("A model that is resumed under other light finds its object", "[video]") {
  const auto [saved_in, loaded_in] =
      GENERATE(table<double, double>({{1, 0.6}, {0.6, 1}, {0, 0.8}}));
  const int shift = GENERATE(0, 15);
  const auto lit = [](double gain, int pan) {
    Canvas frame = scene(pan, 1, {gain, gain, gain});
    add_ball(frame, 100, 100, 12, {gain, gain, gain});
    return frame;
  };
  const Mask mask = Canvas(320, 240).add_disc(100, 100, 12, {});
  Segmenter first;
  const Label label = first.teach(lit(1, 0).view(), as_view(mask));
  for (int i = 0; i <= 20; ++i) first.update(lit(1 + (saved_in - 1) * i / 20, 0).view());
  Segmenter second(first.model());
  second.update(lit(loaded_in, shift).view());
  CHECK(overlap(second.update(lit(loaded_in, shift).view()).labels, label, mask) > 0.85);
}

}  // namespace teaching_test
