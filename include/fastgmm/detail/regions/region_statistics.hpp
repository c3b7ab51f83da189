// What is known of each region. Threads sum over parts of the image, and those sums are added in
// order.
#pragma once

#include <algorithm>
#include <utility>

#include "fastgmm/vision/depth_view.hpp"
#include "fastgmm/vision/region.hpp"

namespace fastgmm::detail {

/// Sets each region's LabelStatistics.
template <class Value>
void sum_pixels(const Image<Value>& labels, const Bands& bands, const PixelSource& pixels,
                int region_count, Region* regions) {
  const int height = pixels.image().height();
  Buffer<Buffer<LabelSums>> of_band;
  of_band.resize(bands.count(height));
  bands.for_each(height, [&](const Band& band) {
    of_band[band.index].resize(region_count);
    sum_rows(labels, pixels, band.first, band.last, of_band[band.index].data());
  });
  for (int region = 0; region < region_count; ++region) {
    LabelSums total;
    for (const Buffer<LabelSums>& sums : of_band) total.add(sums[region]);
    static_cast<LabelStatistics&>(regions[region]) = total.statistics();
  }
}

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
  runs.for_each_contact([&](const Contact& contact) {
    note(contact.a, contact.b);
    note(contact.b, contact.a);
  });
  for (int region = 0; region < runs.blob_count(); ++region) {
    auto& known = regions[region].neighbors;
    std::sort(known.begin(), known.end());
    known.erase(std::unique(known.begin(), known.end()), known.end());
  }
}

/// A point is z (u, v, 1), and v is constant along a run, so a run needs only these sums.
struct RunPoints {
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

/// The sums of a region's points, and the lower triangle of those of their products.
struct PointSums {
  double count = 0;
  double first[3] = {};
  double second[3][3] = {};

  void add(const RunPoints& run, double v) {
    const double run_first[3] = {run.x, v * run.z, run.z};
    const double run_second[3][3] = {
        {run.xx}, {v * run.xz, v * v * run.zz}, {run.xz, v * run.zz, run.zz}};
    count += run.count;
    for (int i = 0; i < 3; ++i) {
      first[i] += run_first[i];
      for (int j = 0; j <= i; ++j) second[i][j] += run_second[i][j];
    }
  }

  /// Leaves `points` as it is if there are none.
  void write(Component<float, 3>& points) const {
    if (count == 0) return;
    points.weight = static_cast<float>(count);
    for (int i = 0; i < 3; ++i) {
      points.mean(i) = static_cast<float>(first[i] / count);
      for (int j = 0; j <= i; ++j) {
        const double moment = (second[i][j] - first[i] * first[j] / count) / count;
        points.covariance(i, j) = points.covariance(j, i) =
            static_cast<float>(i == j ? std::max(moment, 0.0) : moment);
      }
    }
  }
};

template <class Value>
void fit_points(const Runs<Value>& runs, const Bands& bands, const DepthView& depth,
                Region* regions) {
  const Intrinsics& camera = depth.intrinsics();
  Buffer<double> u;
  for (int x = 0; x < depth.width(); ++x) u.push_back((x - camera.cx) / camera.fx);
  Buffer<RunPoints> of_run;
  of_run.resize(runs.run_count());
  bands.for_each(depth.height(), [&](const Band& band) {
    Buffer<float> row;
    row.resize(depth.width());
    int row_read = -1;
    runs.for_each(band, [&](const auto& run) {
      if (std::exchange(row_read, run.y) != run.y)
        DepthAccess::reader(depth).read(0, run.y, depth.width(), row.data());
      RunPoints points;
      for (int x = run.begin; x < run.end; ++x) points.add(u[x], row[x]);
      of_run[run.index] = points;
    });
  });
  Buffer<PointSums> sums;
  sums.resize(runs.blob_count());
  runs.for_each([&](const auto& run) {
    sums[run.blob].add(of_run[run.index], (run.y - camera.cy) / camera.fy);
  });
  for (int region = 0; region < sums.size(); ++region) sums[region].write(regions[region].points);
}

}  // namespace fastgmm::detail
