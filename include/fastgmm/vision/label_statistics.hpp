// The area, centroid, bounding box and mean color of each label.
#pragma once

#include <vector>

#include "fastgmm/detail/pixels/label_moments.hpp"
#include "fastgmm/vision/image_view.hpp"
#include "fastgmm/vision/labels.hpp"

namespace fastgmm {

/// The size, place and color of one label's pixels. All is zero for a label that has no pixels.
struct LabelStatistics {
  /// The number of pixels.
  Index area = 0;
  /// The mean (x, y) of the pixels. The center of the top left pixel is (0, 0).
  Vector<float, 2> centroid{0, 0};
  /// The smallest rectangle that holds every pixel.
  Rect box;
  /// The mean R, G and B, in the image's units, whatever the order in which it stores them.
  Vector<float, 3> mean_color{0, 0, 0};
};

namespace detail {

inline LabelStatistics to_statistics(const LabelMoments& moments) {
  if (moments.area == 0) return {};
  return {static_cast<Index>(moments.area), moments.centroid(), moments.box(),
          moments.mean_color()};
}

}  // namespace detail

/// Measures every label in one pass. A pixel does not count if it has no label, is ignored by the
/// view's mask, or has a value that is not finite.
/// @tparam Value An unsigned type, such as Label or RegionLabel. Its largest value marks no label.
/// @param labels The label of each pixel of `image`.
/// @param image The image whose colors are averaged.
/// @return One entry for each label from 0 to the largest that is present.
/// @throws std::invalid_argument If the two sizes differ, or if the result would have more than
///   65,535 entries and more entries than there are pixels.
template <class Value>
std::vector<LabelStatistics> label_statistics(const Image<Value>& labels, const ImageView& image) {
  detail::require_equal("the labels' width", labels.cols(), image.width());
  detail::require_equal("the labels' height", labels.rows(), image.height());
  detail::Buffer<detail::LabelMoments> moments;
  moments.resize(detail::label_count(labels));
  detail::add_label_moments(labels, {image, ColorSpace::rgb}, 0, image.height(), moments.data());
  std::vector<LabelStatistics> result;
  result.reserve(static_cast<std::size_t>(moments.size()));
  for (const auto& of_label : moments) result.push_back(detail::to_statistics(of_label));
  return result;
}

}  // namespace fastgmm
