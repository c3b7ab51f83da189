// A sensor_msgs PointCloud2 as a source of points.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "fastgmm/detail/io/byte_order.hpp"
#include "fastgmm/detail/io/excerpt.hpp"
#include "fastgmm/model/points.hpp"

namespace fastgmm {
namespace detail {

/// Calls `visit` with a zero of the type that a PointField's datatype stands for.
template <class Visit>
void with_field_type(int datatype, const Visit& visit) {
  switch (datatype) {
    case 1: return visit(std::int8_t{});
    case 2: return visit(std::uint8_t{});
    case 3: return visit(std::int16_t{});
    case 4: return visit(std::uint16_t{});
    case 5: return visit(std::int32_t{});
    case 6: return visit(std::uint32_t{});
    case 7: return visit(float{});
    case 8: return visit(double{});
    default: throw_out_of_range_argument("a field's datatype", datatype, 1, 8);
  }
}

/// Returns the bytes from one row to the next. Sizes have 32 bits, so a product of two fits in 64;
/// the third factor is checked by dividing.
template <class Message>
std::uint64_t checked_row_step(const Message& cloud) {
  const std::uint64_t size = cloud.data.size();
  const std::uint64_t height = cloud.height;
  const std::uint64_t row = std::uint64_t{cloud.width} * cloud.point_step;
  if (cloud.width == 0 || height == 0) return row;
  require_at_least("the cloud's point_step", cloud.point_step, 1);
  if (size / height < row) {
    throw_invalid_argument("the size of the cloud's data", static_cast<double>(size),
                           "at least " +
                               text(static_cast<double>(row) * static_cast<double>(height)) +
                               " (width × height × point_step)");
  }
  // Drivers get row_step wrong, so it counts only where the data leaves room for padding.
  if (height == 1 || size == row * height) return row;
  const std::uint64_t longest = (size - row) / (height - 1);
  require_between("the cloud's row_step", cloud.row_step, static_cast<double>(row),
                  static_cast<double>(longest));
  return cloud.row_step;
}

}  // namespace detail

/// Named fields of a PointCloud2, as the axes of points. Point i is column i % width of row
/// i / width. Values are checked as they are read, so `is_dense` does not matter.
template <class Scalar>
class CloudView final : public PointSource<Scalar> {
 public:
  template <class Message>
  CloudView(const Message& cloud, const std::vector<std::string>& names)
      : CloudView(cloud, names, detail::checked_row_step(cloud)) {}

  void decode(Index first, int count, Scalar* rows) const override {
    for (int lane = 0; lane < count;) {
      const Index index = first + lane;
      const auto length = static_cast<int>(std::min<Index>(count - lane, width_ - index % width_));
      const std::uint8_t* start = point(index);
      copy([start, step = point_step_](int i) { return start + i * step; }, length, rows + lane);
      lane += length;
    }
  }

  void gather(const Index* indices, int count, Scalar* rows) const override {
    copy([this, indices](int i) { return point(indices[i]); }, count, rows);
  }

 private:
  struct Field {
    Index offset;
    int datatype;
  };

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
    for (const std::string& name : names) fields_.push_back(find_field(cloud, name));
    if (row_step_ == width_ * point_step_) width_ = this->size();
  }

  template <class Message>
  static Field find_field(const Message& cloud, const std::string& name) {
    const std::string subject = "the cloud's field '" + detail::excerpt(name) + "'";
    if (name == "rgb" || name == "rgba")
      detail::throw_invalid_argument(subject + " is packed color, not a number");
    std::string others;
    for (const auto& field : cloud.fields) {
      const std::string_view found(field.name.data(), field.name.size());
      if (found != name) {
        others.append(" ").append(found);
        continue;
      }
      detail::with_field_type(field.datatype, [&](auto value) {
        if (std::uint64_t{field.offset} + sizeof value <= cloud.point_step) return;
        detail::throw_invalid_argument(subject + " ends past the point_step of " +
                                       detail::text(cloud.point_step));
      });
      return {static_cast<Index>(field.offset), field.datatype};
    }
    detail::throw_invalid_argument(subject + " is missing; it has" +
                                   (others.empty() ? " none" : detail::excerpt(others, 120)));
  }

  const std::uint8_t* point(Index index) const {
    if (index < width_) return data_ + index * point_step_;
    return data_ + index / width_ * row_step_ + index % width_ * point_step_;
  }

  template <class PointOf>
  void copy(PointOf point_of, int count, Scalar* rows) const {
    for (const Field field : fields_) {
      detail::with_field_type(field.datatype, [&](auto value) {
        for (int i = 0; i < count; ++i) {
          std::memcpy(&value, point_of(i) + field.offset, sizeof value);
          rows[i] = static_cast<Scalar>(value);
        }
      });
      rows += detail::row_stride;
    }
  }

  const std::uint8_t* data_;
  Index width_;
  Index point_step_;
  Index row_step_;
  std::vector<Field> fields_;
};

/// `Scalar` is that of the mixture. A pcl::PCLPointCloud2 has the same members, and works too.
template <class Scalar = float, class Message, class = decltype(Message::point_step)>
CloudView<Scalar> point_view(const Message& cloud,
                             const std::vector<std::string>& fields = {"x", "y", "z"}) {
  return {cloud, fields};
}

}  // namespace fastgmm
