#include "fastgmm/vision/segment.hpp"

#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"

namespace segment_test {

using namespace fastgmm;
using support::Canvas;
using support::names;

TEST_CASE("An image of n flat colors has n classes", "[vision]") {
  const int count = GENERATE(1, 2, 3, 7, 16);
  const double noise = GENERATE(0.0, 0.5, 6.0);
  CAPTURE(count, noise);
  const Segmentation result = segment(support::stripes(count, noise).view());
  REQUIRE(result.model.mixture.size() == count);
  Image<Label> expected(120, 320);
  for (int x = 0; x < 320; ++x) expected.col(x).setConstant(static_cast<Label>(x * count / 320));
  CHECK(support::agreement(support::flat(result.labels), support::flat(expected)) == 1);
}

TEST_CASE("Each pixel gets its likeliest class, the same on every run", "[vision]") {
  const Canvas image = support::scene();
  const Segmentation result = segment(image.view());
  CHECK(result.model.mixture.size() >= 6);
  CHECK(support::flat(result.labels) ==
        support::likeliest(support::to_blobs(result.model.mixture), image.colors()));
  CHECK(segment(image.view()).labels == result.labels);
  SegmentOptions options;
  options.learner.threads = 3;
  CHECK(segment(image.view(), options).labels == result.labels);
}

TEST_CASE("A model learned earlier labels another image", "[vision]") {
  const ColorModel model = segment(support::scene().view()).model;
  const Canvas other = support::scene(50, 2, {1, 1, 1}, 201, 99);
  CHECK(support::flat(segment(other.view(), model).labels) ==
        support::likeliest(support::to_blobs(model.mixture), other.colors()));
}

TEST_CASE("A model labels an image of another depth", "[vision]") {
  const Canvas image = support::stripes(5, 2);
  const Segmentation learned = segment(image.view());
  const Eigen::MatrixXf floats = image.colors().cast<float>() / 255;
  CHECK(segment({floats.data(), image.width, image.height, PixelFormat::rgb32f}, learned.model)
            .labels == learned.labels);
}

TEST_CASE("A ball on a thousandth of the frame gets its own class", "[vision]") {
  for (int place = 20; place < 460; place += 80) {
    Canvas image = support::scene(place, 1, {1, 1, 1}, 640, 480);
    const auto mask = image.add_disc(place + 50, place, 10, {240, 40, 200});
    const Segmentation result = segment(image.view());
    CHECK(support::overlap(result.labels, result.labels(place, place + 50), mask) > 0.95);
  }
}

TEST_CASE("Pixels far from every class can be left without a label", "[vision]") {
  Canvas image = support::scene();
  const ColorModel model = segment(image.view()).model;
  const auto mask = image.add_disc(100, 100, 12, {240, 40, 200});
  SegmentOptions options;
  options.max_distance = 6;
  CHECK(support::overlap(segment(image.view(), model, options).labels, no_label, mask) == 1);
}

TEST_CASE("A preset keeps the defaults for images, and its own settings win", "[vision]") {
  const SegmentOptions defaults;
  SegmentOptions options;
  options.learner = Options::clusters();
  CHECK(options.learner.one_per_cluster);
  CHECK(options.learner.min_gain == defaults.learner.min_gain);
  CHECK(options.learner.min_gain > Options().min_gain);
  CHECK(options.learner.forgetting == 1);

  Options own;
  own.min_gain = 0.2;
  options.learner = own;
  CHECK(options.learner.min_gain == 0.2);
  options.learner.min_gain = 0;
  CHECK(SegmentOptions(options).learner.min_gain == 0);
}

TEST_CASE("A single pixel is one class", "[vision]") {
  const std::uint8_t pixel[] = {10, 200, 30};
  const Segmentation result = segment(ImageView(pixel, 1, 1, PixelFormat::rgb8));
  CHECK(result.labels(0, 0) == 0);
  CHECK(result.model.mixture[0].mean == Eigen::Vector3f(10, 200, 30));
}

TEST_CASE("Misuse of an image names its cause", "[vision]") {
  const Canvas image(8, 4);
  const std::uint8_t* data = image.rgb.data();
  CHECK_THROWS_WITH(ImageView(nullptr, 8, 4, PixelFormat::rgb8), names("null"));
  CHECK_THROWS_WITH(ImageView(data, 0, 4, PixelFormat::rgb8), names("width is 0"));
  CHECK_THROWS_WITH(ImageView(data, 8, 4, PixelFormat::rgb8, 23), names("stride in bytes is 23"));
  CHECK_THROWS_WITH(ImageView(data, 60000, 60000, PixelFormat::rgb8), names("number of pixels"));
  CHECK_THROWS_WITH(image.view().crop({4, 0, 5, 1}), names("region's width is 5"));
  CHECK_THROWS_WITH(image.view().ignoring(image.view()), names("mono8"));
  SegmentOptions options;
  options.sample_size = 0;
  CHECK_THROWS_WITH(segment(image.view(), options), names("sample_size is 0"));
  ColorModel model = segment(image.view()).model;
  model.labels.clear();
  CHECK_THROWS_WITH(segment(image.view(), model), names("number of labels is 0"));
}

}  // namespace segment_test
