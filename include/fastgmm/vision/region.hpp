// Connected regions, and what is known of each.
#pragma once

#include <vector>

#include "fastgmm/vision/depth_view.hpp"
#include "fastgmm/vision/runs.hpp"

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

namespace detail {

template <class Value>
void find_neighbors(const Runs<Value>& runs, Region* regions) {
  const auto note = [regions](int region, int neighbor) {
    auto& known = regions[region].neighbors;
    const auto label = static_cast<RegionLabel>(neighbor);
    // Most contacts repeat a recent one. The other repeats go at the end.
    constexpr std::ptrdiff_t recent = 8;
    const auto from = known.end() - std::min(recent, known.end() - known.begin());
    if (std::find(from, known.end(), label) == known.end()) known.push_back(label);
  };
  runs.for_each_contact([&](int a, int b, int, int, int, bool) {
    note(a, b);
    note(b, a);
  });
  for (int region = 0; region < runs.blob_count(); ++region) {
    auto& known = regions[region].neighbors;
    std::sort(known.begin(), known.end());
    known.erase(std::unique(known.begin(), known.end()), known.end());
  }
}

/// A point is z (u, v, 1), and v is constant along a run, so a run needs only six sums.
template <class Value>
void fit_points(const Runs<Value>& runs, const DepthView& depth, Region* regions) {
  struct Sums {
    double count = 0;
    double first[3] = {};
    double second[3][3] = {};
  };
  List<Sums> sums;
  sums.resize(runs.blob_count());
  const Intrinsics& camera = depth.intrinsics();
  kernel::Buffer<double> columns;
  for (int x = 0; x < depth.width(); ++x) columns.push_back((x - camera.cx) / camera.fx);
  kernel::Buffer<float> row;
  row.resize(depth.width());
  int row_read = -1;
  runs.for_each([&](int region, Value, int begin, int end, int y) {
    if (std::exchange(row_read, y) != y) depth.read(0, y, depth.width(), row.data());
    int count = 0;
    double x = 0, z = 0, xx = 0, xz = 0, zz = 0;
    for (int i = begin; i < end; ++i) {
      const double forward = row[i];
      const double right = columns[i] * forward;
      count += forward > 0;
      x += right;
      z += forward;
      xx += right * right;
      xz += right * forward;
      zz += forward * forward;
    }
    const double v = (y - camera.cy) / camera.fy;
    const Sums run{1.0 * count, {x, v * z, z}, {{xx}, {v * xz, v * v * zz}, {xz, v * zz, zz}}};
    sums[region].count += run.count;
    for (int i = 0; i < 3; ++i) {
      sums[region].first[i] += run.first[i];
      for (int j = 0; j <= i; ++j) sums[region].second[i][j] += run.second[i][j];
    }
  });
  for (int region = 0; region < sums.size(); ++region) {
    const auto& [count, first, second] = sums[region];
    auto& [weight, mean, covariance] = regions[region].points;
    weight = static_cast<float>(count);
    for (int i = 0; count > 0 && i < 3; ++i) {
      mean(i) = static_cast<float>(first[i] / count);
      for (int j = 0; j <= i; ++j) {
        const double moment = (second[i][j] - first[i] * first[j] / count) / count;
        covariance(i, j) = covariance(j, i) =
            static_cast<float>(i == j ? std::max(moment, 0.0) : moment);
      }
    }
  }
}

}  // namespace detail
}  // namespace fastgmm
