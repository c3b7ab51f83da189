// Passes input beyond each limit in docs/reference.md and docs/saving.md. Under a memory cap, a
// check that came after the work would throw std::bad_alloc instead of naming the cause.
#include <climits>
#include <cstdint>

#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "fastgmm/interop/ros.hpp"
#include "tests/limits/memory_cap.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/scratch.hpp"

namespace limits_test {

using namespace fastgmm;
using support::names;
using Learner = FastGMM<float, 3>;
using Wide = Mixture<double, Eigen::Dynamic>;

/// This stands in for the memory of a view that is refused, and so never read.
constexpr float unread = 0;
constexpr Intrinsics intrinsics{500, 500, 0, 0};

Mixture<float, 3> of_size(std::size_t size) {
  return Mixture<float, 3>(
      Mixture<float, 3>::Components(size, {1, {0, 0, 0}, Eigen::Matrix3f::Identity()}));
}

Wide of_dimension(std::size_t size, Index dim) {
  return Wide(
      Wide::Components(size, {1, Eigen::VectorXd::Zero(dim), Eigen::MatrixXd::Identity(dim, dim)}));
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST_CASE("The largest image is accepted, and needs more memory than the cap allows", "[limits]") {
  const ColorModel model{ColorSpace::rgb, {}, {}, {}, 0};
  const MemoryCap cap;
  const ImageView largest(&unread, image_side_limit, 4096, PixelFormat::mono8);
  CHECK(Index{largest.width()} * largest.height() == image_pixel_limit);
  if (cap.exemption() == nullptr) {
    CHECK_THROWS_AS(segment(largest, model), std::bad_alloc);
  } else {
    WARN("SKIPPED: the tests of limits run without a memory cap, as " << cap.exemption());
  }
}

TEST_CASE("Too many axes are refused", "[limits]") {
  const MemoryCap cap;
  const auto cause = names("dimension is 1025, but must be from 1 to 1024");
  CHECK_THROWS_WITH(Learner().fit(Eigen::MatrixXf::Zero(dimension_limit + 1, 1 << 24)), cause);
  CHECK_THROWS_WITH(PointView(&unread, 1, dimension_limit + 1), cause);
  CHECK_THROWS_WITH(of_dimension(1, dimension_limit + 1), cause);
  CHECK_THROWS_WITH(PointView(&unread, 1, INT_MAX), names("dimension is 2147483647"));
#if PTRDIFF_MAX > INT_MAX
  // As an int, this would be 3.
  CHECK_THROWS_WITH(Learner().fit(Eigen::MatrixXf::Zero((Index{1} << 32) + 3, 1)),
                    names("dimension is 4294967299"));
#endif
}

TEST_CASE("A view larger than any memory is refused", "[limits]") {
  CHECK_THROWS_WITH(PointView(&unread, Index{PTRDIFF_MAX / 2}, 3), names("size in bytes"));
  CHECK_THROWS_WITH(PointView(&unread, 3, 3, Index{PTRDIFF_MAX / 2}), names("size in bytes"));
}

TEST_CASE("Too many components are refused", "[limits]") {
  const MemoryCap cap;
  CHECK_THROWS_WITH(of_size(component_limit + 1), names("components is 4097"));
  CHECK_THROWS_WITH(joined(of_size(component_limit), of_size(1)), names("components is 4097"));
  SegmentOptions options;
  options.learner.max_components = GENERATE(component_limit + 1, INT_MAX);
  const auto cause = names("max_components is " + std::to_string(options.learner.max_components));
  CHECK_THROWS_WITH(Learner(options.learner), cause);
  CHECK_THROWS_WITH(Segmenter(options), cause);
}

TEST_CASE("Too many threads are refused", "[limits]") {
  const MemoryCap cap;
  Options options;
  options.threads = GENERATE(thread_limit + 1, INT_MAX);
  const auto cause = names("threads is " + std::to_string(options.threads));
  CHECK_THROWS_WITH(Learner(options), cause);
  CHECK_THROWS_WITH(of_size(1).predict(Eigen::Matrix3Xf::Zero(3, 1), options.threads), cause);
}

TEST_CASE("Too large a sample of pixels is refused", "[limits]") {
  const MemoryCap cap;
  SegmentOptions options;
  options.sample_size = INT_MAX;
  CHECK_THROWS_WITH(Segmenter(options), names("sample_size is 2147483647"));
}

TEST_CASE("Points that spread too far or too little are refused", "[limits]") {
  const MemoryCap cap;
  const float scale = GENERATE(0x1p50F, 0x1p-50F);
  const Eigen::Matrix3Xf points = Eigen::RowVectorXf::LinSpaced(100, 0, scale).replicate(3, 1);
  CHECK_THROWS_WITH(Learner().fit(points), names("the spread of the points on an axis"));
}

TEST_CASE("Too large an image is refused, also where its size overflows an int", "[limits]") {
  const MemoryCap cap;
  const auto [width, height, stride, cause] = GENERATE(table<int, int, Index, const char*>({
      {image_side_limit + 1, 1, 0, "width is 65537"},
      {1, image_side_limit + 1, 0, "height is 65537"},
      {INT_MAX, INT_MAX, 0, "width is 2147483647"},
      {image_side_limit, 4097, 0, "pixels is 268500992"},
      {image_side_limit, image_side_limit, 0, "pixels is 4294967296"},
      {2, 2, (1 << 30) + 1, "stride in bytes is 1073741825"},
      {2, image_side_limit, PTRDIFF_MAX, "stride in bytes is"},
  }));
  for (const PixelFormat format : {PixelFormat::rgba32f, PixelFormat::yuyv, PixelFormat::nv12}) {
    CHECK_THROWS_WITH(ImageView(&unread, width, height, format, stride), names(cause));
  }
  CHECK_THROWS_WITH(ImageView::nv12(&unread, &unread, width, height, 0, stride), names(cause));
  CHECK_THROWS_WITH(DepthView(&unread, width, height, intrinsics, stride), names(cause));
}

TEST_CASE("A crop whose end overflows an int is refused", "[limits]") {
  const Rect region{1, 1, INT_MAX, INT_MAX};
  const auto cause = names("the region's width is 2147483647");
  CHECK_THROWS_WITH(ImageView(&unread, 2, 2, PixelFormat::mono8).crop(region), cause);
  CHECK_THROWS_WITH(DepthView(&unread, 2, 2, intrinsics).crop(region), cause);
}

TEST_CASE("Too wide an image of labels is refused", "[limits]") {
  const MemoryCap cap;
  const Image<Label> labels = Image<Label>::Zero(1, image_side_limit + 1);
  CHECK_THROWS_WITH(connected_regions(labels), names("width is 65537"));
}

TEST_CASE("A message whose size wraps to zero is refused", "[limits]") {
  const MemoryCap cap;
  const std::vector<std::uint8_t> data(64);
  const support::ImageMessage image{4096, 1, "mono8", 0, 1U << 20U, data};
  CHECK_THROWS_WITH(image_view(image), names("data is 64, but must be at least 4294967296"));
  // Width × height × point_step is 2^32, and then 2^64.
  const std::uint32_t side = GENERATE(1U << 14U, 1U << 30U);
  const support::CloudMessage cloud{side, side, {{"x", 0, 7}}, false, 16, 0, data};
  CHECK_THROWS_WITH(point_view(cloud, {"x"}), names("the size of the cloud's data is 64"));
}

TEST_CASE("Too large a file is refused without being read", "[limits]") {
  const support::Scratch scratch;
  std::filesystem::resize_file(scratch.write("huge.json", "{"), saved_size_limit + 1);
  const MemoryCap cap;
  CHECK_THROWS_WITH(load_color_model(scratch / "huge.json"), names("larger than 64 MiB"));
}

TEST_CASE("Reading stops at the limits on bytes and values", "[limits]") {
  const MemoryCap cap(256);
  CHECK_THROWS_WITH(load_color_model("/dev/zero"), names("larger than 64 MiB"));
  CHECK_THROWS_WITH(parse_color_model(std::string(saved_size_limit + 1, ' ')),
                    names("larger than 64 MiB"));
  const std::string row = "[" + repeated("0,", component_limit - 1) + "0],";
  CHECK_THROWS_WITH(parse_color_model("[" + repeated(row, component_limit)),
                    names("4194304 values"));
}

TEST_CASE("A document of a shape that no model has is refused", "[limits]") {
  const MemoryCap cap;
  constexpr int many = 1 << 20;
  CHECK_THROWS_WITH(parse_color_model(repeated("[", many)), names("16 levels of nesting"));
  CHECK_THROWS_WITH(parse_color_model(repeated("{\"a\":", many)), names("16 levels of nesting"));
  CHECK_THROWS_WITH(parse_color_model("[" + repeated("0,", many)), names("4096 entries"));
  CHECK_THROWS_WITH(parse_color_model("[" + repeated("{},", many)), names("256 objects"));
}

TEST_CASE("A small file that claims the largest model gets no memory for it", "[limits]") {
  const MemoryCap cap;
  const auto claim = [](int dim) {
    const std::string lists = "[" + repeated("[],", component_limit - 1) + "[]]";
    return parse_mixture<double, Eigen::Dynamic>(
        R"({"format": "fastgmm", "version": 1, "scalar": "float64", "dimension": )" +
        std::to_string(dim) + ", \"weights\": [" + repeated("1,", component_limit - 1) +
        "1], \"means\": " + lists + ", \"covariances\": " + lists + "}");
  };
  CHECK_THROWS_WITH(claim(dimension_limit), names("a list of 0, but needs one of 1024"));
  CHECK_THROWS_WITH(claim(dimension_limit + 1), names("\"dimension\" is 1025"));
}

TEST_CASE("A mixture that could not be loaded again is not saved", "[limits]") {
  const Wide mixture = of_dimension(component_limit, 32);
  const MemoryCap cap;
  CHECK_THROWS_WITH(serialize(mixture), names("the number of values to save"));
}

}  // namespace limits_test
