// Connected regions, and what is known of each.
#pragma once

#include <vector>

#include "fastgmm/detail/regions/run_length.hpp"

namespace fastgmm {

struct Region : LabelStatistics {
  /// The regions that share a side of a pixel with it, in rising order.
  std::vector<RegionLabel> neighbors;
  /// The Gaussian of its points, in meters. The weight is the number of its pixels that have depth;
  /// without any, all is zero.
  Component<float, 3> points{0, Vector<float, 3>::Zero(), Matrix<float, 3>::Zero()};
};

/// The mixtures that an image's classes came from. They serve only as the next frame's start.
struct RegionModel {
  Mixture<float, 3> colors;
  Mixture<float, 3> normals;
};

struct Regions {
  /// Each pixel's index in `regions`; no_region where it is ignored or has no color.
  Image<RegionLabel> labels;
  /// In the reading order of their first pixels.
  std::vector<Region> regions;
  RegionModel model;
};

}  // namespace fastgmm
