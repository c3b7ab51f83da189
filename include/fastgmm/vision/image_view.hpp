#pragma once

#include <array>
#include <cstdint>

#include "fastgmm/detail/support/checks.hpp"
#include "fastgmm/model/component.hpp"

namespace fastgmm {

/// Values wider than a byte are in the machine's byte order. Alpha is ignored.
enum class PixelFormat {
  rgb8,
  bgr8,
  rgba8,
  bgra8,
  mono8,
  rgb16,
  bgr16,
  rgba16,
  bgra16,
  mono16,
  rgb32f,
  bgr32f,
  rgba32f,
  bgra32f,
  mono32f,
  yuyv,
  uyvy,
  nv12,
};

/// Of BT.601 luma: 16 to 235 from most cameras, 0 to 255 from JPEG.
enum class YuvRange { limited, full };

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

inline constexpr int image_side_limit = 1 << 16;
inline constexpr Index image_pixel_limit = Index{1} << 28;

namespace detail {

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

/// Returns the stride, where 0 means tightly packed rows.
inline Index checked_stride(const char* name, Index stride, Index row_bytes) {
  constexpr double longest = 1 << 30;
  if (stride != 0) require_between(name, stride, static_cast<double>(row_bytes), longest);
  return stride != 0 ? stride : row_bytes;
}

/// Where one channel's values lie. Chroma may be shared by 2^shift pixels either way.
struct Channel {
  const std::uint8_t* data = nullptr;
  Index stride = 0;
  int step = 0;
  int x_shift = 0;
  int y_shift = 0;

  const std::uint8_t* row(int y) const { return data + (y >> y_shift) * stride; }
  Index column(int x) const { return Index{x >> x_shift} * step; }
};

}  // namespace detail

/// The caller's pixels, read in place. The memory must outlive the view.
class ImageView {
 public:
  /// `stride` is the bytes from one row to the next (0: no padding). With nv12, the chroma plane
  /// follows the luma plane.
  ImageView(const void* data, int width, int height, PixelFormat format, Index stride = 0)
      : area_{0, 0, width, height}, format_(format) {
    if (data == nullptr) detail::throw_invalid_argument("the image's data is null");
    detail::require_image_size(width, height);
    detail::require_between("the pixel format", static_cast<int>(format), 0,
                            static_cast<int>(PixelFormat::nv12));
    stride = detail::checked_stride("the row stride in bytes", stride, row_bytes(format, width));
    lay_out(static_cast<const std::uint8_t*>(data), stride);
  }

  /// NV12 with its planes apart.
  static ImageView nv12(const void* luma, const void* chroma, int width, int height,
                        Index luma_stride = 0, Index chroma_stride = 0) {
    ImageView view(luma, width, height, PixelFormat::mono8, luma_stride);
    if (chroma == nullptr) detail::throw_invalid_argument("the chroma plane is null");
    view.format_ = PixelFormat::nv12;
    view.set_chroma_plane(static_cast<const std::uint8_t*>(chroma),
                          detail::checked_stride("the chroma stride in bytes", chroma_stride,
                                                 row_bytes(PixelFormat::nv12, width)));
    return view;
  }

  ImageView with_range(YuvRange range) const {
    ImageView view = *this;
    view.range_ = range;
    return view;
  }

  /// A region of interest. Its labels and coordinates start at its own corner.
  ImageView crop(const Rect& region) const {
    detail::require_inside(region, width(), height());
    ImageView view = *this;
    view.area_ = {area_.x + region.x, area_.y + region.y, region.width, region.height};
    if (mask_.data != nullptr) view.mask_.data = mask_.row(region.y) + region.x;
    return view;
  }

  /// Pixels where the mono8 `mask` is not zero are neither learned nor labeled.
  ImageView ignoring(const ImageView& mask) const {
    ImageView view = *this;
    view.mask_ = as_mask(mask);
    return view;
  }

  int width() const { return area_.width; }
  int height() const { return area_.height; }
  PixelFormat format() const { return format_; }
  YuvRange range() const { return range_; }

  /// The bytes of one row without padding. Subsampled chroma needs whole pairs of pixels.
  static Index row_bytes(PixelFormat format, int width) {
    const Index pairs = (Index{width} + 1) / 2;
    if (format >= PixelFormat::yuyv) return pairs * (format == PixelFormat::nv12 ? 2 : 4);
    return Index{width} * pixel_values(format) * value_bytes(format);
  }

  // For the library's own use.
  bool is_yuv() const { return format_ >= PixelFormat::yuyv; }
  int value_bytes() const { return value_bytes(format_); }
  /// R, G, B or Y, U, V, over the uncropped image.
  const std::array<detail::Channel, 3>& channels() const { return channels_; }
  const Rect& area() const { return area_; }
  /// Over the cropped image; without data if there is no mask.
  const detail::Channel& mask() const { return mask_; }

  detail::Channel as_mask(const ImageView& mask) const {
    if (mask.format_ != PixelFormat::mono8)
      detail::throw_invalid_argument("the mask's format must be mono8");
    detail::require_equal("the mask's width", mask.width(), width());
    detail::require_equal("the mask's height", mask.height(), height());
    detail::Channel channel = mask.channels_[0];
    channel.data = channel.row(mask.area_.y) + mask.area_.x;
    return channel;
  }

 private:
  /// The formats before YUV are these five orders, at each of three depths.
  enum Order { rgb, bgr, rgba, bgra, mono, order_count };

  static Order order(PixelFormat format) {
    return static_cast<Order>(static_cast<int>(format) % order_count);
  }
  static int pixel_values(PixelFormat format) {
    return order(format) == mono ? 1 : (order(format) < rgba ? 3 : 4);
  }
  static int value_bytes(PixelFormat format) {
    return format >= PixelFormat::yuyv ? 1 : 1 << (static_cast<int>(format) / order_count);
  }

  void set_chroma_plane(const std::uint8_t* chroma, Index stride) {
    channels_[1] = {chroma, stride, 2, 1, 1};
    channels_[2] = {chroma + 1, stride, 2, 1, 1};
  }

  void lay_out(const std::uint8_t* data, Index stride) {
    if (format_ == PixelFormat::nv12) {
      channels_[0] = {data, stride, 1};
      set_chroma_plane(data + stride * height(), stride);
    } else if (is_yuv()) {
      const int luma = format_ == PixelFormat::yuyv ? 0 : 1;
      channels_ = {{{data + luma, stride, 2},
                    {data + 1 - luma, stride, 4, 1},
                    {data + 3 - luma, stride, 4, 1}}};
    } else {
      const bool reversed = order(format_) == bgr || order(format_) == bgra;
      for (std::size_t c = 0; c < 3; ++c) {
        const Index place = order(format_) == mono ? 0 : static_cast<Index>(reversed ? 2 - c : c);
        channels_[c] = {data + place * value_bytes(), stride,
                        pixel_values(format_) * value_bytes()};
      }
    }
  }

  std::array<detail::Channel, 3> channels_;
  detail::Channel mask_;
  Rect area_;
  PixelFormat format_;
  YuvRange range_ = YuvRange::limited;
};

}  // namespace fastgmm
