// Depth images, and their points.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

#include "fastgmm/detail/pixels/raster.hpp"
#include "fastgmm/model/points.hpp"
#include "fastgmm/vision/image_view.hpp"

namespace fastgmm {

/// Of a pinhole camera, in pixels. The center of the first pixel is (0, 0).
struct Intrinsics {
  double fx = 0;
  double fy = 0;
  double cx = 0;
  double cy = 0;
};

/// The caller's depth image, read in place. The memory must outlive the view.
///
/// It is also a source of points in meters, with x right, y down and z forward: pixel (x, y) is
/// point y × width + x. Depth that is not positive, or is beyond 10⁹ m, is missing, and its point
/// is NaN.
class DepthView final : public PointSource<float> {
 public:
  /// `stride` is the bytes from one row to the next (0: no padding).
  DepthView(const std::uint16_t* millimeters, int width, int height, const Intrinsics& intrinsics,
            Index stride = 0)
      : DepthView({millimeters, sizeof *millimeters, stride}, width, height, intrinsics, 0.001F) {}
  DepthView(const float* meters, int width, int height, const Intrinsics& intrinsics,
            Index stride = 0)
      : DepthView({meters, sizeof *meters, stride}, width, height, intrinsics, 1) {}

  /// For depth in another unit, such as the 0.0002 m of the TUM data sets.
  DepthView with_unit(double meters) const {
    detail::require_between("the depth's unit in meters", meters, 1e-9, largest_unit);
    DepthView view = *this;
    view.unit_ = static_cast<float>(meters);
    return view;
  }

  /// A region of interest. Its pixels keep their points.
  DepthView crop(const Rect& region) const {
    detail::require_inside(region, width_, height_);
    const auto& [fx, fy, cx, cy] = intrinsics_;
    return {{values_.row(region.y) + values_.column(region.x), values_.step, values_.stride},
            region.width,
            region.height,
            {fx, fy, cx - region.x, cy - region.y},
            unit_};
  }

  int width() const { return width_; }
  int height() const { return height_; }
  const Intrinsics& intrinsics() const { return intrinsics_; }

  /// For the library's own use: the depth in meters of `count` pixels of row `y`, from `x` on.
  /// Missing depth is 0.
  void read(int x, int y, int count, float* meters) const {
    const std::uint8_t* from = values_.row(y) + values_.column(x);
    if (values_.step == sizeof(float)) {
      convert<float>(from, count, meters);
    } else {
      convert<std::uint16_t>(from, count, meters);
    }
  }

  void decode(Index first, int count, float* rows) const override {
    detail::for_each_row_part(first, count, width_, [&](int x, int y, int length, int lane) {
      unproject(x, y, length, rows + lane);
    });
  }

  void gather(const Index* indices, int count, float* rows) const override {
    detail::for_each_listed(indices, count, width_, [&](int x, int y, int length, int lane) {
      unproject(x, y, length, rows + lane);
    });
  }

 private:
  /// In meters. Beyond it lie marks such as FLT_MAX, whose squares would overflow.
  static constexpr float farthest = 1e9F;
  /// Keeps every 16-bit depth within `farthest`.
  static constexpr double largest_unit = 1e4;

  struct Memory {
    const void* data;
    int value_bytes;
    Index stride;
  };

  DepthView(const Memory& memory, int width, int height, const Intrinsics& intrinsics, float unit)
      : PointSource(Index{width} * height, 3),
        width_(width),
        height_(height),
        intrinsics_(intrinsics),
        unit_(unit) {
    if (memory.data == nullptr) detail::throw_invalid_argument("the depth's data is null");
    detail::require_image_size(width, height);
    detail::require_between("fx", intrinsics.fx, 1e-3, 1e9);
    detail::require_between("fy", intrinsics.fy, 1e-3, 1e9);
    detail::require_between("cx", intrinsics.cx, -1e9, 1e9);
    detail::require_between("cy", intrinsics.cy, -1e9, 1e9);
    values_ = {static_cast<const std::uint8_t*>(memory.data),
               detail::checked_stride("the depth's row stride in bytes", memory.stride,
                                      Index{width} * memory.value_bytes),
               memory.value_bytes};
    per_fx_ = static_cast<float>(1 / intrinsics.fx);
    per_fy_ = static_cast<float>(1 / intrinsics.fy);
  }

  /// As unsigned bits, negative numbers and NaN lie above every positive one, also under
  /// -ffast-math.
  static bool is_known(float depth) {
    using One = detail::Pack<float, 1>;
    return One{depth}.as<std::uint32_t>().lanes <= One{farthest}.as<std::uint32_t>().lanes;
  }

  template <class Value>
  void convert(const std::uint8_t* from, int count, float* meters) const {
    const float unit = unit_;
    const auto one = [from, unit](int i) {
      Value value;
      std::memcpy(&value, from + Index{i} * Index{sizeof value}, sizeof value);
      const float depth = static_cast<float>(value) * unit;
      return std::is_integral_v<Value> || is_known(depth) ? depth : 0;
    };
    constexpr int group = detail::lane_group;
    int i = 0;
    // A constant count and a local result let -O2 vectorize.
    for (; i + group <= count; i += group) {
      float result[group];
      for (int j = 0; j < group; ++j) result[j] = one(i + j);
      std::memcpy(meters + i, result, sizeof result);
    }
    for (; i < count; ++i) meters[i] = one(i);
  }

  void unproject(int x, int y, int count, float* rows) const {
    float* depths = rows + 2 * detail::row_stride;
    read(x, y, count, depths);
    const auto cx = static_cast<float>(intrinsics_.cx);
    const float per_fx = per_fx_;
    const float down = static_cast<float>(y - intrinsics_.cy) * per_fy_;
    for (int i = 0; i < count; ++i) {
      const float z = depths[i] > 0 ? depths[i] : std::numeric_limits<float>::quiet_NaN();
      rows[i] = (static_cast<float>(x + i) - cx) * per_fx * z;
      rows[detail::row_stride + i] = down * z;
      depths[i] = z;
    }
  }

  detail::Channel values_;
  int width_;
  int height_;
  Intrinsics intrinsics_;
  float unit_;
  float per_fx_ = 0;
  float per_fy_ = 0;
};

}  // namespace fastgmm
