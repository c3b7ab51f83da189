#include <sensor_msgs/PointCloud2.h>
#include <sensor_msgs/point_cloud2_iterator.h>

#include "fastgmm/interop/ros.hpp"
#include "fastgmm/model/mixture.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sources.hpp"

namespace ros_cloud_test {

using namespace fastgmm;
using sensor_msgs::PointCloud2;
using sensor_msgs::PointField;
using support::names;
using support::points_of;

constexpr std::uint32_t width = 100;
constexpr std::uint32_t height = 7;

/// Axis a of point i is 3 i + a.
Eigen::MatrixXd counting() {
  return Eigen::VectorXd::LinSpaced(3 * width * height, 0, 3 * width * height - 1)
      .reshaped(3, width * height);
}

/// A LiDAR's points of 15 bytes, whose floats are unaligned and out of order.
PointCloud2 scan(std::uint32_t padding) {
  PointCloud2 cloud;
  int offset = addPointField(cloud, "ring", 1, PointField::UINT8, 0);
  for (const char* name : {"z", "x", "y"}) {
    offset = addPointField(cloud, name, 1, PointField::FLOAT32, offset);
  }
  cloud.point_step = static_cast<std::uint32_t>(offset) + 2;
  cloud.width = width;
  cloud.height = height;
  cloud.row_step = width * cloud.point_step + padding;
  cloud.data.assign(height * cloud.row_step, 0xFF);
  for (std::uint32_t i = 0; i < width * height; ++i) {
    const auto x = static_cast<float>(3 * i);
    const float values[] = {x + 2, x, x + 1};
    std::memcpy(&cloud.data[i / width * cloud.row_step + i % width * cloud.point_step + 1], values,
                sizeof values);
  }
  return cloud;
}

TEST_CASE("A cloud that sensor_msgs built is read in place, whatever is_dense says", "[ros]") {
  PointCloud2 cloud;
  cloud.is_dense = 1;
  sensor_msgs::PointCloud2Modifier modifier(cloud);
  modifier.setPointCloud2FieldsByString(2, "xyz", "rgb");
  modifier.resize(3);
  const auto view = point_view(cloud);
  sensor_msgs::PointCloud2Iterator<float> y(cloud, "y");
  *y = 10;
  *++y = std::numeric_limits<float>::quiet_NaN();
  const Mixture<float, 3> mixture{{1, {0, 0, 0}, Eigen::Matrix3f::Identity()},
                                  {1, {0, 10, 0}, Eigen::Matrix3f::Identity()}};
  CHECK(mixture.predict(view) == Eigen::Vector3i(1, -1, 0));
  CHECK_THROWS_WITH(point_view(cloud, {"x", "rgb"}), names("packed color"));
}

TEST_CASE("Fields are found by name, in unaligned points and padded rows", "[ros]") {
  const PointCloud2 cloud = scan(GENERATE(0U, 13U));
  CHECK(points_of(point_view(cloud)) == counting());
  CHECK(points_of(point_view(cloud), support::Access::gather) == counting());
  CHECK(points_of(point_view(cloud, {"y", "ring"})).col(1) == Eigen::Vector2d(4, 255));
}

TEST_CASE("Each of PointField's types is read as its number", "[ros]") {
  const auto check = [](int datatype, auto value) {
    PointCloud2 cloud;
    cloud.width = cloud.height = 1;
    cloud.point_step = static_cast<std::uint32_t>(addPointField(cloud, "v", 1, datatype, 0));
    REQUIRE(cloud.point_step == sizeof value);
    cloud.data.resize(sizeof value);
    std::memcpy(cloud.data.data(), &value, sizeof value);
    CHECK(points_of(point_view<double>(cloud, {"v"}))(0) == static_cast<double>(value));
  };
  check(PointField::INT8, std::int8_t{-100});
  check(PointField::UINT8, std::uint8_t{200});
  check(PointField::INT16, std::int16_t{-30000});
  check(PointField::UINT16, std::uint16_t{60000});
  check(PointField::INT32, std::int32_t{-2000000001});
  check(PointField::UINT32, std::uint32_t{4000000001});
  check(PointField::FLOAT32, 0.1F);
  check(PointField::FLOAT64, 5400000.001);
}

TEST_CASE("A wrong row_step does no harm where the data has no padding", "[ros]") {
  PointCloud2 cloud = scan(0);
  cloud.row_step = GENERATE(0U, width, 15 * width * height);
  CHECK(points_of(point_view(cloud)) == counting());
  cloud.data.push_back(0);
  CHECK_THROWS_WITH(point_view(cloud), names("row_step"));
}

TEST_CASE("A cloud without points is empty, and not an error", "[ros]") {
  CHECK(point_view(PointCloud2()).size() == 0);
}

TEST_CASE("A cloud that cannot be read is refused by name", "[ros]") {
  PointCloud2 cloud = scan(0);
  CHECK_THROWS_WITH(point_view(cloud, {"t"}), names("'t' is missing; it has ring z x y"));
  CHECK_THROWS_WITH(point_view(cloud, {}), names("dimension is 0"));
  std::string cause = "size of the cloud's data";
  SECTION("too short") { cloud.data.pop_back(); }
  SECTION("sizes whose product wraps to zero") {
    cloud.width = cloud.height = cloud.point_step = 0x80000000;
  }
  SECTION("points of no size") {
    cloud.point_step = 0;
    cause = "point_step is 0";
  }
  SECTION("an offset that wraps") {
    cloud.fields[2].offset = 0xFFFFFFFE;
    cause = "'x' ends past the point_step of 15";
  }
  SECTION("an unknown type") {
    cloud.fields[2].datatype = 0;
    cause = "datatype is 0";
  }
  SECTION("the other byte order") {
    cloud.is_bigendian = 1;
    cause = "big-endian";
  }
  CHECK_THROWS_WITH(point_view(cloud), names(cause));
}

}  // namespace ros_cloud_test
