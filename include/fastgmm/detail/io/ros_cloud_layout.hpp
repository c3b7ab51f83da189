// Checks that a sensor_msgs PointCloud2 holds the points that it declares, and finds its fields.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "fastgmm/detail/io/excerpt.hpp"
#include "fastgmm/detail/support/buffer.hpp"
#include "fastgmm/detail/support/checks.hpp"

namespace fastgmm::detail {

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

struct CloudField {
  /// The field's position within a point, in bytes.
  Index offset;
  int datatype;
};

template <class Message>
CloudField find_field(const Message& cloud, const std::string& name) {
  const std::string subject = "the cloud's field '" + excerpt(name) + "'";
  if (name == "rgb" || name == "rgba") {
    throw_invalid_argument(subject + " is packed color, not a number");
  }
  std::string others;
  for (const auto& field : cloud.fields) {
    const std::string_view found(field.name.data(), field.name.size());
    if (found != name) {
      others.append(" ").append(found);
      continue;
    }
    with_field_type(field.datatype, [&](auto value) {
      if (std::uint64_t{field.offset} + sizeof value <= cloud.point_step) return;
      throw_invalid_argument(subject + " ends past the point_step of " + text(cloud.point_step));
    });
    return {static_cast<Index>(field.offset), field.datatype};
  }
  throw_invalid_argument(subject + " is missing; it has" +
                         (others.empty() ? " none" : excerpt(others, 120)));
}

}  // namespace fastgmm::detail
