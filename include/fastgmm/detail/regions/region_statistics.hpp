// The moments, neighbors and 3-D Gaussian of each region. Partial sums are added in a fixed order,
// so the number of threads changes no result.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "fastgmm/detail/model/sufficient_statistics.hpp"
#include "fastgmm/detail/pixels/label_moments.hpp"
#include "fastgmm/detail/regions/blob_runs.hpp"
#include "fastgmm/vision/depth_view.hpp"

namespace fastgmm::detail {

/// Each band has its own sums, so that threads share none.
inline Buffer<LabelMoments> region_moments(const Image<RegionLabel>& labels, int region_count,
                                           const Bands& bands, const PixelSource& pixels) {
  const int height = pixels.image().height();
  Buffer<Buffer<LabelMoments>> of_band;
  of_band.resize(bands.count(height));
  bands.for_each(height, [&](const Band& band) {
    add_label_moments(labels, pixels, band.first, band.last,
                      of_band[band.index].resize(region_count));
  });
  Buffer<LabelMoments> totals;
  totals.resize(region_count);
  for (const Buffer<LabelMoments>& moments : of_band) {
    for (int region = 0; region < region_count; ++region) totals[region].add(moments[region]);
  }
  return totals;
}

/// Returns the regions that each region touches, in rising order.
inline Buffer<std::vector<RegionLabel>> region_neighbors(const BlobRuns<RegionLabel>& regions) {
  Buffer<std::vector<RegionLabel>> neighbors;
  neighbors.resize(regions.blob_count());
  const auto add = [&neighbors](int region, int neighbor) {
    auto& list = neighbors[region];
    const auto label = static_cast<RegionLabel>(neighbor);
    // Most contacts repeat a recent one. The other duplicates are removed at the end.
    constexpr std::ptrdiff_t recent = 8;
    const auto from = list.end() - std::min(recent, list.end() - list.begin());
    if (std::find(from, list.end(), label) == list.end()) list.push_back(label);
  };
  regions.for_each_contact([&](const Contact& contact) {
    add(contact.a, contact.b);
    add(contact.b, contact.a);
  });
  for (auto& list : neighbors) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  return neighbors;
}

/// The sums over one run's 3-D points. A point is z (u, v, 1), and v is constant along a run, so
/// the sums that involve y follow from these.
struct RunSums {
  int count = 0;
  double x = 0, z = 0, xx = 0, xz = 0, zz = 0;

  /// A depth of 0 is missing, and adds nothing.
  void add(double u, double depth) {
    const double right = u * depth;
    count += depth > 0;
    x += right;
    z += depth;
    xx += right * right;
    xz += right * depth;
    zz += depth * depth;
  }
};

/// The sums over one region's 3-D points, in the layout of `fit_to_sums`.
struct PointSums {
  static constexpr int size = 10;
  double sums[size] = {};

  void add(const RunSums& run, double v) {
    const double terms[size] = {static_cast<double>(run.count),
                                run.x,
                                v * run.z,
                                run.z,
                                run.xx,
                                v * run.xz,
                                v * v * run.zz,
                                run.xz,
                                v * run.zz,
                                run.zz};
    for (int i = 0; i < size; ++i) sums[i] += terms[i];
  }

  /// Without any point, the result is all zero.
  Component<float, 3> gaussian() const {
    Gaussian<3> points{0, Vector<double, 3>::Zero(), Matrix<double, 3>::Zero()};
    if (sums[0] > 0) fit_to_sums(sums, points);
    // Rounding can leave a variance of 0 slightly negative.
    for (int i = 0; i < 3; ++i) points.covariance(i, i) = std::max(points.covariance(i, i), 0.0);
    return points.cast<float>();
  }
};

/// Returns the Gaussian of each region's 3-D points. Its weight is their number.
inline Buffer<Component<float, 3>> region_points(const BlobRuns<RegionLabel>& runs,
                                                 const Bands& bands, const DepthView& depth) {
  const Intrinsics& camera = depth.intrinsics();
  const DepthReader& reader = DepthAccess::reader(depth);
  Buffer<double> u;
  for (int x = 0; x < depth.width(); ++x) u.push_back((x - camera.cx) / camera.fx);
  Buffer<RunSums> of_run;
  of_run.resize(runs.run_count());
  bands.for_each(depth.height(), [&](const Band& band) {
    Buffer<float> row;
    row.resize(depth.width());
    int row_read = -1;
    runs.for_each(band, [&](const auto& run) {
      if (std::exchange(row_read, run.y) != run.y) reader.read(0, run.y, depth.width(), row.data());
      RunSums points;
      for (int x = run.begin; x < run.end; ++x) points.add(u[x], row[x]);
      of_run[run.index] = points;
    });
  });
  Buffer<PointSums> sums;
  sums.resize(runs.blob_count());
  runs.for_each([&](const auto& run) {
    sums[run.blob].add(of_run[run.index], (run.y - camera.cy) / camera.fy);
  });
  Buffer<Component<float, 3>> gaussians;
  for (const PointSums& region : sums) gaussians.push_back(region.gaussian());
  return gaussians;
}

}  // namespace fastgmm::detail
