#include "fastgmm/vision/tracker.hpp"

#include "fastgmm/vision/label_statistics.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"

namespace tracker_test {

using namespace fastgmm;
using support::add_ball;
using support::as_view;
using support::Canvas;
using support::Mask;
using support::names;
using support::overlap;
using support::scene;

struct Shot {
  Canvas frame;
  Mask mask;
};

/// The camera pans, while a ball crosses the scene and comes nearer.
Shot shot(int i, int scale = 1, double gain = 1) {
  Canvas frame = scene(2 * i * scale, static_cast<std::uint64_t>(i), {gain, gain, gain},
                       320 * scale, 240 * scale);
  Mask mask = add_ball(frame, (50 + 6 * i) * scale, (80 + 2 * i) * scale, (18 + i / 4) * scale,
                       {gain, gain, gain});
  return {frame, mask};
}

Tracker start() {
  const Shot first = shot(0);
  return {first.frame.view(), as_view(first.mask)};
}

TEST_CASE("A Tracker follows an object from a mask or a box, and measures its mask", "[objects]") {
  Tracker tracker =
      GENERATE(false, true) ? Tracker(shot(0).frame.view(), Rect{29, 59, 43, 43}) : start();
  CHECK(overlap(tracker.track().mask, shot(0).mask) > 0.97);
  for (int i = 1; i < 35; ++i) {
    const Shot next = shot(i);
    const Track& track = tracker.update(next.frame.view());
    REQUIRE(!track.lost);
    CHECK(overlap(track.mask, next.mask) > 0.93);
    CHECK(track.confidence > 0.7);
    CHECK(track.confidence <= 1);
    const auto expected =
        label_statistics(Image<Label>(track.mask.cast<Label>()), next.frame.view())[255];
    CHECK((track.centroid - expected.centroid).norm() < 1e-3);
    CHECK(support::box_mask(next.frame, track.box) == support::box_mask(next.frame, expected.box));
  }
}

TEST_CASE("A hidden object is lost, its occluder is not learned, and it is found again",
          "[objects]") {
  // The wall has one of the ball's colors, or none.
  const support::Color wall = GENERATE(support::Color{40, 40, 140}, support::Color{90, 230, 230});
  Tracker tracker = start();
  support::Random random(1);
  for (int i = 1; i < 40; ++i) {
    Shot next = shot(i);
    for (int y = 0; y < 240; ++y) {
      for (int x = 110; x < 210; ++x) next.frame.set(x, y, wall, 3, random);
    }
    next.mask.middleCols(110, 100).setZero();
    const Track& track = tracker.update(next.frame.view());
    CAPTURE(i);
    CHECK((track.mask.middleCols(110, 100).array() != 0).count() < 60);
    if (next.mask.isZero()) {
      CHECK(track.lost);
      CHECK(track.mask.isZero());
      CHECK(track.confidence == 0);
      CHECK(track.box.width == 0);
    }
    if (i > 32) CHECK(overlap(track.mask, next.mask) > 0.9);
  }
}

TEST_CASE("An object that left is found anywhere, also at another distance", "[objects]") {
  const auto [away, radius] = GENERATE(table<int, int>({{3, 18}, {60, 40}, {60, 9}}));
  CAPTURE(radius);
  Tracker tracker = start();
  tracker.update(shot(1).frame.view());
  const Canvas elsewhere = GENERATE(scene(100), support::stripes(9, 3, 320, 240), Canvas(320, 240));
  for (int i = 0; i < away; ++i) REQUIRE(tracker.update(elsewhere.view()).lost);
  CHECK((tracker.track().centroid - Eigen::Vector2f(56, 82)).norm() < 1);
  Canvas back = scene(40);
  const Mask mask = add_ball(back, 250, 180, radius);
  for (int i = 0; i < 16; ++i) tracker.update(back.view());
  CHECK(overlap(tracker.track().mask, mask) > 0.9);
}

TEST_CASE("A look-alike that was there from the start is not taken for the object", "[objects]") {
  // White balls lie on a gray stand at the top, and the object is one on the grass.
  const auto field = [](int seed, int ball_x) {
    Canvas frame(320, 240, 3, static_cast<std::uint64_t>(seed), [](int, int y) {
      return y < 70 ? support::Color{120, 110, 130} : support::Color{60, 140, 40};
    });
    for (const int x : {50, 160, 270}) frame.add_disc(x, 35, 14, {235, 235, 235});
    const Mask mask = frame.add_disc(ball_x, 170, 14, {235, 235, 235});
    return Shot{frame, mask};
  };
  Tracker tracker(field(0, 100).frame.view(), as_view(field(0, 100).mask));
  for (int i = 1; i < 10; ++i) CHECK(tracker.update(field(i, 999).frame.view()).lost);
  for (int i = 10; i < 16; ++i) tracker.update(field(i, 240).frame.view());
  CHECK(overlap(tracker.track().mask, field(0, 240).mask) > 0.9);
}

TEST_CASE("A plain object that stands still keeps its mask under noise", "[objects]") {
  const auto still = [](int seed) {
    Canvas frame = scene(0, static_cast<std::uint64_t>(seed));
    const Mask mask = frame.add_disc(100, 100, 25, {255, 255, 255}, seed % 4);
    return Shot{frame, mask};
  };
  Tracker tracker(still(0).frame.view(), Rect{72, 72, 57, 57});
  for (int i = 1; i < 20; ++i) tracker.update(still(i).frame.view());
  CHECK(overlap(tracker.track().mask, still(0).mask) > 0.95);
}

TEST_CASE("A Tracker outlasts changes of exposure, format and resolution", "[objects]") {
  Tracker tracker = start();
  for (int i = 1; i < 24; ++i) {
    const Shot next = shot(i, 1 + i / 4 % 3, i < 6 ? 1 : 0.55 + 0.05 * (i % 2));
    const Eigen::MatrixXf floats = next.frame.colors().cast<float>() / 255;
    const Track& track =
        tracker.update(i % 3 == 0 ? ImageView(floats.data(), next.frame.width, next.frame.height,
                                              PixelFormat::rgb32f)
                                  : next.frame.view());
    REQUIRE(track.mask.cols() == next.frame.width);
    CHECK(overlap(track.mask, next.mask) > 0.9);
  }
}

TEST_CASE("Trackers on one frame keep to their own objects, and a copy goes its own way",
          "[objects]") {
  std::vector<Tracker> trackers;
  for (int i = 0; i < 20; ++i) {
    Canvas frame = scene(0, static_cast<std::uint64_t>(i));
    const Mask masks[] = {add_ball(frame, 40 + 8 * i, 70, 20),
                          add_ball(frame, 260 - 8 * i, 125, 20)};
    if (i == 0) {
      for (const Mask& mask : masks) trackers.emplace_back(frame.view(), as_view(mask));
    }
    Tracker copy = trackers[0];
    for (std::size_t k = 0; k < 2; ++k) {
      CHECK(overlap(trackers[k].update(frame.view()).mask, masks[k]) > 0.93);
    }
    CHECK(copy.update(frame.view()).mask == trackers[0].track().mask);
  }
  trackers[1] = std::move(trackers[0]);
  CHECK_THROWS_WITH(trackers[0].track(), names("moved from"));
}

TEST_CASE("A Tracker needs a pixel to start from, and then takes any frame", "[objects]") {
  const Shot first = shot(0);
  const ImageView frame = first.frame.view();
  CHECK_THROWS_WITH(Tracker(frame, as_view(Mask::Zero(240, 320))), names("no usable pixel"));
  CHECK_THROWS_WITH(Tracker(frame.ignoring(as_view(Mask::Ones(240, 320))), as_view(first.mask)),
                    names("no usable pixel"));
  CHECK_THROWS_WITH(Tracker(frame, as_view(Mask::Ones(9, 9))), names("mask's width"));
  CHECK_THROWS_WITH(Tracker(frame, Rect{400, 0, 9, 9}), names("no pixel of the frame"));

  const Rect box = GENERATE(Rect{0, 0, 320, 240}, Rect{319, 239, 1, 1}, Rect{0, 100, 320, 1},
                            Rect{30, 60, 40, 40});
  Tracker tracker(frame, as_view(support::box_mask(first.frame, box)));
  const Mask everything = Mask::Ones(240, 320);
  for (const ImageView& next : {frame, frame.crop({0, 0, 1, 1}), frame.crop({0, 0, 320, 2}), frame,
                                frame.ignoring(as_view(everything)), frame}) {
    const Track& track = tracker.update(next);
    REQUIRE(track.mask.rows() == next.height());
    CHECK(track.lost == track.mask.isZero());
    CHECK(track.centroid.allFinite());
  }
}

TEST_CASE("A warm Tracker allocates nothing, whatever it sees", "[objects]") {
  std::vector<Canvas> frames;
  for (int i = 0; i < 60; ++i) {
    frames.push_back(i % 20 > 14 ? support::stripes(i / 3, 3, 320, 240) : scene(3 * i));
    if (i % 20 < 12) add_ball(frames.back(), 50 + 3 * i, 80 + i, 18 + i);
  }
  const Tracker original = start();
  Tracker tracker = original;
  tracker.update(frames[0].view());
  tracker.update(frames[0].view());
  const long before = support::allocations();
  int lost = 0;
  Eigen::internal::set_is_malloc_allowed(false);
  for (const Canvas& frame : frames) lost += static_cast<int>(tracker.update(frame.view()).lost);
  Eigen::internal::set_is_malloc_allowed(true);
  CHECK(support::allocations() == before);
  CHECK(lost >= 24);
  CHECK(lost < 50);
}

}  // namespace tracker_test
