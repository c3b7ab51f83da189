// Views a sensor_msgs Image as an ImageView or a DepthView.
#pragma once

#include <cstdint>

#include "fastgmm/detail/io/byte_order.hpp"
#include "fastgmm/detail/io/excerpt.hpp"
#include "fastgmm/detail/io/ros_image_layout.hpp"
#include "fastgmm/vision/depth_view.hpp"

namespace fastgmm {

/// Views an image message in place. YUV is taken as limited range; `with_range` changes that.
/// @tparam Message `sensor_msgs::Image` of ROS 1, or `sensor_msgs::msg::Image` of ROS 2.
/// @param image The message, which must outlive the view. docs/interop.md lists the encodings.
/// @return A view of its pixels.
/// @throws std::invalid_argument If the encoding is not supported, the size is out of range, `step`
/// or the data is too short, or values wider than a byte are not in the machine's byte order.
template <class Message, class = decltype(Message::encoding)>
ImageView image_view(const Message& image) {
  const PixelFormat format = detail::checked_ros_image(image);
  const ImageView view(image.data.data(), static_cast<int>(image.width),
                       static_cast<int>(image.height), format, static_cast<Index>(image.step));
  if (detail::value_bytes(view.format()) > 1) detail::require_native_order(image.is_bigendian != 0);
  return view;
}

/// Views a depth message in place.
/// @tparam Message `sensor_msgs::Image` of ROS 1, or `sensor_msgs::msg::Image` of ROS 2.
/// @param image The message, which must outlive the view. The encodings `16UC1` and `mono16` are
/// millimeters, and `32FC1` is meters.
/// @param intrinsics The camera's focal lengths and principal point, in pixels.
/// @return A view of its depths.
/// @throws std::invalid_argument Where `image_view` does, for any other encoding, and if the
/// intrinsics are not valid.
template <class Message, class = decltype(Message::encoding)>
DepthView depth_view(const Message& image, const Intrinsics& intrinsics) {
  const ImageView view = image_view(image);
  const auto of = [&](const auto* values) {
    return DepthView(values, view.width(), view.height(), intrinsics,
                     static_cast<Index>(image.step));
  };
  const void* data = image.data.data();
  if (view.format() == PixelFormat::mono16) return of(static_cast<const std::uint16_t*>(data));
  if (view.format() == PixelFormat::mono32f) return of(static_cast<const float*>(data));
  detail::throw_invalid_argument("the depth's encoding is '" +
                                 detail::excerpt({image.encoding.data(), image.encoding.size()}) +
                                 "', but must be 16UC1, mono16 or 32FC1");
}

}  // namespace fastgmm
