// Turns labeled points into a colored cloud, and into a picture.
#pragma once

#include <pcl/PCLPointCloud2.h>

#include <algorithm>
#include <cstring>
#include <tuple>
#include <vector>

#include "examples/common/plot.hpp"
#include "fastgmm/model/mixture.hpp"

namespace examples {

template <class Scalar>
using CloudPoints = fastgmm::Matrix<Scalar, 3, Eigen::Dynamic>;

/// Returns the points that have a label, each with that label and its color.
template <class Scalar>
pcl::PCLPointCloud2 colored_cloud(const CloudPoints<Scalar>& points,
                                  const fastgmm::Vector<int>& labels) {
  using Field = pcl::PCLPointField;
  constexpr std::uint8_t type = std::is_same_v<Scalar, float> ? Field::FLOAT32 : Field::FLOAT64;
  constexpr std::uint32_t size = sizeof(Scalar);
  pcl::PCLPointCloud2 cloud;
  cloud.fields = {{"x", 0, type, 1},
                  {"y", size, type, 1},
                  {"z", 2 * size, type, 1},
                  {"rgb", 3 * size, Field::FLOAT32, 1},
                  {"label", 3 * size + 4, Field::UINT32, 1}};
  cloud.point_step = 3 * size + 8;
  cloud.height = 1;
  cloud.width = static_cast<std::uint32_t>((labels.array() >= 0).count());
  cloud.row_step = cloud.width * cloud.point_step;
  cloud.is_dense = 1;
  cloud.data.resize(std::size_t{cloud.width} * cloud.point_step);
  std::uint8_t* out = cloud.data.data();
  for (fastgmm::Index i = 0; i < labels.size(); ++i) {
    if (labels(i) < 0) continue;
    std::memcpy(out, &points(0, i), 3 * size);
    std::memcpy(out + 3 * size, color_of(labels(i)).val, 3);
    std::memcpy(out + 3 * size + 4, &labels(i), 4);
    out += cloud.point_step;
  }
  return cloud;
}

/// Returns the order of drawing in which near points hide far ones.
template <class Scalar>
std::vector<fastgmm::Index> far_to_near(const CloudPoints<Scalar>& points,
                                        const fastgmm::Vector<int>& labels, int axis,
                                        bool higher_is_nearer) {
  std::vector<fastgmm::Index> order;
  for (fastgmm::Index point = 0; point < labels.size(); ++point) {
    if (labels(point) >= 0) order.push_back(point);
  }
  std::sort(order.begin(), order.end(),
            [&](fastgmm::Index a, fastgmm::Index b) { return points(axis, a) < points(axis, b); });
  if (!higher_is_nearer) std::reverse(order.begin(), order.end());
  return order;
}

/// Plots a view along each axis, with the points above and the components below. With
/// `from_camera`, y points down.
template <class Scalar>
cv::Mat plot_cloud(const CloudPoints<Scalar>& points, const fastgmm::Vector<int>& labels,
                   const fastgmm::Mixture<Scalar, 3>& mixture, bool from_camera) {
  const double radius = points.cols() < 100000 ? 1.2 : 0;
  std::vector<cv::Mat> views;
  for (const auto& [i, j, higher_is_nearer] :
       {std::tuple{0, 1, !from_camera}, std::tuple{0, 2, false}, std::tuple{1, 2, true}}) {
    Axis across = Axis::around({"xyz"[i]}, points.row(i));
    Axis up = Axis::around({"xyz"[j]}, points.row(j));
    const double half = std::max(across.span(), up.span()) / 2;
    for (Axis* axis : {&across, &up}) {
      *axis = {axis->name, axis->at(0.5) - half, axis->at(0.5) + half};
    }
    up.reversed = from_camera && j == 1;
    Plot above("Points, by component", across, up);
    for (const fastgmm::Index point : far_to_near(points, labels, 3 - i - j, higher_is_nearer)) {
      above.dot(points(i, point), points(j, point), color_of(labels(point)), radius);
    }
    Plot below(std::to_string(mixture.size()) + " components, at two deviations", across, up);
    for (int k = 0; k < mixture.size(); ++k) below.ellipse(mixture[k], i, j, color_of(k));
    cv::vconcat(above.image(), below.image(), views.emplace_back());
  }
  cv::Mat sheet;
  cv::hconcat(views, sheet);
  return sheet;
}

}  // namespace examples
