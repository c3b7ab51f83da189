#include "fastgmm/vision/connected_components.hpp"

#include "fastgmm/vision/drawing.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/flood_fill.hpp"

namespace connected_components_test {

using namespace fastgmm;
using support::names;

/// Each pixel repeats a neighbor with the probability `stickiness`. One in four has no label.
template <class Value>
Image<Value> speckle(int width, int height, double stickiness) {
  support::Random random(7);
  Image<Value> labels(height, width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const double draw = random.uniform(0, 1);
      labels(y, x) = static_cast<Value>(static_cast<int>(random.uniform(0, 4)) - 1);
      if (draw < stickiness && x > 0) labels(y, x) = labels(y, x - 1);
      if (draw < stickiness / 2 && y > 0) labels(y, x) = labels(y - 1, x);
    }
  }
  return labels;
}

TEMPLATE_TEST_CASE("Connected components match those of a flood fill", "[vision]", Label,
                   RegionLabel) {
  const int width = GENERATE(1, 8, 9, 131);
  const int height = GENERATE(1, 57);
  const double stickiness = GENERATE(0.0, 0.7, 0.98);
  const int min_area = GENERATE(0, 5);
  CAPTURE(width, height, stickiness, min_area);
  const Image<TestType> labels = speckle<TestType>(width, height, stickiness);
  CHECK(connected_regions(labels, min_area).labels ==
        support::flood_fill(labels, static_cast<std::size_t>(min_area)));
}

TEST_CASE("A blob reports its label, area, centroid and box", "[vision]") {
  Image<Label> labels = Image<Label>::Constant(20, 30, no_label);
  labels.block(2, 3, 4, 10).setConstant(9);
  labels(6, 13) = 9;  // Touches only at a corner.
  labels.block(10, 0, 2, 2).setConstant(4);
  const auto blobs = connected_regions(labels, 2).blobs;
  REQUIRE(blobs.size() == 2);
  CHECK(blobs[0].label == 9);
  CHECK(blobs[0].area == 40);
  CHECK(blobs[0].centroid == Vector<float, 2>(7.5F, 3.5F));
  const auto [x, y, width, height] = blobs[0].box;
  CHECK(std::array{x, y, width, height} == std::array{3, 2, 10, 4});
  CHECK(blobs[1].label == 4);
}

TEST_CASE("The blobs of a label's mask are that label's blobs", "[vision]") {
  const Image<Label> labels = speckle<Label>(40, 30, 0.7);
  const Image<Label> only_one = (labels.array() == 1).select(labels, no_label);
  CHECK(connected_regions(label_mask(labels, 1)).labels == support::flood_fill(only_one));
}

TEST_CASE("Blobs can number more than 65,535", "[vision]") {
  Image<Label> board(300, 301);
  for (Index i = 0; i < board.size(); ++i) board(i) = static_cast<Label>(i % 2);
  const auto result = connected_regions(board);
  CHECK(result.blobs.size() == 90300);
  CHECK(result.labels(299, 300) == 90299);
}

TEST_CASE("An empty image has no blobs, and a negative min_area is refused", "[vision]") {
  CHECK(connected_regions(Image<Label>()).blobs.empty());
  CHECK_THROWS_WITH(connected_regions(Image<Label>(), -1), names("min_area"));
}

}  // namespace connected_components_test
