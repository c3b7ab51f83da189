// The part of an image around an object, downsampled to a bounded number of cells. The work on an
// object then costs the same at any size, and every tuned length scales with the object.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/objects/cell_points.hpp"
#include "fastgmm/detail/objects/geometry.hpp"
#include "fastgmm/detail/objects/masks.hpp"
#include "fastgmm/detail/pixels/downsampled.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"

namespace fastgmm::detail {

class Window {
 public:
  /// No side has more cells, so that the memory of every window has a bound.
  static constexpr int longest_side = 384;

  Rect rect;
  /// These take the index of a column or a row to its center, in the pixels of Bounds.
  AxisMap to_x;
  AxisMap to_y;
  /// Colors are multiplied by this, after they are divided by the format's white. If it is 0, the
  /// next `load` sets it.
  float gain = 0;

  /// Reads the pixels in `bounds`, into about `cells` cells.
  void load(SimdLevel simd, const ImageView& image, const Bounds& bounds, double cells) {
    rect = bounds.within(image);
    const double side = std::sqrt(1.0 * rect.width * rect.height / cells);
    const auto axis = [side](int pixels) {
      return GridAxis(pixels, std::max(side, 1.0 * pixels / longest_side));
    };
    grid_ = {axis(rect.width), axis(rect.height)};
    to_x = centers(grid_.x, rect.x);
    to_y = centers(grid_.y, rect.y);
    const PixelSource pixels(image, ColorSpace::rgb, simd);
    reserve(image, cells);
    cells_.assign(simd, grid_, {}, [&](int x, int y, int count, float* rows) {
      pixels.decode(Index{rect.y + y} * image.width() + rect.x + x, count, rows);
    });
    if (coverage().mean() < 0.9999F) fill_holes(cells_.coverage, cells_.means);
    white_ = white_level(image);
    if (gain == 0) gain = gain_for_contrast();
    convert(simd);
  }

  /// Sets aside what any window of this image needs.
  void reserve(const ImageView& image, double cells) {
    cells_.reserve(room_for(cells), image.width());
  }

  /// Rounding gives a grid up to half a row and half a column more than its cells.
  static Index room_for(double cells) {
    return Plane::room_for(static_cast<Index>(cells) + longest_side, longest_side);
  }

  const Grid& grid() const { return grid_; }
  /// The side of a cell, in pixels.
  float cell_side() const { return std::sqrt(to_x.scale * to_y.scale); }
  /// The fraction of each cell that has data.
  const Plane& coverage() const { return cells_.coverage; }
  /// Brightness, red less green, and yellow less blue.
  const std::array<Plane, 3>& colors() const { return cells_.means; }
  Axes<3> color_axes() const { return {colors().data(), &colors()[1], &colors()[2]}; }

  /// Converts the image's R, G and B to the cells' colors. Brightness counts for less, since
  /// shading changes it within one object.
  template <class Value>
  FASTGMM_INLINE std::array<Value, 3> color_of(const Value& r, const Value& g,
                                               const Value& b) const {
    const float scale = gain / white_;
    return {(r + g + b) * (0.13F * scale), (r - g) * (0.4F * scale),
            (r + g - b - b) * (0.2F * scale)};
  }

  /// Multiplies the colors, and the gain of later loads.
  void amplify(SimdLevel simd, float factor) {
    gain *= factor;
    auto& planes = cells_.means;
    const auto multiply = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      for (Plane& plane : planes) at.set(plane, at(plane) * factor);
    };
    apply_stencil(simd, multiply, planes[0], planes[1], planes[2]);
  }

 private:
  static AxisMap centers(const GridAxis& axis, int first_pixel) {
    const auto side = static_cast<float>(axis.cell_side());
    return {side, static_cast<float>(first_pixel) + side / 2};
  }

  /// The variance of the cells, without a few that are far out, such as those of a hot pixel.
  static double trimmed_variance(const Plane& plane) {
    constexpr double most_deviations = 20;
    double mean = 0;
    double variance = std::numeric_limits<double>::max() / 1000;
    for (int round = 0; round < 3; ++round) {
      double sums[3] = {};
      plane.for_each_cell([&, center = mean, limit = square(most_deviations) * variance](Index i) {
        const double gap = plane[i] - center;
        if (gap * gap > limit) return;
        sums[0] += 1;
        sums[1] += gap;
        sums[2] += gap * gap;
      });
      const double next = sums[2] / sums[0] - square(sums[1] / sums[0]);
      // If trimming leaves no contrast, what it took was a small object on a plain ground.
      if (round > 0 && (sums[0] == 0 || next <= 0)) break;
      mean += sums[1] / sums[0];
      variance = std::max(next, 0.0);
    }
    return variance;
  }

  /// Gives R, G and B the spread that they have in an ordinary 8-bit photo, so that nothing depends
  /// on the exposure or on the part of the range that a camera uses.
  float gain_for_contrast() const {
    constexpr double usual_deviation = 55;
    double variance = 0;
    for (const Plane& channel : cells_.means) variance += trimmed_variance(channel) / 3;
    const double deviation = std::sqrt(variance);
    // With less contrast than this, rounding would be amplified into edges.
    const double least = white_ > 1 ? 16 : 1e-6 * std::abs(cells_.means[1].mean()) + 1e-20;
    return static_cast<float>(white_ * usual_deviation / std::max(deviation, least));
  }

  void convert(SimdLevel simd) {
    auto& planes = cells_.means;
    const auto opponents = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto color = color_of(at(planes[0]), at(planes[1]), at(planes[2]));
      // A later frame may be in other units, and squares must stay finite.
      for (std::size_t c = 0; c < 3; ++c) at.set(planes[c], clamped(color[c], -1e7F, 1e7F));
    };
    apply_stencil(simd, opponents, planes[0], planes[1], planes[2]);
  }

  Grid grid_{1, 1};
  Downsampled<3> cells_;
  float white_ = 1;
};

/// Gives each cell of a window the fraction of its pixels at which a mono8 mask is not zero.
inline Plane marked_fractions(SimdLevel simd, const Window& window, const Channel& mask) {
  const auto read = [&](int x, int y, int count, float* row) {
    const std::uint8_t* marks = mask.row(window.rect.y + y) + window.rect.x + x;
    set_elementwise(row, count, [marks](Index i) { return marks[i] != 0 ? 1.0F : 0.0F; });
  };
  return std::move(Downsampled<1>(simd, window.grid(), {}, read).means[0]);
}

}  // namespace fastgmm::detail
