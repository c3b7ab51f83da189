#include "fastgmm/interop/pcl.hpp"

#include <pcl/point_types.h>

#include "fastgmm/model/mixture.hpp"
#include "tests/support/catch.hpp"

namespace pcl_test {

using namespace fastgmm;

const Mixture<float, 3> mixture{{1, {1, 2, 3}, Eigen::Matrix3f::Identity()},
                                {1, {3, 2, 1}, Eigen::Matrix3f::Identity()}};

TEMPLATE_TEST_CASE("A PCL cloud is read in place, whatever is_dense says", "[pcl]", pcl::PointXYZ,
                   pcl::PointXYZI, pcl::PointXYZRGB, pcl::PointXYZRGBNormal) {
  pcl::PointCloud<TestType> cloud(2, 2);
  cloud.is_dense = true;
  const auto view = point_view(cloud);
  cloud.at(0, 0).getVector3fMap() << 3, 2, 1;
  cloud.at(1, 0).getVector3fMap() << 1, 2, 3;
  cloud.at(0, 1).z = std::numeric_limits<float>::quiet_NaN();
  cloud.at(1, 1).getVector3fMap() << 4, 2, 1;
  CHECK(mixture.predict(view) == Eigen::Vector4i(1, 0, -1, 1));
  cloud.clear();
  CHECK(mixture.predict(point_view(cloud)).size() == 0);
}

TEST_CASE("A point type with its axes out of order is refused", "[pcl]") {
  struct Swapped {
    float x, z, y;
  };
  CHECK_THROWS_WITH(point_view(pcl::PointCloud<Swapped>(1, 1)), support::names("side by side"));
}

}  // namespace pcl_test
