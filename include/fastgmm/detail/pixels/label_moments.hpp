// The area, centroid, bounding box and mean color of each label, accumulated over rows of pixels.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "fastgmm/detail/imgproc/elementwise.hpp"
#include "fastgmm/detail/imgproc/label_sums.hpp"
#include "fastgmm/detail/kernel/valid_mask.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/vision/labels.hpp"

namespace fastgmm::detail {

/// The zeroth and first moments of a set of pixels, and their bounds.
struct LabelMoments {
  std::int64_t area = 0;
  std::int64_t x = 0;
  std::int64_t y = 0;
  double color[3] = {};
  // `right` and `bottom` are exclusive.
  int left = std::numeric_limits<int>::max();
  int right = 0;
  int top = std::numeric_limits<int>::max();
  int bottom = 0;

  void add(const LabelMoments& other) {
    area += other.area;
    x += other.x;
    y += other.y;
    for (int c = 0; c < 3; ++c) color[c] += other.color[c];
    left = std::min(left, other.left);
    right = std::max(right, other.right);
    top = std::min(top, other.top);
    bottom = std::max(bottom, other.bottom);
  }

  /// Adds the columns from `begin` to `end`, exclusive, of one row, without their colors.
  void add_run(int begin, int end, int row) {
    const std::int64_t length = end - begin;
    add({length, length * (begin + end - 1) / 2, length * row, {}, begin, end, row, row + 1});
  }

  /// Adds one label's pixels in the tile whose first pixel is (`column`, `row`).
  void add_tile(const TileSums& tile, int column, int row) {
    const auto count = static_cast<std::int64_t>(tile.count);
    const auto [red, green, blue] = tile.color;
    add({count,
         count * column + static_cast<std::int64_t>(tile.lane_sum),
         count * row,
         {red, green, blue},
         column + tile.first_lane,
         column + tile.last_lane + 1,
         row,
         row + 1});
  }

  // These three need at least one pixel.
  Vector<float, 2> centroid() const {
    return {mean(static_cast<double>(x)), mean(static_cast<double>(y))};
  }
  Rect box() const { return {left, top, right - left, bottom - top}; }
  Vector<float, 3> mean_color() const { return {mean(color[0]), mean(color[1]), mean(color[2])}; }

 private:
  float mean(double sum) const { return static_cast<float>(sum / static_cast<double>(area)); }
};

/// Counts labels from 1, so that the largest value, which marks no label, wraps around to 0.
template <class Value>
Value one_based(Value label) {
  static_assert(std::is_unsigned_v<Value>, "fastgmm: labels must be unsigned");
  return static_cast<Value>(label + 1);
}

/// Returns one more than the largest label. A count out of all proportion to the image is refused,
/// since the caller allocates an entry for each label.
template <class Value>
Index label_count(const Image<Value>& labels) {
  Value count = 0;
  const Value* label = labels.data();
  Index left = labels.size();
  // An inner loop of fixed length vectorizes at -O2.
  for (; left >= tile_points; left -= tile_points, label += tile_points) {
    for (int i = 0; i < tile_points; ++i) count = std::max(count, one_based(label[i]));
  }
  for (Index i = 0; i < left; ++i) count = std::max(count, one_based(label[i]));
  require_between("the number of labels", count, 0,
                  std::max<double>(no_label, static_cast<double>(labels.size())));
  return static_cast<Index>(count);
}

/// Adds each pixel of the rows from `top` to `bottom`, exclusive, to `moments[its label]`. Pixels
/// without a label or without a valid color are skipped.
template <class Value>
void add_label_moments(const Image<Value>& labels, const PixelSource& pixels, int top, int bottom,
                       LabelMoments* moments) {
  const int width = pixels.image().width();
  alignas(64) float rows[4 * row_stride];
  alignas(64) std::int32_t numbers[tile_points];
  TileSums sums[tile_points + 1];
  for (int y = top; y < bottom; ++y) {
    for (int x = 0; x < width; x += tile_points) {
      const int count = std::min(tile_points, width - x);
      pixels.decode(Index{y} * width + x, count, rows);
      set_elementwise(numbers, count, [from = &labels(y, x)](Index i) {
        return static_cast<std::int32_t>(one_based(from[i]));
      });
      std::fill(numbers + count, numbers + padded(count), 0);
      const int valid = mask_invalid(widest_simd(), rows, 3, count);
      for (int i = 0; valid < count && i < count; ++i) {
        if (rows[3 * row_stride + i] == 0) numbers[i] = 0;
      }
      SumByLabel job{rows, numbers, count, sums};
      dispatch(widest_simd(), job);
      for (int i = 0; i < job.found; ++i) moments[sums[i].label - 1].add_tile(sums[i], x, y);
    }
  }
}

}  // namespace fastgmm::detail
