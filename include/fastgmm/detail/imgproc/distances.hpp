// Distances from a set of cells, by raster scans: along the grid, and across changes of color.
#pragma once

#include <algorithm>
#include <array>

#include "fastgmm/detail/imgproc/elementwise.hpp"
#include "fastgmm/detail/imgproc/plane.hpp"

namespace fastgmm::detail {

/// The distance of a cell that no path reaches.
inline constexpr float unreached = 1e6F;

/// Gives each cell its chamfer distance, in cells, from the nearest where `mask` is above 1/2.
inline void distance_transform(const Plane& mask, Plane& distances) {
  constexpr float diagonal = 1.41421356F;
  const int width = mask.width();
  const int height = mask.height();
  distances.resize_like(mask);
  distances.fill(unreached);
  const auto spread = [&](int y, int direction, const float* seeds) {
    float* row = distances.row(y);
    const float* before = distances.row(y - direction);
    set_elementwise(row, width, [=](Index x) {
      const float nearest = std::min(std::min(before[x - 1], before[x + 1]) + diagonal,
                                     std::min(before[x] + 1, row[x]));
      return seeds[x] > 0.5F ? 0 : nearest;
    });
    float last = unreached;
    for (int i = 0, x = direction > 0 ? 0 : width - 1; i < width; ++i, x += direction) {
      row[x] = last = std::min(row[x], last + 1);
    }
  };
  for (int y = 0; y < height; ++y) spread(y, 1, mask.row(y));
  for (int y = height - 1; y >= 0; --y) spread(y, -1, mask.row(y));
  distances.extend();
}

/// The minimum barrier distance: the least range of values that a path from a seed must pass
/// through, summed over the channels. Unlike a geodesic distance, it does not grow over texture.
/// See Zhang and others, "Minimum Barrier Salient Object Detection at 80 FPS".
template <std::size_t Channels>
class BarrierDistance {
 public:
  /// The seeds are the cells where `is_seed(offset)` holds.
  template <class IsSeed>
  void compute(const std::array<Plane, Channels>& planes, const IsSeed& is_seed, Plane& distances) {
    const Plane& shape = planes[0];
    distances.resize_like(shape);
    distances.fill(unreached);
    bool has_seed = false;
    shape.for_each_cell([&](Index i) {
      if (!is_seed(i)) return;
      has_seed = true;
      distances[i] = 0;
      Range& range = ranges_.resize(shape.offset(0, shape.height()))[i];
      for (std::size_t c = 0; c < Channels; ++c) range.low[c] = range.high[c] = planes[c][i];
    });
    if (!has_seed) return;
    for (const int direction : {1, -1, 1}) scan(planes, direction, distances);
    distances.extend();
  }

 private:
  /// The extremes along the best path to a cell so far.
  struct Range {
    float low[Channels];
    float high[Channels];
  };

  void scan(const std::array<Plane, Channels>& planes, int direction, Plane& distances) {
    const int width = distances.width();
    const int height = distances.height();
    for (int row = 0; row < height; ++row) {
      Index i =
          direction > 0 ? distances.offset(0, row) : distances.offset(width - 1, height - 1 - row);
      for (int column = 0; column < width; ++column, i += direction) {
        for (const Index from : {i - direction, i - direction * distances.stride()}) {
          // This also skips the margin, which stays unreached.
          if (distances[from] >= distances[i]) continue;
          Range range = ranges_[from];
          float barrier = 0;
          FASTGMM_UNROLL
          for (std::size_t c = 0; c < Channels; ++c) {
            range.low[c] = std::min(range.low[c], planes[c][i]);
            range.high[c] = std::max(range.high[c], planes[c][i]);
            barrier += range.high[c] - range.low[c];
          }
          if (barrier >= distances[i]) continue;
          distances[i] = barrier;
          ranges_[i] = range;
        }
      }
    }
  }

  Buffer<Range> ranges_;
};

}  // namespace fastgmm::detail
