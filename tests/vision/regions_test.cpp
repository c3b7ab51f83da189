#include "fastgmm/vision/regions.hpp"

#include <set>

#include "fastgmm/detail/regions/region_finder.hpp"
#include "fastgmm/vision/connected_components.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/flood_fill.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/tabletop.hpp"

namespace regions_test {

using namespace fastgmm;
using support::Canvas;
using support::Color;
using support::names;

/// The scene has two discs of one color, and a slanted border between two shaded backgrounds.
int shape_at(double u, double v) {
  if (std::hypot(u - 0.25, 0.75 * (v - 0.3)) < 0.1) return 2;
  if (std::hypot(u - 0.7, 0.75 * (v - 0.75)) < 0.07) return 3;
  return v > 0.9 - 0.7 * u ? 1 : 0;
}

Canvas shapes(int width, int height, double noise = 3) {
  return {width, height, noise, 1, [=](int x, int y) {
            static constexpr Color colors[] = {
                {120, 150, 210}, {90, 140, 70}, {210, 70, 50}, {210, 70, 50}};
            const double u = (x + 0.5) / width;
            Color color = colors[shape_at(u, (y + 0.5) / height)];
            for (double& channel : color) channel *= 0.8 + 0.3 * u;
            return color;
          }};
}

/// Counts the pixels whose region differs from that in the middle of their shape.
int misplaced(const Image<RegionLabel>& labels) {
  const auto width = static_cast<int>(labels.cols());
  const auto height = static_cast<int>(labels.rows());
  const RegionLabel of_shape[] = {labels(0, 0), labels(height - 1, width - 1),
                                  labels(height * 3 / 10, width / 4),
                                  labels(height * 3 / 4, width * 7 / 10)};
  int count = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      count += labels(y, x) != of_shape[shape_at((x + 0.5) / width, (y + 0.5) / height)];
    }
  }
  return count;
}

/// Returns tiles of random colors, whose contrast rises from left to right.
Canvas clutter() {
  return {330, 250, 5, 1, [](int x, int y) {
            support::Random random(static_cast<std::uint64_t>((x + y / 5) / 30 + 100 * (y / 25)));
            const double range = 4 + x / 4.0;
            const auto channel = [&] { return 128 + random.uniform(-range, range); };
            return Color{channel(), channel(), channel()};
          }};
}

/// Sums of bytes are exact, so their order changes no bit.
void check_statistics(const Regions& result, const ImageView& image) {
  const auto expected = label_statistics(result.labels, image);
  REQUIRE(result.regions.size() == expected.size());
  const auto corners = [](const Rect& box) {
    return std::array{box.x, box.y, box.width, box.height};
  };
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(result.regions[i].area == expected[i].area);
    CHECK(result.regions[i].centroid == expected[i].centroid);
    CHECK(result.regions[i].mean_color == expected[i].mean_color);
    CHECK(corners(result.regions[i].box) == corners(expected[i].box));
  }
}

TEST_CASE("Regions have the same shapes at every size, with pixel-accurate borders", "[vision]") {
  const auto [width, height] =
      GENERATE(std::pair{80, 60}, std::pair{333, 250}, std::pair{640, 480}, std::pair{3840, 2160});
  CAPTURE(width, height);
  const Regions result = segment_regions(shapes(width, height, width > 640 ? 0 : 3).view());
  CHECK(result.regions.size() == 4);
  // The borders are more than two widths long.
  CHECK(misplaced(result.labels) < width / 20);
}

TEST_CASE("Every SIMD level finds the regions", "[vision]") {
  const Canvas image = shapes(400, 300);
  for (const detail::SimdLevel path : support::paths()) {
    RegionModel model;
    const detail::RegionFinder<false> finder(image.view(), nullptr, 1, 1, path);
    CHECK(misplaced(finder.find(model.colors, model.normals).labels) < 20);
  }
}

TEST_CASE("Each region is connected, and reports its statistics and neighbors", "[vision]") {
  const Canvas image = clutter();
  const Regions result = segment_regions(image.view(), {GENERATE(1.0, 30.0)});
  const auto& labels = result.labels;
  REQUIRE(result.regions.size() > 10);
  REQUIRE(labels == support::flood_fill(labels));
  std::vector<std::set<RegionLabel>> neighbors(result.regions.size());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      for (const RegionLabel other :
           {labels(std::max(y - 1, 0), x), labels(y, std::max(x - 1, 0))}) {
        if (other == labels(y, x)) continue;
        neighbors[other].insert(labels(y, x));
        neighbors[labels(y, x)].insert(other);
      }
    }
  }
  check_statistics(result, image.view());
  for (RegionLabel label = 0; label < result.regions.size(); ++label) {
    const Region& region = result.regions[label];
    CHECK(region.area == (labels.array() == label).count());
    CHECK(region.neighbors == std::vector(neighbors[label].begin(), neighbors[label].end()));
    CHECK(region.points.weight == 0);
  }
}

TEST_CASE("Fineness sets the number of regions, and every run is the same", "[vision]") {
  const Canvas image = clutter();
  const Regions usual = segment_regions(image.view());
  CHECK(segment_regions(image.view(), {0.1}).regions.size() < usual.regions.size());
  CHECK(segment_regions(image.view(), {10}).regions.size() > usual.regions.size());
  CHECK(segment_regions(image.view()).labels == usual.labels);
}

TEST_CASE("Regions have the same bits on any number of threads", "[vision]") {
  const auto [width, height] = GENERATE(std::pair{1283, 961}, std::pair{60000, 19});
  Canvas image = support::scene(0, 1, {1, 1, 1}, width, height);
  const Image<std::uint8_t> mask = image.add_disc(width / 2, height / 2, 200, {});
  const ImageView view = image.view().ignoring({mask.data(), width, height, PixelFormat::mono8});
  const Regions alone = segment_regions(view, {3});
  REQUIRE(alone.regions.size() > 3);
  CHECK(alone.labels == connected_regions(alone.labels).labels);
  for (const int threads : {2, 5}) {
    const Regions shared = segment_regions(view, {3, threads});
    REQUIRE(shared.labels == alone.labels);
    check_statistics(shared, view);
  }
}

TEST_CASE("Only a large image starts a thread", "[vision]") {
  // Starting a thread allocates, and nothing else depends on their number.
  const auto allocations = [](const Canvas& image, int threads) {
    const long before = support::allocations();
    segment_regions(image.view(), {1, threads});
    return support::allocations() - before;
  };
  const Canvas vga = support::stripes(2, 0, 640, 480);
  const Canvas hd = support::stripes(2, 0, 1280, 720);
  CHECK(allocations(vga, 2) == allocations(vga, 1));
  CHECK(allocations(hd, 2) > allocations(hd, 1));
  CHECK_THROWS_WITH(segment_regions(vga.view(), {1, GENERATE(0, 257)}), names("threads"));
}

TEST_CASE("Regions can number more than 65,535", "[vision]") {
  Image<std::uint8_t> board(400, 401);
  for (Index i = 0; i < board.size(); ++i) board(i) = static_cast<std::uint8_t>(i % 2);
  const Canvas image = support::stripes(2, 0, 401, 400);
  const Regions result =
      segment_regions(image.view().ignoring({board.data(), 401, 400, PixelFormat::mono8}));
  REQUIRE(result.regions.size() == 80200);
  CHECK(result.labels(399, 399) == 80199);
  CHECK(result.regions.back().centroid == Vector<float, 2>(399, 399));
}

TEST_CASE("A ball on a thousandth of the frame is a region", "[vision]") {
  Canvas image = support::scene(0, 1, {1, 1, 1}, 640, 480);
  const int x = GENERATE(40, 213, 501);
  const auto ball =
      image.add_disc(x, 20 + x / 2, 10, GENERATE(Color{240, 30, 220}, Color{250, 240, 40}));
  CHECK(support::best_overlap(segment_regions(image.view()).labels, ball) > 0.95);
}

TEST_CASE("A flat image of any shape is one region", "[vision]") {
  const auto [width, height] =
      GENERATE(std::pair{1, 1}, std::pair{2, 3}, std::pair{1, 700}, std::pair{50000, 1},
               std::pair{3, 20000}, std::pair{640, 480});
  const double noise = width == 640 ? GENERATE(0.0, 2.0, 10.0) : 0.0;
  CAPTURE(width, height, noise);
  const Regions result = segment_regions(support::stripes(1, noise, width, height).view());
  REQUIRE(result.regions.size() == 1);
  CHECK(result.regions[0].area == width * height);
}

TEST_CASE("Stripes are regions in tiny and thin images too", "[vision]") {
  const auto [width, height] = GENERATE(std::pair{12, 8}, std::pair{300, 1}, std::pair{900, 2});
  CAPTURE(width, height);
  CHECK(segment_regions(support::stripes(3, 0, width, height).view()).regions.size() == 3);
}

TEST_CASE("Ignored pixels are in no region, and separate the regions around them", "[vision]") {
  Canvas image = support::stripes(2, 2, 640, 480);
  Image<std::uint8_t> mask = image.add_disc(100, 100, 40, {255, 255, 255});
  mask.row(301).setConstant(1);
  const auto masked = image.view().ignoring({mask.data(), 640, 480, PixelFormat::mono8});
  const Regions result = segment_regions(masked);
  CHECK(result.regions.size() == 4);
  CHECK(((result.labels.array() == no_region) == (mask.array() != 0)).all());

  mask.setConstant(1);
  const Regions nothing = segment_regions(masked);
  CHECK(nothing.regions.empty());
  CHECK((nothing.labels.array() == no_region).all());
}

TEST_CASE("A crop gives the regions of its copy", "[vision]") {
  Canvas image = clutter();
  const ImageView copy(image.at(31, 17), 280, 200, PixelFormat::rgb8, 3 * image.width);
  CHECK(segment_regions(image.view().crop({31, 17, 280, 200})).labels ==
        segment_regions(copy).labels);
}

TEST_CASE("Float pixels give the same shapes, and those that are not finite no region",
          "[vision]") {
  std::vector<float> values;
  for (const std::uint8_t byte : shapes(400, 300).rgb) {
    values.push_back(static_cast<float>(byte) / 255);
  }
  values[3 * 410] = NAN;
  values[3 * 420 + 2] = INFINITY;
  const Regions result = segment_regions({values.data(), 400, 300, PixelFormat::rgb32f});
  CHECK(misplaced(result.labels) < 20);
  CHECK((result.labels.array() == no_region).count() == 2);
}

TEST_CASE("A pixel at the limit on values has a region, and one past it none", "[vision]") {
  const auto regions_at = [](float value) {
    return segment_regions({&value, 1, 1, PixelFormat::mono32f}).regions.size();
  };
  const float sign = GENERATE(1.0F, -1.0F);
  CHECK(regions_at(sign * 1e12F) == 1);
  CHECK(regions_at(sign * 1.000001e12F) == 0);
}

TEST_CASE("A frame starts from the last frame's mixture, even after a cut", "[vision]") {
  const Canvas image = shapes(400, 300);
  Regions last = segment_regions(clutter().view());
  const Regions warm = segment_regions(image.view(), {}, last.model);
  CHECK(warm.model.colors[0].mean != segment_regions(image.view()).model.colors[0].mean);
  for (int frame = 0; frame < 5; ++frame) {
    last = segment_regions(image.view(), {}, last.model);
    CHECK(last.regions.size() == 4);
    CHECK(misplaced(last.labels) < 20);
  }
}

TEST_CASE("A start with too many components is cut down, and a bad fineness is refused",
          "[vision]") {
  const Canvas image = clutter();
  std::vector<Component<float, 3>> many;
  many.reserve(200);
  for (int k = 0; k < 200; ++k) {
    many.push_back({1, {static_cast<float>(k), 0, 0}, Matrix<float, 3>::Identity()});
  }
  const Regions result = segment_regions(image.view(), {}, {Mixture<float, 3>(many), {}});
  CHECK(result.model.colors.size() <= detail::most_classes);
  CHECK_THROWS_WITH(segment_regions(image.view(), {GENERATE(0.0, 101.0, double{NAN})}),
                    names("fineness"));
}

}  // namespace regions_test
