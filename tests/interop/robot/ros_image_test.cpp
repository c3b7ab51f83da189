#include <sensor_msgs/Image.h>
#include <sensor_msgs/fill_image.h>
#include <sensor_msgs/image_encodings.h>

#include <numeric>

#include "fastgmm/interop/opencv.hpp"
#include "fastgmm/interop/ros.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sources.hpp"

namespace ros_image_test {

using namespace fastgmm;
using support::colors_of;
using support::names;
namespace encodings = sensor_msgs::image_encodings;

/// Two rows of two pixels, with a value of padding after each row. The values count from 1.
template <class Value>
sensor_msgs::Image counting(const std::string& encoding) {
  const auto row_values = static_cast<std::uint32_t>(2 * encodings::numChannels(encoding) + 1);
  std::vector<Value> values(2 * row_values);
  std::iota(values.begin(), values.end(), Value{1});
  sensor_msgs::Image image;
  sensor_msgs::fillImage(image, encoding, 2, 2, row_values * sizeof(Value), values.data());
  return image;
}

sensor_msgs::Image counting(const std::string& encoding) {
  if (encodings::bitDepth(encoding) == 8) return counting<std::uint8_t>(encoding);
  if (encodings::bitDepth(encoding) == 16) return counting<std::uint16_t>(encoding);
  return counting<float>(encoding);
}

TEST_CASE("Each encoding has the layout that sensor_msgs gives it", "[ros]") {
  using namespace encodings;
  const auto last_pixel_is = [](const Eigen::Vector3d& rgb, const std::vector<std::string>& all) {
    for (const std::string& encoding : all) {
      INFO(encoding);
      CHECK(colors_of(image_view(counting(encoding))).col(3) == rgb);
    }
  };
  last_pixel_is({5, 5, 5}, {MONO8, MONO16, TYPE_8UC1, TYPE_16UC1, TYPE_32FC1});
  last_pixel_is({11, 12, 13}, {RGB8, RGB16});
  last_pixel_is({13, 12, 11}, {BGR8, BGR16, TYPE_8UC3, TYPE_16UC3, TYPE_32FC3});
  last_pixel_is({14, 15, 16}, {RGBA8, RGBA16});
  last_pixel_is({16, 15, 14}, {BGRA8, BGRA16, TYPE_8UC4, TYPE_16UC4, TYPE_32FC4});
}

TEST_CASE("BT.601 red is red in each YUV encoding of ROS 1 and 2", "[ros]") {
  constexpr std::uint8_t y = 81;
  constexpr std::uint8_t u = 90;
  constexpr std::uint8_t v = 240;
  sensor_msgs::Image image;
  image.width = 2;
  image.height = 1;
  std::tie(image.encoding, image.step, image.data) =
      GENERATE_COPY(table<std::string, std::uint32_t, std::vector<std::uint8_t>>(
          {{encodings::YUV422, 4, {u, y, v, y}},
           {"uyvy", 4, {u, y, v, y}},
           {"yuv422_yuy2", 4, {y, u, y, v}},
           {"yuyv", 4, {y, u, y, v}},
           {"nv12", 3, {y, y, 0, u, v, 0}}}));
  CHECK((colors_of(image_view(image)).colwise() - Eigen::Vector3d(255, 0, 0)).norm() < 2);
  image.data.pop_back();
  CHECK_THROWS_WITH(image_view(image), names("size of the image's data"));
}

TEST_CASE("Byte order counts only where values are wider than a byte", "[ros]") {
  sensor_msgs::Image image = counting(encodings::RGB8);
  image.is_bigendian = 1;
  CHECK(colors_of(image_view(image))(0, 0) == 1);
  image = counting(encodings::MONO16);
  image.is_bigendian = 1;
  CHECK_THROWS_WITH(image_view(image), names("big-endian"));
  CHECK_THROWS_WITH(depth_view(image, {1, 1, 0, 0}), names("big-endian"));
}

TEST_CASE("An image that cannot be read is refused by name", "[ros]") {
  CHECK_THROWS_WITH(image_view(counting(encodings::BAYER_RGGB8)),
                    names("'bayer_rggb8'") && names("demosaic"));
  sensor_msgs::Image image = counting(encodings::RGB8);
  image.step = 0;
  CHECK_THROWS_WITH(image_view(image), names("step is 0, but must be at least 6"));
  image.step = 0x80000000;
  CHECK_THROWS_WITH(image_view(image), names("data is 14, but must be at least 4294967296"));
  image.width = 0xFFFFFFFF;
  CHECK_THROWS_WITH(image_view(image), names("width is 4294967295"));
  image.encoding = "nv21\n";
  CHECK_THROWS_WITH(image_view(image), names("'nv21?'"));
}

TEST_CASE("A depth image is millimeters or meters, by its encoding", "[ros]") {
  const auto last_point = [](const std::string& encoding) -> Eigen::Vector3d {
    return support::points_of(depth_view(counting(encoding), {10, 5, 0, 0})).col(3);
  };
  CHECK(last_point(encodings::TYPE_32FC1).isApprox(Eigen::Vector3d(0.5, 1, 5), 1e-6));
  CHECK(last_point(encodings::TYPE_16UC1).isApprox(Eigen::Vector3d(0.5, 1, 5) / 1000, 1e-6));
  CHECK_THROWS_WITH(last_point(encodings::RGB8), names("'rgb8', but must be 16UC1"));
}

}  // namespace ros_image_test
