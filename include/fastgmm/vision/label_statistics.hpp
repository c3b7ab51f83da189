// What each label covers.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "fastgmm/detail/imgproc/label_sums.hpp"
#include "fastgmm/detail/kernel/valid_mask.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm {

/// All zero for a label that has no pixels.
struct LabelStatistics {
  Index area = 0;
  /// (x, y), in pixels.
  Vector<float, 2> centroid{0, 0};
  Rect box;
  /// R, G and B, in the image's units.
  Vector<float, 3> mean_color{0, 0, 0};
};

namespace detail {

/// The largest value of a label type marks pixels without a label.
template <class Value>
inline constexpr Value unlabeled = std::numeric_limits<Value>::max();

/// One more than the largest label.
template <class Value>
std::size_t label_count(const Image<Value>& labels) {
  static_assert(std::is_unsigned_v<Value>, "fastgmm: labels must be unsigned");
  Value count = 0;
  const auto take = [&count](Value label) {
    count = std::max(count, static_cast<Value>(label + 1));
  };
  const Value* label = labels.data();
  Index left = labels.size();
  // A constant count lets -O2 vectorize.
  for (; left >= tile_points; left -= tile_points, label += tile_points) {
    for (int i = 0; i < tile_points; ++i) take(label[i]);
  }
  for (Index i = 0; i < left; ++i) take(label[i]);
  require_between("the number of labels", count, 0,
                  std::max<double>(no_label, static_cast<double>(labels.size())));
  return count;
}

/// Writes a padded row of label + 1, which wraps around to 0 for a pixel without a label.
template <class Value>
void number_from_one(const Value* labels, int count, std::int32_t* numbers) {
  const auto number = [](Value label) {
    return static_cast<std::int32_t>(static_cast<Value>(label + 1));
  };
  int i = 0;
  // A constant count and a local result let -O2 vectorize.
  for (; i + lane_group <= count; i += lane_group) {
    std::int32_t result[lane_group];
    for (int j = 0; j < lane_group; ++j) result[j] = number(labels[i + j]);
    std::copy_n(result, lane_group, numbers + i);
  }
  for (; i < padded(count); ++i) numbers[i] = i < count ? number(labels[i]) : 0;
}

/// The sums behind one label's statistics.
struct LabelSums {
  std::int64_t area = 0;
  std::int64_t x = 0;
  std::int64_t y = 0;
  double color[3] = {};
  int left = std::numeric_limits<int>::max();
  int right = 0;
  int top = std::numeric_limits<int>::max();
  int bottom = 0;

  void add(const LabelSums& more) {
    area += more.area;
    x += more.x;
    y += more.y;
    for (int c = 0; c < 3; ++c) color[c] += more.color[c];
    left = std::min(left, more.left);
    right = std::max(right, more.right);
    top = std::min(top, more.top);
    bottom = std::max(bottom, more.bottom);
  }

  /// Pixels `first` to `last`, exclusive, of one row.
  void add_run(int first, int last, int row) {
    const std::int64_t length = last - first;
    add({length, length * (first + last - 1) / 2, length * row, {}, first, last, row, row + 1});
  }

  /// The stretch starts at (`column`, `row`).
  void add_stretch(const StretchSums& stretch, int column, int row) {
    const auto count = static_cast<std::int64_t>(stretch.count);
    const auto [red, green, blue] = stretch.color;
    add({count,
         count * column + static_cast<std::int64_t>(stretch.lanes),
         count * row,
         {red, green, blue},
         column + stretch.first_lane,
         column + stretch.last_lane + 1,
         row,
         row + 1});
  }

  LabelStatistics statistics() const {
    LabelStatistics result;
    if (area == 0) return result;
    const auto mean = [this](double sum) {
      return static_cast<float>(sum / static_cast<double>(area));
    };
    result.area = area;
    result.centroid = {mean(static_cast<double>(x)), mean(static_cast<double>(y))};
    result.box = {left, top, right - left, bottom - top};
    result.mean_color = {mean(color[0]), mean(color[1]), mean(color[2])};
    return result;
  }
};

/// Adds the rows from `top` to `bottom`, exclusive, to the sums of their labels.
template <class Value>
void sum_rows(const Image<Value>& labels, const PixelSource& pixels, int top, int bottom,
              LabelSums* sums) {
  const int width = pixels.image().width();
  alignas(64) float rows[4 * row_stride];
  alignas(64) std::int32_t numbers[tile_points];
  StretchSums stretches[tile_points + 1];
  for (int y = top; y < bottom; ++y) {
    for (int x = 0; x < width; x += tile_points) {
      const int count = std::min(tile_points, width - x);
      pixels.decode(Index{y} * width + x, count, rows);
      number_from_one(&labels(y, x), count, numbers);
      const int usable = mask_invalid(widest_simd(), rows, 3, count);
      for (int i = 0; usable < count && i < count; ++i) {
        if (rows[3 * row_stride + i] == 0) numbers[i] = 0;
      }
      SumByLabel job{rows, numbers, count, stretches};
      dispatch(widest_simd(), job);
      for (int i = 0; i < job.found; ++i) {
        sums[stretches[i].label - 1].add_stretch(stretches[i], x, y);
      }
    }
  }
}

}  // namespace detail

/// Indexed by label, up to the largest present. Pixels without a label or a color do not count.
template <class Value>
std::vector<LabelStatistics> label_statistics(const Image<Value>& labels, const ImageView& image) {
  detail::require_equal("the labels' width", labels.cols(), image.width());
  detail::require_equal("the labels' height", labels.rows(), image.height());
  detail::Buffer<detail::LabelSums> sums;
  sums.resize(static_cast<int>(detail::label_count(labels)));
  detail::sum_rows(labels, {image, ColorSpace::rgb}, 0, image.height(), sums.data());
  std::vector<LabelStatistics> result;
  result.reserve(static_cast<std::size_t>(sums.size()));
  for (const auto& label_sums : sums) result.push_back(label_sums.statistics());
  return result;
}

}  // namespace fastgmm
