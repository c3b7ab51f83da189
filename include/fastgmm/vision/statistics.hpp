// What each label covers.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "fastgmm/kernel/label_sums.hpp"
#include "fastgmm/vision/pixel_source.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm {

/// All zero for a label that has no pixels.
struct LabelStatistics {
  Index area = 0;
  /// (x, y), in pixels.
  Vector<float, 2> centroid = Vector<float, 2>::Zero();
  Rect box;
  /// R, G and B, in the image's units.
  Vector<float, 3> mean_color = Vector<float, 3>::Zero();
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
  for (; left >= kernel::tile_points; left -= kernel::tile_points, label += kernel::tile_points) {
    for (int i = 0; i < kernel::tile_points; ++i) take(label[i]);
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
  for (; i + kernel::lane_group <= count; i += kernel::lane_group) {
    std::int32_t result[kernel::lane_group];
    for (int j = 0; j < kernel::lane_group; ++j) result[j] = number(labels[i + j]);
    std::copy_n(result, kernel::lane_group, numbers + i);
  }
  for (; i < kernel::padded(count); ++i) numbers[i] = i < count ? number(labels[i]) : 0;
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

  /// Adds `count` pixels of one row, from `first` to `last`, exclusive.
  void add(int first, int last, int row, std::int64_t count, std::int64_t x_sum) {
    area += count;
    x += x_sum;
    y += count * row;
    left = std::min(left, first);
    right = std::max(right, last);
    top = std::min(top, row);
    bottom = std::max(bottom, row + 1);
  }

  void add_run(int first, int last, int row) {
    const std::int64_t length = last - first;
    add(first, last, row, length, length * (first + last - 1) / 2);
  }

  /// The stretch starts at (`column`, `row`).
  void add_stretch(const kernel::StretchSums& stretch, int column, int row) {
    const auto count = static_cast<std::int64_t>(stretch.count);
    add(column + stretch.first_lane, column + stretch.last_lane + 1, row, count,
        count * column + static_cast<std::int64_t>(stretch.lanes));
    for (int c = 0; c < 3; ++c) color[c] += stretch.color[c];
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

}  // namespace detail

/// Indexed by label, up to the largest present. Pixels without a label or a color do not count.
template <class Value>
std::vector<LabelStatistics> label_statistics(const Image<Value>& labels, const ImageView& image) {
  detail::require_equal("the labels' width", labels.cols(), image.width());
  detail::require_equal("the labels' height", labels.rows(), image.height());
  detail::List<detail::LabelSums> sums;
  sums.resize(static_cast<int>(detail::label_count(labels)));
  const detail::PixelSource pixels(image, ColorSpace::rgb);
  alignas(64) float rows[4 * kernel::row_stride];
  alignas(64) std::int32_t numbers[kernel::tile_points];
  kernel::StretchSums stretches[kernel::tile_points + 1];
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); x += kernel::tile_points) {
      const int count = std::min(kernel::tile_points, image.width() - x);
      pixels.decode(Index{y} * image.width() + x, count, rows);
      detail::number_from_one(&labels(y, x), count, numbers);
      const int usable = kernel::screen(kernel::widest_path(), rows, 3, count);
      for (int i = 0; usable < count && i < count; ++i) {
        if (rows[3 * kernel::row_stride + i] == 0) numbers[i] = 0;
      }
      kernel::SumByLabel job{rows, numbers, count, stretches};
      kernel::run(kernel::widest_path(), job);
      for (int i = 0; i < job.found; ++i) {
        sums[stretches[i].label - 1].add_stretch(stretches[i], x, y);
      }
    }
  }
  std::vector<LabelStatistics> result;
  result.reserve(static_cast<std::size_t>(sums.size()));
  for (const auto& label_sums : sums) result.push_back(label_sums.statistics());
  return result;
}

}  // namespace fastgmm
