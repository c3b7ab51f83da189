// A view of the caller's image, in any of the formats that cameras deliver.
#pragma once

#include <cstdint>

#include "fastgmm/detail/pixels/pixel_layout.hpp"
#include "fastgmm/vision/image.hpp"
#include "fastgmm/vision/pixel_format.hpp"

namespace fastgmm {
namespace detail {
struct ImageAccess;
}  // namespace detail

/// The caller's pixels, which are read in place and never changed. A view is cheap to copy, and the
/// memory must outlive it.
class ImageView {
 public:
  /// Views an image.
  /// @param data The top left pixel. It needs no alignment. With nv12, the chroma plane follows the
  ///   last row of luma, and has the same stride.
  /// @param width The number of columns, from 1 to image_side_limit.
  /// @param height The number of rows, from 1 to image_side_limit.
  /// @param format The order and type of the values.
  /// @param stride The bytes from one row to the next, up to 2³⁰, or 0 for rows without padding.
  /// @throws std::invalid_argument If `data` is null, a side or the format is out of range, there
  ///   are more than image_pixel_limit pixels, or the stride is too short or too long.
  ImageView(const void* data, int width, int height, PixelFormat format, Index stride = 0)
      : format_(format) {
    if (data == nullptr) detail::throw_invalid_argument("the image's data is null");
    detail::require_image_size(width, height);
    detail::require_enum("the pixel format", format, PixelFormat::nv12);
    stride = detail::checked_stride("the row stride in bytes", stride, row_bytes(format, width));
    layout_.channels =
        detail::find_channels(static_cast<const std::uint8_t*>(data), format, stride, height);
    layout_.window = {0, 0, width, height};
  }

  /// Views an NV12 image whose two planes lie apart.
  /// @param luma The plane of Y, with one byte for each pixel.
  /// @param chroma The plane of U, V, with one pair of bytes for each 2 × 2 pixels.
  /// @param width The number of columns of luma.
  /// @param height The number of rows of luma.
  /// @param luma_stride The bytes from one row of luma to the next, or 0 for no padding.
  /// @param chroma_stride The bytes from one row of chroma to the next, or 0 for no padding.
  /// @return A view in the format PixelFormat::nv12.
  /// @throws std::invalid_argument If a plane is null, or for a size or a stride that the
  ///   constructor refuses.
  static ImageView nv12(const void* luma, const void* chroma, int width, int height,
                        Index luma_stride = 0, Index chroma_stride = 0) {
    ImageView view(luma, width, height, PixelFormat::mono8, luma_stride);
    if (chroma == nullptr) detail::throw_invalid_argument("the chroma plane is null");
    chroma_stride = detail::checked_stride("the chroma stride in bytes", chroma_stride,
                                           row_bytes(PixelFormat::nv12, width));
    view.format_ = PixelFormat::nv12;
    view.layout_.channels = detail::nv12_channels(
        view.layout_.channels[0], static_cast<const std::uint8_t*>(chroma), chroma_stride);
    return view;
  }

  /// Sets how YUV is converted to RGB. Other formats ignore it.
  /// @param range The range of the stored values.
  /// @return A view of the same pixels.
  ImageView with_range(YuvRange range) const {
    ImageView view = *this;
    view.range_ = range;
    return view;
  }

  /// Selects a region of interest. A mask is cropped with it.
  /// @param region A rectangle of at least one pixel, in this view's coordinates.
  /// @return A view whose pixel (0, 0) is the region's top left corner.
  /// @throws std::invalid_argument If the region is empty, or is not wholly inside this view.
  ImageView crop(const Rect& region) const {
    detail::require_inside(region, width(), height());
    ImageView view = *this;
    const Rect& window = layout_.window;
    view.layout_.window = {window.x + region.x, window.y + region.y, region.width, region.height};
    if (layout_.has_mask()) view.layout_.mask.data = layout_.mask.row(region.y) + region.x;
    return view;
  }

  /// Leaves some pixels out, so that they are neither learned nor labeled.
  /// @param mask A mono8 image of this view's size, which is not zero at the pixels to leave out.
  ///   Its memory must outlive the result.
  /// @return A view of the same pixels, with this mask in place of any earlier one.
  /// @throws std::invalid_argument If the mask has another format or size.
  ImageView ignoring(const ImageView& mask) const {
    ImageView view = *this;
    view.layout_.mask = mask_channel(mask);
    return view;
  }

  /// The width of the view, after any crop.
  /// @return The number of columns.
  int width() const { return layout_.window.width; }
  /// The height of the view, after any crop.
  /// @return The number of rows.
  int height() const { return layout_.window.height; }
  /// The order and type of the stored values.
  /// @return The format that the view was made with.
  PixelFormat format() const { return format_; }
  /// The range that YUV values are taken to have.
  /// @return YuvRange::limited, unless with_range() set another.
  YuvRange range() const { return range_; }

  /// Computes the shortest stride of an image.
  /// @param format The pixel format. The YUV formats round the width up to an even number.
  /// @param width The number of columns.
  /// @return The bytes of one row without padding. With nv12, that is a row of either plane.
  static Index row_bytes(PixelFormat format, int width) {
    const Index pairs = (Index{width} + 1) / 2;
    if (detail::is_yuv(format)) return pairs * (format == PixelFormat::nv12 ? 2 : 4);
    return Index{width} * detail::pixel_bytes(format);
  }

 private:
  friend struct detail::ImageAccess;

  /// Checks that `mask` can be a mask of this view, and returns where its values lie.
  detail::Channel mask_channel(const ImageView& mask) const {
    if (mask.format_ != PixelFormat::mono8) {
      detail::throw_invalid_argument("the mask's format must be mono8");
    }
    detail::require_equal("the mask's width", mask.width(), width());
    detail::require_equal("the mask's height", mask.height(), height());
    detail::Channel channel = mask.layout_.channels[0];
    channel.data = channel.row(mask.layout_.window.y) + mask.layout_.window.x;
    return channel;
  }

  detail::PixelLayout layout_;
  PixelFormat format_;
  YuvRange range_ = YuvRange::limited;
};

namespace detail {

/// The members of an ImageView that only the library uses.
struct ImageAccess {
  static const PixelLayout& layout(const ImageView& image) { return image.layout_; }
  static Channel mask_channel(const ImageView& image, const ImageView& mask) {
    return image.mask_channel(mask);
  }
};

}  // namespace detail
}  // namespace fastgmm
