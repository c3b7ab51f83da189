// Users can declare it before any header.
namespace fastgmm {
class Segmenter;
}

#include "fastgmm/vision/segmenter.hpp"
#include "fastgmm/vision/label_statistics.hpp"
#include "fastgmm/vision/segment.hpp"

#include "tests/support/allocations.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"

namespace segmenter_test {

using namespace fastgmm;
using support::add_ball;
using support::as_view;
using support::Canvas;
using support::scene;

constexpr support::Color pink{240, 40, 200};

double share_equal(const Image<Label>& a, const Image<Label>& b) {
  return (a.array() == b.array()).cast<double>().mean();
}

TEST_CASE("A still scene keeps its classes under sensor noise", "[video]") {
  Segmenter segmenter;
  for (std::uint64_t seed = 0; seed < 4; ++seed) segmenter.update(scene(0, seed).view());
  const Image<Label> before = segmenter.update(scene().view()).labels;
  for (std::uint64_t seed = 10; seed < 30; ++seed) segmenter.update(scene(0, seed).view());
  CHECK(share_equal(segmenter.update(scene().view()).labels, before) > 0.999);
}

TEST_CASE("Labels follow a pan, and a ball that enters keeps its own", "[video]") {
  Segmenter segmenter;
  const Label first_surface = segmenter.update(scene().view()).labels(60, 100);
  Label ball = no_label;
  for (int i = 1; i <= 20; ++i) {
    Canvas frame = scene(4 * i, static_cast<std::uint64_t>(i));
    const auto mask = frame.add_disc(20 + 10 * i, 180, 5, pink);
    const Image<Label>& labels = segmenter.update(frame.view()).labels;
    if (i == 1) ball = labels(180, 30);
    CHECK(support::overlap(labels, ball, mask) > 0.95);
    CHECK(labels(60, 100 - 4 * i) == first_surface);
  }
}

TEST_CASE("Replaying a clip does not add classes", "[video]") {
  Segmenter segmenter;
  const auto play = [&] {
    int classes = 0;
    for (int i = 0; i < 24; ++i) {
      Canvas frame = i < 16 ? scene(6 * i, static_cast<std::uint64_t>(i))
                            : support::stripes(11, 3, 200, 150, static_cast<std::uint64_t>(i));
      add_ball(frame, 20 + 6 * i, 100, 12);
      classes += segmenter.update(frame.view()).model.mixture.size();
    }
    return classes;
  };
  const int first = play();
  for (int replay = 0; replay < 10; ++replay) play();
  CHECK(play() <= first * 11 / 10);
}

TEST_CASE("Three frames after a cut, the fit is as good as a fresh one", "[video]") {
  Segmenter segmenter;
  segmenter.update(scene().view());
  const Canvas other = support::stripes(11, 3, 200, 150);
  for (int i = 0; i < 3; ++i) segmenter.update(other.view());
  const auto likelihood = [&](const ColorModel& model) {
    return support::log_densities(support::to_blobs(model.mixture), other.colors()).mean();
  };
  CHECK(likelihood(segmenter.model()) > likelihood(segment(other.view()).model) - 0.02);
  CHECK(segmenter.model().mixture.size() == 11);
}

TEST_CASE("Labels outlast a step in the light, taught ones too while away", "[video]") {
  SegmentOptions options;
  options.color_space = GENERATE(ColorSpace::rgb, ColorSpace::lab, ColorSpace::chromaticity);
  const support::Color gains =
      GENERATE(support::Color{0.6, 0.6, 0.6}, support::Color{1.05, 0.8, 0.6});
  CAPTURE(options.color_space, gains[0]);
  Segmenter segmenter(options);
  Canvas shown = scene();
  const auto mask = add_ball(shown, 50, 100, 12);
  const Label ball = segmenter.teach(shown.view(), as_view(mask));
  segmenter.update(scene().view());
  const Image<Label> before = segmenter.update(scene().view()).labels;
  CHECK(share_equal(segmenter.update(scene(0, 1, gains).view()).labels, before) > 0.95);
  shown = scene(0, 1, gains);
  const auto back = add_ball(shown, 200, 100, 12, gains);
  CHECK(support::overlap(segmenter.update(shown.view()).labels, ball, back) > 0.9);
}

TEST_CASE("A taught label marks its object, and nothing while that is away", "[video]") {
  Segmenter segmenter;
  Canvas frame = scene();
  auto mask = add_ball(frame, 50, 100, 12);
  segmenter.update(frame.view());
  // A loose rectangle, more than half background.
  if (GENERATE(false, true)) mask.block(82, 32, 37, 37).setConstant(1);
  const Label ball = segmenter.teach(frame.view(), as_view(mask));
  for (int i = 0; i < 30; ++i) {
    frame = scene(3 * i, static_cast<std::uint64_t>(i));
    if (i < 10 || i >= 20) {
      mask = add_ball(frame, 50 + 7 * i, 100, 12);
      CHECK(support::overlap(segmenter.update(frame.view()).labels, ball, mask) > 0.97);
    } else {
      CHECK((segmenter.update(frame.view()).labels.array() == ball).count() == 0);
    }
  }
  Segmenter resumed(segmenter.model());
  CHECK(share_equal(resumed.update(frame.view()).labels, segmenter.update(frame.view()).labels) >
        0.99);
  segmenter.reset();
  CHECK(support::overlap(segmenter.update(frame.view()).labels, ball, mask) > 0.97);
  segmenter.forget(ball);
  CHECK((segmenter.update(frame.view()).labels.array() == ball).count() == 0);
  CHECK_THROWS_WITH(segmenter.forget(ball), support::names("one that teach returned"));
  mask.setZero();
  CHECK_THROWS_WITH(segmenter.teach(frame.view(), as_view(mask)),
                    support::names("no usable pixel"));
}

TEST_CASE("A part of a class can be taught, whenever the Segmenter is frozen", "[video]") {
  const Canvas frame = scene();
  Image<std::uint8_t> mask = Image<std::uint8_t>::Zero(frame.height, frame.width);
  mask.block(20, 20, 12, 12).setConstant(1);
  Segmenter segmenter;
  segmenter.update(frame.view());
  segmenter.freeze(GENERATE(false, true));
  const Label taught = segmenter.teach(frame.view(), as_view(mask));
  segmenter.freeze();
  CHECK((segmenter.update(frame.view()).labels.block(20, 20, 12, 12).array() == taught).count() >
        125);
}

TEST_CASE("A frozen Segmenter labels with its model, and a reset one starts anew", "[video]") {
  Segmenter segmenter;
  const ColorModel model = segmenter.update(scene().view()).model;
  const Canvas other = support::stripes(3, 2);
  segmenter.freeze();
  CHECK(segmenter.update(other.view()).labels == segment(other.view(), model).labels);
  segmenter.freeze(false);
  segmenter.reset();
  const auto& labels = segmenter.update(other.view()).model.labels;
  CHECK(labels.size() == 3);
  CHECK(std::find_first_of(labels.begin(), labels.end(), model.labels.begin(),
                           model.labels.end()) == labels.end());
}

TEST_CASE("After a cut, a label that goes on still means its color", "[video]") {
  Segmenter segmenter;
  const Canvas before = scene();
  const auto old = label_statistics(segmenter.update(before.view()).labels, before.view());
  const Canvas after = support::stripes(7, 2, 320, 240);
  for (int i = 0; i < 2; ++i) segmenter.update(after.view());
  const auto now = label_statistics(segmenter.update(after.view()).labels, after.view());
  Index misled = 0;
  for (std::size_t label = 0; label < std::min(old.size(), now.size()); ++label) {
    const bool jumped = (now[label].mean_color - old[label].mean_color).norm() > 40;
    if (old[label].area > 0 && jumped) misled += now[label].area;
  }
  CHECK(misled == 0);
}

TEST_CASE("A change of frame size or depth keeps the labels", "[video]") {
  Segmenter segmenter;
  const Label first = segmenter.update(support::stripes(4, 2).view()).labels(0, 0);
  const Canvas small = support::stripes(4, 2, 90, 70);
  const Image<Label> labels = segmenter.update(small.view()).labels;
  CHECK(labels.rows() == 70);
  CHECK(labels(0, 0) == first);
  const Eigen::MatrixXf floats = small.colors().cast<float>() / 255;
  CHECK(segmenter.update({floats.data(), 90, 70, PixelFormat::rgb32f}).labels == labels);
}

TEST_CASE("A frame that is all masked, or a callback that throws, changes nothing", "[video]") {
  bool fails = false;
  SegmentOptions options;
  options.learner.callback = [&](const Progress&) {
    return fails ? throw std::runtime_error("stop") : true;
  };
  Segmenter segmenter(options);
  segmenter.update(scene().view());
  Segmenter undisturbed = segmenter;
  const Image<std::uint8_t> everything = Image<std::uint8_t>::Ones(240, 320);
  CHECK((segmenter.update(scene().view().ignoring(as_view(everything))).labels.array() == no_label)
            .all());
  fails = true;
  CHECK_THROWS_WITH(segmenter.update(scene(0, 1, {0.5, 0.5, 0.5}).view()), "stop");
  fails = false;
  const Canvas next = scene(9, 2, {0.9, 0.9, 0.9});
  CHECK(segmenter.update(next.view()).labels == undisturbed.update(next.view()).labels);
}

TEST_CASE("A Segmenter that was moved from says so, until it is assigned to", "[video]") {
  std::vector<Segmenter> both(2);
  const Image<Label> labels = both[0].update(scene().view()).labels;
  both[1] = std::move(both[0]);
  CHECK_THROWS_WITH(both[0].update(scene().view()), support::names("moved from"));
  both[0] = both[1];
  CHECK(share_equal(both[0].update(scene().view()).labels, labels) > 0.99);
}

TEST_CASE("A warm Segmenter allocates nothing, whatever it sees", "[video]") {
  std::vector<Canvas> frames;
  for (int i = 0; i < 40; ++i) {
    frames.push_back(i % 10 < 6 ? scene(20 * i, 1, {1, i % 3 == 0 ? 0.7 : 1, 1})
                                : support::stripes(1 + i * 2 / 3, 3, 320, 240));
    if (i % 4 == 0) add_ball(frames.back(), 20 + 6 * i, 100, 12);
  }
  SegmentOptions options;
  const std::string variant = GENERATE("default", "lab", "past", "clusters", "taught");
  CAPTURE(variant);
  if (variant == "lab") options.color_space = ColorSpace::lab;
  if (variant == "clusters") options.learner = Options::clusters();
  if (variant == "past") {
    options.learner.forgetting = 0.5;
    // The past would otherwise pile up more than the 48 classes that are reserved.
    options.learner.max_components = 36;
  }
  const Segmenter original(options);
  Segmenter segmenter = original;
  const Canvas blank(320, 240);
  if (variant == "taught") {
    // A part of a surface has rivals, and the ball has none.
    segmenter.teach(frames[0].view(), as_view(support::box_mask(blank, {30, 30, 40, 40})));
    segmenter.teach(frames[0].view(), as_view(support::box_mask(blank, {5, 85, 30, 30})));
  }
  segmenter.update(blank.view());
  segmenter.update(blank.view());
  const long before = support::allocations();
  Eigen::internal::set_is_malloc_allowed(false);
  for (const Canvas& frame : frames) segmenter.update(frame.view());
  Eigen::internal::set_is_malloc_allowed(true);
  const long after = support::allocations();
  CHECK(before > 0);
  CHECK(after == before);
}

}  // namespace segmenter_test
