// Blobs from color classes, or from any other labels.
#pragma once

#include <vector>

#include "fastgmm/detail/regions/run_length.hpp"

namespace fastgmm {

template <class Value>
struct Blob {
  /// The label that its pixels had.
  Value label = 0;
  Index area = 0;
  /// (x, y), in pixels.
  Vector<float, 2> centroid{0, 0};
  Rect box;
};

template <class Value>
struct Blobs {
  /// Each pixel's index in `blobs`, or no_region.
  Image<RegionLabel> labels;
  /// In the reading order of their first pixels.
  std::vector<Blob<Value>> blobs;
};

/// Pixels that share a side and a label are in one blob. Blobs of fewer than `min_area` pixels are
/// dropped. An 8-bit image is a mask, whose 0 is in no blob. In wider types, that is the largest
/// value, such as no_label.
template <class Value>
Blobs<Value> connected_regions(const Image<Value>& labels, Index min_area = 1) {
  detail::require_at_least("min_area", min_area, 0);
  Blobs<Value> result;
  if (labels.size() == 0) return result;
  detail::require_between("the labels' width", labels.cols(), 1, image_side_limit);
  detail::require_between("the labels' height", labels.rows(), 1, image_side_limit);
  detail::require_between("the number of labeled pixels", labels.size(), 1, image_pixel_limit);

  detail::Runs<Value> runs(labels, {}, sizeof(Value) == 1 ? Value{0} : detail::unlabeled<Value>);
  const detail::Buffer<int> areas = runs.areas();
  runs.unite(detail::UnionFind(areas.size()), [&](int blob) { return areas[blob] >= min_area; });
  const int count = runs.blob_count();
  runs.write(result.labels);

  detail::Buffer<detail::LabelSums> sums;
  sums.resize(count);
  result.blobs.resize(static_cast<std::size_t>(count));
  Blob<Value>* blobs = result.blobs.data();
  runs.for_each([&](const auto& run) {
    sums[run.blob].add_run(run.begin, run.end, run.y);
    blobs[run.blob].label = run.label;
  });
  for (int blob = 0; blob < count; ++blob) {
    const LabelStatistics shape = sums[blob].statistics();
    blobs[blob] = {blobs[blob].label, shape.area, shape.centroid, shape.box};
  }
  return result;
}

}  // namespace fastgmm
