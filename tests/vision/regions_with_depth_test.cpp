#include "fastgmm/detail/regions/region_finder.hpp"
#include "fastgmm/vision/regions.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/flood_fill.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/tabletop.hpp"

namespace regions_with_depth_test {

using namespace fastgmm;
using support::best_overlap;
using support::Canvas;
using support::names;
using support::Tabletop;

void check_faces(const Image<RegionLabel>& labels, const Tabletop& scene) {
  CHECK(labels.maxCoeff() + 1 == Tabletop::face_count);
  for (int face = 0; face < Tabletop::face_count; ++face) {
    CAPTURE(face);
    CHECK(best_overlap(labels, scene.mask(face)) > (face <= Tabletop::wall ? 0.98 : 0.85));
  }
}

TEST_CASE("Depth separates a white box from a white table, which stays one region", "[vision]") {
  const int width = GENERATE(320, 640, 1280);
  const double noise = GENERATE(0.0, 0.0015);
  CAPTURE(width, noise);
  const Tabletop scene(noise, width, width * 3 / 4);
  const Regions result = segment_regions(scene.white().view(), scene.depth());
  check_faces(result.labels, scene);
  CHECK(result.labels == support::flood_fill(result.labels));
}

TEST_CASE("Every SIMD level finds the surfaces", "[vision]") {
  const Tabletop scene;
  const Canvas image = scene.white();
  const DepthView depth = scene.depth();
  for (const detail::SimdLevel path : support::paths()) {
    RegionModel model;
    const detail::RegionFinder<true> finder(image.view(), &depth, 1, 1, path);
    check_faces(finder.find(model.colors, model.normals).labels, scene);
  }
}

TEST_CASE("A depth jump separates parallel surfaces at any fineness, to the pixel", "[vision]") {
  const Canvas image = support::stripes(1, 2, 640, 480);
  Image<float> meters = Image<float>::Constant(480, 640, 1);
  meters.block(101, 203, 150, 171).setConstant(GENERATE(0.5F, 0.9F));
  const DepthView depth(meters.data(), 640, 480, {525, 525, 319.5, 239.5});
  const Regions result = segment_regions(image.view(), depth, {GENERATE(0.01, 1.0)});
  CHECK(result.regions.size() == 2);
  CHECK(best_overlap(result.labels,
                     Image<std::uint8_t>((meters.array() < 1).cast<std::uint8_t>())) > 0.999);
}

TEST_CASE("A shallow crease separates two large planes", "[vision]") {
  // Each leans 12° from the image plane, and they meet at x = 0, z = 1.
  Image<float> meters(480, 640);
  const float lean = GENERATE(-0.21F, 0.21F);
  Image<std::uint8_t> left = Image<std::uint8_t>::Zero(480, 640);
  left.leftCols(320).setOnes();
  for (int x = 0; x < 640; ++x) {
    meters.col(x).setConstant(1 / (1 - lean * std::abs(static_cast<float>(x) - 319.5F) / 525));
  }
  const Regions result = segment_regions(support::stripes(1, 2, 640, 480).view(),
                                         {meters.data(), 640, 480, {525, 525, 319.5, 239.5}});
  CHECK(result.regions.size() == 2);
  CHECK(best_overlap(result.labels, left) > 0.98);
}

TEST_CASE("A floor seen from low down is one region, up to a far wall", "[vision]") {
  constexpr float camera_height = 0.3F;
  Image<float> meters = Image<float>::Constant(480, 640, 8);
  Image<std::uint8_t> floor = Image<std::uint8_t>::Zero(480, 640);
  for (int y = 260; y < 480; ++y) {
    meters.row(y).setConstant(525 * camera_height / (static_cast<float>(y) - 239.5F));
    floor.row(y).setOnes();
  }
  const Regions result = segment_regions(support::stripes(1, 2, 640, 480).view(),
                                         {meters.data(), 640, 480, {525, 525, 319.5, 239.5}});
  CHECK(result.regions.size() == 2);
  CHECK(best_overlap(result.labels, floor) > 0.96);
}

TEST_CASE("Color still separates a flat object from the surface under it", "[vision]") {
  const Tabletop scene;
  Canvas image = scene.white();
  const auto coaster = image.add_disc(150, 350, GENERATE(10, 50), {200, 40, 40});
  CHECK(best_overlap(segment_regions(image.view(), scene.depth()).labels, coaster) > 0.95);
}

TEST_CASE("Missing depth forms no region, and adds no point to a region's Gaussian", "[vision]") {
  const Tabletop scene;
  Image<float> meters = scene.millimeters.cast<float>() / 1000;
  const float missing = GENERATE(0.0F, NAN, INFINITY, -1.0F, std::numeric_limits<float>::max());
  Image<bool> holes = Image<bool>::Constant(480, 640, false);
  holes.block(300, 50, 90, 120).setConstant(true);
  for (Index i = 0; i < holes.size(); i += 97) holes(i) = true;
  for (Index i = 0; i < holes.size(); ++i) {
    if (holes(i)) meters(i) = missing;
  }
  const Regions result =
      segment_regions(scene.white().view(), {meters.data(), 640, 480, scene.camera});
  check_faces(result.labels, scene);

  for (RegionLabel label = 0; label < result.regions.size(); ++label) {
    std::vector<double> values;
    for (int y = 0; y < 480; ++y) {
      for (int x = 0; x < 640; ++x) {
        const double z = meters(y, x);
        if (result.labels(y, x) != label || holes(y, x)) continue;
        const auto& [fx, fy, cx, cy] = scene.camera;
        values.insert(values.end(), {(x - cx) / fx * z, (y - cy) / fy * z, z});
      }
    }
    const Eigen::Map<Eigen::MatrixXd> points(values.data(), 3,
                                             static_cast<Index>(values.size() / 3));
    const auto count = static_cast<double>(points.cols());
    const Eigen::VectorXd mean = points.rowwise().mean();
    const Eigen::MatrixXd centered = points.colwise() - mean;
    const auto found = result.regions[label].points.cast<double>();
    CHECK(found.weight == count);
    CHECK(found.mean.isApprox(mean, 1e-5));
    CHECK(found.covariance.isApprox(centered * centered.transpose() / count, 1e-4));
  }
}

TEST_CASE("Regions with depth have the same bits on any number of threads", "[vision]") {
  const Tabletop scene(0.0015, 1283, 962);
  const Canvas image = scene.white();
  const Regions alone = segment_regions(image.view(), scene.depth());
  const Regions shared = segment_regions(image.view(), scene.depth(), {1, GENERATE(2, 5)});
  check_faces(shared.labels, scene);
  REQUIRE(shared.labels == alone.labels);
  for (std::size_t i = 0; i < alone.regions.size(); ++i) {
    const auto& [weight, mean, covariance] = shared.regions[i].points;
    CHECK(weight == static_cast<float>(shared.regions[i].area));
    CHECK(mean == alone.regions[i].points.mean);
    CHECK(covariance == alone.regions[i].points.covariance);
  }
}

TEST_CASE("Without any depth, color decides", "[vision]") {
  const auto [width, height] = GENERATE(std::pair{1, 1}, std::pair{300, 1}, std::pair{320, 240});
  const Canvas image = support::stripes(std::min(width, 3), 0, width, height);
  const Image<std::uint16_t> zeros = Image<std::uint16_t>::Zero(height, width);
  const Regions result =
      segment_regions(image.view(), {zeros.data(), width, height, {300, 300, 0, 0}});
  CHECK(result.labels == segment_regions(image.view()).labels);
  CHECK(result.regions[0].points.weight == 0);
  CHECK(result.regions[0].points.mean.isZero());
}

TEST_CASE("Surfaces are found in a crop, under a mask, and from the last frame", "[vision]") {
  const Tabletop scene;
  const Canvas image = scene.white();
  const Image<std::uint8_t> wall = scene.mask(Tabletop::wall);
  const Rect window{200, 30, 430, 400};
  const ImageView view =
      image.view().ignoring({wall.data(), 640, 480, PixelFormat::mono8}).crop(window);
  const Regions first = segment_regions(view, scene.depth().crop(window));
  CHECK(first.regions.size() == Tabletop::face_count - 1);
  check_faces(segment_regions(image.view(), scene.depth(), {}, first.model).labels, scene);
}

TEST_CASE("Depth of another size than the image is refused", "[vision]") {
  const float meters[12] = {};
  const Intrinsics camera{500, 500, 1, 1};
  const Canvas image(4, 3);
  CHECK_THROWS_WITH(segment_regions(image.view(), {meters, 3, 3, camera}),
                    names("the depth's width"));
  CHECK_THROWS_WITH(segment_regions(image.view(), {meters, 4, 2, camera}),
                    names("the depth's height"));
}

}  // namespace regions_with_depth_test
