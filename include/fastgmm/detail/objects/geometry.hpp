// Boxes around objects, and the maps between cells and pixels.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "fastgmm/detail/support/compiler.hpp"
#include "fastgmm/vision/image_view.hpp"

namespace fastgmm::detail {

/// A rectangle whose sides need not be whole, in pixels from the image's top left corner.
struct Bounds {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  static Bounds of(const Rect& rect) {
    return {1.0 * rect.x, 1.0 * rect.y, 1.0 * rect.x + rect.width, 1.0 * rect.y + rect.height};
  }

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  /// The side of a square of the same area.
  double size() const { return std::sqrt(width() * height()); }
  bool contains(double x, double y) const {
    return x >= left && x < right && y >= top && y < bottom;
  }
  Bounds grown(double by) const { return {left - by, top - by, right + by, bottom + by}; }
  Bounds moved(double x, double y) const { return {left + x, top + y, right + x, bottom + y}; }
  Bounds scaled(double x, double y) const { return {left * x, top * y, right * x, bottom * y}; }

  /// The pixels of an image that these bounds touch, or else its nearest row or column.
  Rect within(const ImageView& image) const {
    const auto span = [](double low, double high, double pixels) {
      const double first = std::clamp(std::floor(low), 0.0, pixels - 1);
      const double end = std::clamp(std::ceil(high), first + 1, pixels);
      return std::array{static_cast<int>(first), static_cast<int>(end - first)};
    };
    const auto [x, width] = span(left, right, image.width());
    const auto [y, height] = span(top, bottom, image.height());
    return {x, y, width, height};
  }
};

/// The map v × scale + offset, along one axis.
struct AxisMap {
  float scale = 1;
  float offset = 0;

  template <class Value>
  FASTGMM_INLINE Value operator()(const Value& value) const {
    return value * scale + offset;
  }
  AxisMap inverse() const { return {1 / scale, -offset / scale}; }
  /// This map, applied after `first`.
  AxisMap after(const AxisMap& first) const { return {scale * first.scale, (*this)(first.offset)}; }
};

/// The part of a box that lies in an image. It is all zero if there is none.
inline Rect intersection(const Rect& box, const ImageView& image) {
  const Bounds bounds = Bounds::of(box);
  const bool meets = std::max(bounds.left, 0.0) < std::min<double>(bounds.right, image.width()) &&
                     std::max(bounds.top, 0.0) < std::min<double>(bounds.bottom, image.height());
  return meets ? bounds.within(image) : Rect{};
}

/// The smallest rectangle that holds both. One without width holds nothing.
inline Rect enclosing(const Rect& a, const Rect& b) {
  if (a.width == 0 || b.width == 0) return a.width == 0 ? b : a;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
          std::max(a.y + a.height, b.y + b.height) - y};
}

}  // namespace fastgmm::detail
