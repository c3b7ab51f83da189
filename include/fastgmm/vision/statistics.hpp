// What each label covers.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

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

/// The sums behind one label's statistics.
struct LabelSums {
  std::int64_t area = 0;
  std::int64_t twice_x = 0;
  std::int64_t y = 0;
  double color[3] = {};
  int left = std::numeric_limits<int>::max();
  int right = 0;
  int top = std::numeric_limits<int>::max();
  int bottom = 0;

  /// Adds pixels `first` to `last`, exclusive, of one row.
  void add_run(int first, int last, int row) {
    const std::int64_t length = last - first;
    area += length;
    twice_x += length * (first + last - 1);
    y += length * row;
    left = std::min(left, first);
    right = std::max(right, last);
    top = std::min(top, row);
    bottom = std::max(bottom, row + 1);
  }

  LabelStatistics statistics() const {
    LabelStatistics result;
    if (area == 0) return result;
    const auto mean = [this](double sum) {
      return static_cast<float>(sum / static_cast<double>(area));
    };
    result.area = area;
    result.centroid = {mean(static_cast<double>(twice_x) / 2), mean(static_cast<double>(y))};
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
  std::vector<detail::LabelSums> sums(detail::label_count(labels));
  const detail::PixelSource pixels(image, ColorSpace::rgb);
  alignas(64) float rows[4 * kernel::row_stride];
  Value row_labels[kernel::tile_points + 1];
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); x += kernel::tile_points) {
      const int count = std::min(kernel::tile_points, image.width() - x);
      pixels.decode(Index{y} * image.width() + x, count, rows);
      std::copy_n(&labels(y, x), count, row_labels);
      const int usable = kernel::screen(kernel::widest_path(), rows, 3, count);
      for (int i = 0; usable < count && i < count; ++i) {
        if (rows[3 * kernel::row_stride + i] == 0) row_labels[i] = detail::unlabeled<Value>;
      }
      row_labels[count] = detail::unlabeled<Value>;
      for (int first = 0, last = 1; first < count; first = last++) {
        const Value label = row_labels[first];
        if (label == detail::unlabeled<Value>) continue;
        float color[] = {rows[first], rows[kernel::row_stride + first],
                         rows[2 * kernel::row_stride + first]};
        for (; row_labels[last] == label; ++last) {
          FASTGMM_UNROLL
          for (int c = 0; c < 3; ++c) color[c] += rows[c * kernel::row_stride + last];
        }
        sums[label].add_run(x + first, x + last, y);
        for (int c = 0; c < 3; ++c) sums[label].color[c] += color[c];
      }
    }
  }
  std::vector<LabelStatistics> result;
  result.reserve(sums.size());
  for (const auto& label_sums : sums) result.push_back(label_sums.statistics());
  return result;
}

}  // namespace fastgmm
