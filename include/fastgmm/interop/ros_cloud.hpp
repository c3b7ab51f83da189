// Views a sensor_msgs PointCloud2 as a source of points.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "fastgmm/detail/io/byte_order.hpp"
#include "fastgmm/detail/io/ros_cloud_layout.hpp"
#include "fastgmm/model/points.hpp"

namespace fastgmm {

/// A view of a PointCloud2 whose named fields are the axes of points, as `point_view` returns it.
/// Point i is column i % width of row i / width. Values are checked as they are read, so `is_dense`
/// does not matter.
/// @tparam Scalar The mixture's scalar type, to which every field is converted.
template <class Scalar>
class CloudView final : public PointSource<Scalar> {
 public:
  /// Views a message in place.
  /// @tparam Message `PointCloud2` of ROS 1 or ROS 2, or `pcl::PCLPointCloud2`.
  /// @param cloud The message, which must outlive the view.
  /// @param names The fields to read, in the order of the axes.
  /// @throws std::invalid_argument If the cloud has points, and a field is missing, is packed
  /// color, has an unsupported type or ends past `point_step`, or the data is too short for the
  /// stated layout or is not in the machine's byte order.
  template <class Message>
  CloudView(const Message& cloud, const std::vector<std::string>& names)
      : CloudView(cloud, names, detail::checked_row_step(cloud)) {}

  /// Writes a batch of consecutive points, as `PointSource::decode` specifies.
  /// @param first The index of the first point.
  /// @param count The number of points, at most `max_batch_size`.
  /// @param[out] rows One row for each field, `row_stride` values apart.
  void decode(Index first, int count, Scalar* rows) const override {
    for (int lane = 0; lane < count;) {
      const Index index = first + lane;
      const auto length = static_cast<int>(std::min<Index>(count - lane, width_ - index % width_));
      const std::uint8_t* start = point(index);
      copy([start, step = point_step_](int i) { return start + i * step; }, length, rows + lane);
      lane += length;
    }
  }

  /// Writes a batch of chosen points, as `PointSource::gather` specifies.
  /// @param indices `count` indices, each below `size()`.
  /// @param count The number of points, at most `max_batch_size`.
  /// @param[out] rows One row for each field, `row_stride` values apart.
  void gather(const Index* indices, int count, Scalar* rows) const override {
    copy([this, indices](int i) { return point(indices[i]); }, count, rows);
  }

 private:
  template <class Message>
  CloudView(const Message& cloud, const std::vector<std::string>& names, std::uint64_t row_step)
      : PointSource<Scalar>(static_cast<Index>(std::uint64_t{cloud.width} * cloud.height),
                            static_cast<Index>(names.size())),
        data_(cloud.data.data()),
        width_(static_cast<Index>(cloud.width)),
        point_step_(static_cast<Index>(cloud.point_step)),
        row_step_(static_cast<Index>(row_step)) {
    // Drivers publish a scan without returns as a message without fields.
    if (this->size() == 0) return;
    detail::require_native_order(cloud.is_bigendian != 0);
    for (const std::string& name : names) fields_.push_back(detail::find_field(cloud, name));
    // Without padding, the whole cloud can be read as one row.
    if (row_step_ == width_ * point_step_) width_ = this->size();
  }

  const std::uint8_t* point(Index index) const {
    if (index < width_) return data_ + index * point_step_;
    return data_ + index / width_ * row_step_ + index % width_ * point_step_;
  }

  template <class PointOf>
  void copy(PointOf point_of, int count, Scalar* rows) const {
    for (const detail::CloudField field : fields_) {
      detail::with_field_type(field.datatype, [&](auto value) {
        for (int i = 0; i < count; ++i) {
          std::memcpy(&value, point_of(i) + field.offset, sizeof value);
          rows[i] = static_cast<Scalar>(value);
        }
      });
      rows += PointSource<Scalar>::row_stride;
    }
  }

  const std::uint8_t* data_;
  Index width_;
  Index point_step_;
  Index row_step_;
  std::vector<detail::CloudField> fields_;
};

/// Views the named fields of a cloud message in place, as points.
/// @tparam Scalar The scalar type of the mixture that will read them.
/// @tparam Message `PointCloud2` of ROS 1 or ROS 2, or `pcl::PCLPointCloud2`.
/// @param cloud The message, which must outlive the view.
/// @param fields The fields to read, in the order of the axes.
/// @return A source of width × height points, which is empty if the message is.
/// @throws std::invalid_argument If the cloud has points, and a field is missing, is packed color,
/// has an unsupported type or ends past `point_step`, or the data is too short for the stated
/// layout or is not in the machine's byte order.
template <class Scalar = float, class Message, class = decltype(Message::point_step)>
CloudView<Scalar> point_view(const Message& cloud,
                             const std::vector<std::string>& fields = {"x", "y", "z"}) {
  return {cloud, fields};
}

}  // namespace fastgmm
