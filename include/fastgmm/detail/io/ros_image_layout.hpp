// Checks that a sensor_msgs Image holds the pixels that it declares, and finds their format.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "fastgmm/detail/io/excerpt.hpp"
#include "fastgmm/vision/image_view.hpp"

namespace fastgmm::detail {

/// Maps a name from sensor_msgs' image_encodings. A name that gives only a type, such as 8UC3, has
/// OpenCV's order of channels.
inline PixelFormat ros_pixel_format(std::string_view encoding) {
  using Format = PixelFormat;
  constexpr std::pair<std::string_view, Format> formats[] = {
      {"rgb8", Format::rgb8},     {"bgr8", Format::bgr8},        {"rgba8", Format::rgba8},
      {"bgra8", Format::bgra8},   {"mono8", Format::mono8},      {"rgb16", Format::rgb16},
      {"bgr16", Format::bgr16},   {"rgba16", Format::rgba16},    {"bgra16", Format::bgra16},
      {"mono16", Format::mono16}, {"8UC1", Format::mono8},       {"8UC3", Format::bgr8},
      {"8UC4", Format::bgra8},    {"16UC1", Format::mono16},     {"16UC3", Format::bgr16},
      {"16UC4", Format::bgra16},  {"32FC1", Format::mono32f},    {"32FC3", Format::bgr32f},
      {"32FC4", Format::bgra32f}, {"uyvy", Format::uyvy},        {"yuv422", Format::uyvy},
      {"yuyv", Format::yuyv},     {"yuv422_yuy2", Format::yuyv}, {"nv12", Format::nv12}};
  for (const auto& [name, format] : formats) {
    if (name == encoding) return format;
  }
  throw_invalid_argument(
      "the image's encoding is '" + excerpt(encoding) +
      "', but must be rgb, bgr, rgba, bgra, mono, yuyv, uyvy or nv12" +
      (encoding.substr(0, 5) == "bayer" ? ": demosaic it first, as image_proc does" : ""));
}

template <class Message>
PixelFormat checked_ros_image(const Message& image) {
  const PixelFormat format = ros_pixel_format({image.encoding.data(), image.encoding.size()});
  require_between("the image's width", image.width, 1, image_side_limit);
  require_between("the image's height", image.height, 1, image_side_limit);
  const auto row_bytes = ImageView::row_bytes(format, static_cast<int>(image.width));
  require_at_least("the image's step", image.step, static_cast<double>(row_bytes));
  const std::uint64_t height = image.height;
  const std::uint64_t rows = height + (format == PixelFormat::nv12 ? (height + 1) / 2 : 0);
  require_at_least("the size of the image's data", image.data.size(),
                   static_cast<double>(rows * image.step));
  return format;
}

}  // namespace fastgmm::detail
