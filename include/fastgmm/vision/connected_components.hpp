// Connected-component labeling. The components are called blobs, to tell them from a mixture's.
#pragma once

#include <vector>

#include "fastgmm/detail/pixels/label_moments.hpp"
#include "fastgmm/detail/regions/blob_runs.hpp"
#include "fastgmm/vision/labels.hpp"

namespace fastgmm {

/// A 4-connected set of pixels that have one label.
/// @tparam Value The type of the labels.
template <class Value>
struct Blob {
  /// The label that its pixels have in the input.
  Value label = 0;
  /// The number of pixels.
  Index area = 0;
  /// The mean (x, y) of the pixels. The center of the top left pixel is (0, 0).
  Vector<float, 2> centroid{0, 0};
  /// The smallest rectangle that holds every pixel.
  Rect box;
};

/// The result of connected_regions().
/// @tparam Value The type of the input's labels.
template <class Value>
struct Blobs {
  /// Each pixel's index in `blobs`, or no_region.
  Image<RegionLabel> labels;
  /// The blobs, in the raster order of their first pixels.
  std::vector<Blob<Value>> blobs;
};

/// Finds the connected components of all labels in one pass. Two pixels are connected if they share
/// a side and a label.
/// @tparam Value An unsigned type, such as Label or RegionLabel.
/// @param labels The label of each pixel. An 8-bit image is taken as a mask, whose 0 is in no blob.
///   In a wider type, the largest value, such as no_label, is in no blob.
/// @param min_area Blobs of fewer pixels are dropped, and their pixels get no_region.
/// @return The blobs, and an image of their indices. An empty input has no blobs.
/// @throws std::invalid_argument If `min_area` is negative, or the image is larger than
///   image_side_limit or image_pixel_limit allows.
template <class Value>
Blobs<Value> connected_regions(const Image<Value>& labels, Index min_area = 1) {
  detail::require_at_least("min_area", min_area, 0);
  Blobs<Value> result;
  if (labels.size() == 0) return result;
  detail::require_between("the labels' width", labels.cols(), 1, image_side_limit);
  detail::require_between("the labels' height", labels.rows(), 1, image_side_limit);
  detail::require_between("the number of labeled pixels", labels.size(), 1, image_pixel_limit);

  const Value background = sizeof(Value) == 1 ? Value{0} : detail::unlabeled<Value>;
  detail::BlobRuns<Value> runs(labels, {}, background);
  const detail::Buffer<int> areas = runs.areas();
  runs.unite(detail::UnionFind(areas.size()), [&](int blob) { return areas[blob] >= min_area; });
  runs.write(result.labels);

  detail::Buffer<detail::LabelMoments> moments;
  moments.resize(runs.blob_count());
  result.blobs.resize(static_cast<std::size_t>(runs.blob_count()));
  Blob<Value>* blobs = result.blobs.data();
  runs.for_each([&](const auto& run) {
    moments[run.blob].add_run(run.begin, run.end, run.y);
    blobs[run.blob].label = run.label;
  });
  for (int blob = 0; blob < runs.blob_count(); ++blob) {
    blobs[blob].area = static_cast<Index>(moments[blob].area);
    blobs[blob].centroid = moments[blob].centroid();
    blobs[blob].box = moments[blob].box();
  }
  return result;
}

}  // namespace fastgmm
