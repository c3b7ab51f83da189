// Where the channels of each pixel format lie in memory, and the checks on an image's geometry.
#pragma once

#include <array>
#include <cstdint>

#include "fastgmm/detail/support/checks.hpp"
#include "fastgmm/vision/image.hpp"
#include "fastgmm/vision/pixel_format.hpp"

namespace fastgmm::detail {

inline void require_image_size(int width, int height) {
  require_between("the image's width", width, 1, image_side_limit);
  require_between("the image's height", height, 1, image_side_limit);
  require_between("the image's number of pixels", std::int64_t{width} * height, 1,
                  image_pixel_limit);
}

inline void require_inside(const Rect& region, int width, int height) {
  require_between("the region's x", region.x, 0, width - 1);
  require_between("the region's y", region.y, 0, height - 1);
  require_between("the region's width", region.width, 1, width - region.x);
  require_between("the region's height", region.height, 1, height - region.y);
}

/// Returns the row stride in bytes. A `stride` of 0 stands for rows without padding.
inline Index checked_stride(const char* name, Index stride, Index row_bytes) {
  constexpr double longest = 1 << 30;
  if (stride != 0) require_between(name, stride, static_cast<double>(row_bytes), longest);
  return stride != 0 ? stride : row_bytes;
}

/// Before its YUV formats, PixelFormat lists these orders for each of three value types.
enum class ChannelOrder { rgb, bgr, rgba, bgra, mono };
inline constexpr int channel_orders = 5;

inline bool is_yuv(PixelFormat format) { return format >= PixelFormat::yuyv; }

/// The format must not be YUV.
inline ChannelOrder channel_order(PixelFormat format) {
  return static_cast<ChannelOrder>(static_cast<int>(format) % channel_orders);
}

/// The size of one channel's value: 1, 2 or 4.
inline int value_bytes(PixelFormat format) {
  return is_yuv(format) ? 1 : 1 << (static_cast<int>(format) / channel_orders);
}

/// The format must not be YUV.
inline int pixel_bytes(PixelFormat format) {
  const ChannelOrder order = channel_order(format);
  const int values = order == ChannelOrder::mono ? 1 : (order < ChannelOrder::rgba ? 3 : 4);
  return values * value_bytes(format);
}

/// The addresses of one channel's values.
struct Channel {
  const std::uint8_t* data = nullptr;
  /// The bytes from one row to the next.
  Index stride = 0;
  /// The bytes from one value of a row to the next.
  int step = 0;
  // In a subsampled channel, 2^shift columns or rows share a value.
  int x_shift = 0;
  int y_shift = 0;

  const std::uint8_t* row(int y) const { return data + (y >> y_shift) * stride; }
  Index column(int x) const { return Index{x >> x_shift} * step; }
};

/// R, G and B, or Y, U and V.
using Channels = std::array<Channel, 3>;

inline Channels nv12_channels(const Channel& luma, const std::uint8_t* chroma, Index stride) {
  return {{luma, {chroma, stride, 2, 1, 1}, {chroma + 1, stride, 2, 1, 1}}};
}

inline Channels find_channels(const std::uint8_t* data, PixelFormat format, Index stride,
                              int height) {
  if (format == PixelFormat::nv12) {
    return nv12_channels({data, stride, 1}, data + stride * height, stride);
  }
  if (is_yuv(format)) {
    const int luma = format == PixelFormat::yuyv ? 0 : 1;
    return {{{data + luma, stride, 2},
             {data + 1 - luma, stride, 4, 1},
             {data + 3 - luma, stride, 4, 1}}};
  }
  const ChannelOrder order = channel_order(format);
  const bool reversed = order == ChannelOrder::bgr || order == ChannelOrder::bgra;
  Channels channels;
  for (std::size_t c = 0; c < 3; ++c) {
    const Index place = order == ChannelOrder::mono ? 0 : static_cast<Index>(reversed ? 2 - c : c);
    channels[c] = {data + place * value_bytes(format), stride, pixel_bytes(format)};
  }
  return channels;
}

/// The memory behind an ImageView.
struct PixelLayout {
  /// They address the uncropped image, since a crop may start within a pair that shares chroma.
  Channels channels;
  /// The part of the uncropped image that is in view.
  Rect window;
  /// It addresses the window, and is not zero at ignored pixels. Without a mask, its data is null.
  Channel mask;

  bool has_mask() const { return mask.data != nullptr; }
};

}  // namespace fastgmm::detail
