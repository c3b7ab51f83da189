// Views a pcl::PointCloud in place. It needs PCL's headers, but none of its libraries.
#pragma once

#include <pcl/point_cloud.h>

#include "fastgmm/model/points.hpp"

namespace fastgmm {

/// Views the coordinates of a cloud in place, for a `float` or a `double` mixture. Values are
/// checked as they are read, so `is_dense` does not matter.
/// @tparam Point Any point type with the members `x`, `y` and `z`.
/// @param cloud The cloud. The view is valid until the cloud is resized or destroyed.
/// @return A `PointView` of three axes, whose point i is `cloud[i]`.
/// @throws std::invalid_argument If `x`, `y` and `z` are not adjacent and in that order.
template <class Point>
auto point_view(const pcl::PointCloud<Point>& cloud) {
  using Stored = decltype(Point::x);
  const auto count = static_cast<Index>(cloud.points.size());
  if (count == 0) return PointView<Stored>(nullptr, 0, 3);
  const Point& first = cloud.points.front();
  if (&first.y != &first.x + 1 || &first.z != &first.y + 1) {
    detail::throw_invalid_argument(
        "the point type must hold x, y and z side by side, in that order");
  }
  return PointView<Stored>(&first.x, count, 3, sizeof(Point));
}

}  // namespace fastgmm
