// Segmentation of a color or RGB-D image into connected regions.
#pragma once

#include <vector>

#include "fastgmm/detail/support/compiler.hpp"
#include "fastgmm/model/mixture.hpp"
#include "fastgmm/vision/depth_view.hpp"
#include "fastgmm/vision/image_view.hpp"
#include "fastgmm/vision/label_statistics.hpp"
#include "fastgmm/vision/labels.hpp"

namespace fastgmm {

/// The settings of segment_regions().
struct RegionOptions {
  /// A value above 1 gives more and smaller regions, and a value below 1 fewer. From 0.01 to 100.
  double fineness = 1;
  /// The most threads to use, from 1 to thread_limit. They share the passes over an image of 2¹⁹
  /// pixels or more, and change no result.
  int threads = 1;
};

/// A 4-connected set of pixels, with its area, centroid, bounding box and mean color.
struct Region : LabelStatistics {
  /// The indices of the regions that share a side of a pixel with this one, in rising order.
  std::vector<RegionLabel> neighbors;
  /// The Gaussian of its 3-D points, in meters in the camera's frame. The weight is the number of
  /// its pixels that have depth. Without any, all is zero.
  Component<float, 3> points{0, Vector<float, 3>::Zero(), Matrix<float, 3>::Zero()};
};

/// The mixtures whose classes made an image's superpixels. They serve only as the warm start for
/// the next frame, and their units are not part of the interface.
struct RegionModel {
  /// The mixture of colors.
  Mixture<float, 3> colors;
  /// The mixture of surface normals, which is learned only with depth.
  Mixture<float, 3> normals;
};

/// The result of segment_regions().
struct Regions {
  /// Each pixel's index in `regions`. A pixel has no_region if it is ignored, or if one of its
  /// values is NaN or beyond ±10¹².
  Image<RegionLabel> labels;
  /// The regions, in the raster order of their first pixels.
  std::vector<Region> regions;
  /// The `start` for the next frame of a video.
  RegionModel model;
};

/// Divides an image into connected regions, by color and texture. The classes of a color mixture
/// give superpixels, which are merged greedily, and the borders are then refined to the pixel.
/// @param image The pixels, in any format. White is 255, 65,535 or 1.0, by the format.
/// @param options The fineness and the number of threads.
/// @param start On video, the last result's `model`, from which learning then starts. Regions are
///   still numbered anew in each frame.
/// @return The label of each pixel, and the statistics and neighbors of each region.
/// @throws std::invalid_argument If an option is out of range.
FASTGMM_API Regions segment_regions(const ImageView& image, const RegionOptions& options = {},
                                    const RegionModel& start = {});

/// Divides an RGB-D image into connected regions, which also end at jumps in depth and at creases.
/// Where depth is missing, color alone decides.
/// @param image The pixels, in any format. White is 255, 65,535 or 1.0, by the format.
/// @param depth The depth of the same pixels. It must be registered to `image`, and have its size.
/// @param options The fineness and the number of threads.
/// @param start On video, the last result's `model`, from which learning then starts. Regions are
///   still numbered anew in each frame.
/// @return The label of each pixel, and the statistics, neighbors and 3-D Gaussian of each region.
/// @throws std::invalid_argument If an option is out of range, or the two sizes differ.
FASTGMM_API Regions segment_regions(const ImageView& image, const DepthView& depth,
                                    const RegionOptions& options = {},
                                    const RegionModel& start = {});

}  // namespace fastgmm

#ifndef FASTGMM_COMPILED
#include "fastgmm/detail/regions/regions_impl.hpp"
#endif
