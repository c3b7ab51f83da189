// A view of the caller's depth image, which is also a source of 3-D points.
#pragma once

#include <cstdint>
#include <limits>

#include "fastgmm/detail/pixels/depth_reader.hpp"
#include "fastgmm/detail/pixels/raster.hpp"
#include "fastgmm/model/points.hpp"
#include "fastgmm/vision/image_view.hpp"

namespace fastgmm {
namespace detail {
struct DepthAccess;
}  // namespace detail

/// The intrinsics of a pinhole camera without distortion, in pixels. The center of the top left
/// pixel is (0, 0).
struct Intrinsics {
  double fx = 0;  ///< The focal length along x, from 10⁻³ to 10⁹.
  double fy = 0;  ///< The focal length along y, from 10⁻³ to 10⁹.
  double cx = 0;  ///< The x of the principal point, within ±10⁹.
  double cy = 0;  ///< The y of the principal point, within ±10⁹.
};

/// The caller's depth image, which is read in place and never changed. A view is cheap to copy, and
/// the memory must outlive it.
///
/// It is also a source of points in meters, with x right, y down and z forward, so a mixture can be
/// fitted to it. Pixel (x, y) is point y × width + x. Depth that is NaN, is not positive or is
/// beyond 10⁹ m is missing, and its point is NaN.
class DepthView final : public PointSource<float> {
 public:
  /// Views an image of 16-bit depths.
  /// @param millimeters The z of the top left pixel. 0 marks missing depth.
  /// @param width The number of columns, from 1 to image_side_limit.
  /// @param height The number of rows, from 1 to image_side_limit.
  /// @param intrinsics The camera that the image is seen from.
  /// @param stride The bytes from one row to the next, up to 2³⁰, or 0 for rows without padding.
  /// @throws std::invalid_argument If the pointer is null, a side or an intrinsic is out of range,
  ///   there are more than image_pixel_limit pixels, or the stride is too short or too long.
  DepthView(const std::uint16_t* millimeters, int width, int height, const Intrinsics& intrinsics,
            Index stride = 0)
      : DepthView(reader_of(millimeters, stride, 0.001F), width, height, intrinsics) {}

  /// Views an image of float depths.
  /// @param meters The z of the top left pixel. 0 or NaN marks missing depth.
  /// @param width The number of columns, from 1 to image_side_limit.
  /// @param height The number of rows, from 1 to image_side_limit.
  /// @param intrinsics The camera that the image is seen from.
  /// @param stride The bytes from one row to the next, up to 2³⁰, or 0 for rows without padding.
  /// @throws std::invalid_argument If the pointer is null, a side or an intrinsic is out of range,
  ///   there are more than image_pixel_limit pixels, or the stride is too short or too long.
  DepthView(const float* meters, int width, int height, const Intrinsics& intrinsics,
            Index stride = 0)
      : DepthView(reader_of(meters, stride, 1), width, height, intrinsics) {}

  /// Reads the stored values in another unit, such as the 0.0002 m of the TUM RGB-D data sets.
  /// @param meters The depth that a stored 1 stands for, from 10⁻⁹ to 10⁴.
  /// @return A view of the same pixels.
  /// @throws std::invalid_argument If the unit is out of range.
  DepthView with_unit(double meters) const {
    detail::require_between("the depth's unit in meters", meters, 1e-9,
                            detail::DepthReader::largest_unit);
    DepthView view = *this;
    view.reader_.unit = static_cast<float>(meters);
    return view;
  }

  /// Selects a region of interest. The principal point moves, so each pixel keeps its 3-D point.
  /// @param region A rectangle of at least one pixel, in this view's coordinates.
  /// @return A view whose pixel (0, 0) is the region's top left corner.
  /// @throws std::invalid_argument If the region is empty, or is not wholly inside this view.
  DepthView crop(const Rect& region) const {
    detail::require_inside(region, width_, height_);
    detail::DepthReader reader = reader_;
    reader.values.data = reader.values.row(region.y) + reader.values.column(region.x);
    const auto& [fx, fy, cx, cy] = intrinsics_;
    return {reader, region.width, region.height, {fx, fy, cx - region.x, cy - region.y}};
  }

  /// The width of the view, after any crop.
  /// @return The number of columns.
  int width() const { return width_; }
  /// The height of the view, after any crop.
  /// @return The number of rows.
  int height() const { return height_; }
  /// The camera that the image is seen from.
  /// @return Its intrinsics, with the principal point in this view's coordinates.
  const Intrinsics& intrinsics() const { return intrinsics_; }

  /// Back-projects consecutive pixels.
  /// @param first The index of the first pixel, y × width + x.
  /// @param count The number of pixels.
  /// @param[out] rows Their x, y and z in meters, laid out as PointSource describes.
  void decode(Index first, int count, float* rows) const override {
    detail::for_each_row_part(first, count, width_, [&](int x, int y, int length, int lane) {
      back_project(x, y, length, rows + lane);
    });
  }

  /// Back-projects a list of pixels.
  /// @param indices The index of each pixel, y × width + x.
  /// @param count The number of indices.
  /// @param[out] rows Their x, y and z in meters, laid out as PointSource describes.
  void gather(const Index* indices, int count, float* rows) const override {
    detail::for_each_listed(indices, count, width_, [&](int x, int y, int length, int lane) {
      back_project(x, y, length, rows + lane);
    });
  }

 private:
  friend struct detail::DepthAccess;

  template <class Value>
  static detail::DepthReader reader_of(const Value* data, Index stride, float unit) {
    return {{reinterpret_cast<const std::uint8_t*>(data), stride, sizeof(Value)}, unit};
  }

  DepthView(const detail::DepthReader& reader, int width, int height, const Intrinsics& intrinsics)
      : PointSource(Index{width} * height, 3),
        reader_(reader),
        width_(width),
        height_(height),
        intrinsics_(intrinsics) {
    detail::Channel& values = reader_.values;
    if (values.data == nullptr) detail::throw_invalid_argument("the depth's data is null");
    detail::require_image_size(width, height);
    detail::require_between("fx", intrinsics.fx, 1e-3, 1e9);
    detail::require_between("fy", intrinsics.fy, 1e-3, 1e9);
    detail::require_between("cx", intrinsics.cx, -1e9, 1e9);
    detail::require_between("cy", intrinsics.cy, -1e9, 1e9);
    values.stride = detail::checked_stride("the depth's row stride in bytes", values.stride,
                                           values.column(width));
    inverse_fx_ = static_cast<float>(1 / intrinsics.fx);
    inverse_fy_ = static_cast<float>(1 / intrinsics.fy);
  }

  void back_project(int x, int y, int count, float* rows) const {
    float* depths = rows + 2 * detail::row_stride;
    reader_.read(x, y, count, depths);
    const auto cx = static_cast<float>(intrinsics_.cx);
    const float inverse_fx = inverse_fx_;
    const float down = static_cast<float>(y - intrinsics_.cy) * inverse_fy_;
    for (int i = 0; i < count; ++i) {
      const float z = depths[i] > 0 ? depths[i] : std::numeric_limits<float>::quiet_NaN();
      rows[i] = (static_cast<float>(x + i) - cx) * inverse_fx * z;
      rows[detail::row_stride + i] = down * z;
      depths[i] = z;
    }
  }

  detail::DepthReader reader_;
  int width_;
  int height_;
  Intrinsics intrinsics_;
  float inverse_fx_ = 0;
  float inverse_fy_ = 0;
};

namespace detail {

/// The member of a DepthView that only the library uses.
struct DepthAccess {
  static const DepthReader& reader(const DepthView& depth) { return depth.reader_; }
};

inline void require_same_size(const DepthView& depth, const ImageView& image) {
  require_equal("the depth's width", depth.width(), image.width());
  require_equal("the depth's height", depth.height(), image.height());
}

}  // namespace detail
}  // namespace fastgmm
