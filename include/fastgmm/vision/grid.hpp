// Regions are found on a grid whose size does not depend on the image's, so that every constant is
// a share of the image, and a large image gives the regions of its small copy.
#pragma once

#include <array>
#include <cmath>

#include "fastgmm/kernel/plane.hpp"
#include "fastgmm/kernel/shrink.hpp"
#include "fastgmm/model/point_source.hpp"

namespace fastgmm::detail {

using kernel::Plane;

/// 240 × 160. A smaller image has a cell for each pixel.
inline constexpr double grid_cells = 38400;

/// Cells of equal length along one side of the image. They need not hold whole pixels.
struct GridAxis {
  int pixels;
  int cells;

  GridAxis(int pixel_count, double cell_side)
      : pixels(pixel_count),
        cells(std::clamp(static_cast<int>(std::lround(pixels / cell_side)), 1, pixels)) {}

  double cell_side() const { return static_cast<double>(pixels) / cells; }
  /// The cell in which a pixel starts.
  int cell_of(int pixel) const { return static_cast<int>(std::int64_t{pixel} * cells / pixels); }
  /// The share of that cell that the pixel covers. The rest of the pixel lies in the next.
  float share(int pixel) const {
    const std::int64_t room =
        std::int64_t{cell_of(pixel) + 1} * pixels - std::int64_t{pixel} * cells;
    return static_cast<float>(std::min<std::int64_t>(room, cells)) / static_cast<float>(pixels);
  }
  float whole_share() const { return static_cast<float>(cells) / static_cast<float>(pixels); }
  /// From the center of a cell to that of a pixel, in cells.
  float place_in(int cell, int pixel) const {
    return (static_cast<float>(pixel) + 0.5F) * whole_share() - static_cast<float>(cell) - 0.5F;
  }
  /// The first pixel whose center is in the cell, or after it.
  int first_pixel(int cell) const {
    return static_cast<int>((2 * std::int64_t{cell} * pixels + cells - 1) / (2 * Index{cells}));
  }
};

struct Grid {
  GridAxis x;
  GridAxis y;

  Grid(int width, int height) : Grid(width, height, std::sqrt(1.0 * width * height / grid_cells)) {}

  int size() const { return x.cells * y.cells; }
  /// How many cells of a full grid one of these stands for.
  double cell_weight() const { return grid_cells / size(); }
  Plane plane() const { return {x.cells, y.cells}; }

 private:
  Grid(int width, int height, double cell_side) : x(width, cell_side), y(height, cell_side) {}
};

/// The mean of each channel over each cell's usable pixels; 0 where there are none.
template <int Channels>
struct Shrunk {
  std::array<Plane, Channels> means;
  /// The share of each cell that is usable.
  Plane coverage;

  /// `decode(x, y, count, rows)` writes pixels of one row into a tile, with NaN for no data.
  template <class Decode>
  Shrunk(kernel::Path path, const Grid& grid, const Decode& decode) : coverage(grid.plane()) {
    for (Plane& mean : means) mean = grid.plane();
    const Index stride = kernel::padded(grid.x.pixels) + kernel::lane_group;
    const Index sum_size = (Channels + 1) * stride;
    kernel::Buffer<float> sums;
    float* current = sums.assign(2 * sum_size, 0);
    float* next = current + sum_size;
    const Taps taps(grid.x);
    alignas(64) float rows[Channels * kernel::row_stride] = {};
    for (int y = 0; y < grid.y.pixels; ++y) {
      const float share = grid.y.share(y);
      for (int x = 0; x < grid.x.pixels; x += kernel::tile_points) {
        const int count = std::min(kernel::tile_points, grid.x.pixels - x);
        decode(x, y, count, rows);
        kernel::AddPixels<Channels> job{
            rows, count, {current + x, next + x}, {share, grid.y.whole_share() - share}, stride};
        kernel::run(path, job);
      }
      if (grid.y.cell_of(y + 1) == grid.y.cell_of(y)) continue;
      finish_row(taps, current, stride, grid.y.cell_of(y));
      std::fill_n(current, sum_size, 0.0F);
      std::swap(current, next);
    }
    for (Plane& mean : means) mean.extend();
    coverage.extend();
  }

 private:
  /// Each cell's first pixel, and the shares of `count` pixels from there on.
  struct Taps {
    int count;
    kernel::Buffer<int> first;
    kernel::Buffer<float> shares;

    explicit Taps(const GridAxis& axis) : count((axis.pixels + axis.cells - 1) / axis.cells + 1) {
      for (int cell = 0; cell < axis.cells; ++cell) {
        first.push_back(static_cast<int>(std::int64_t{cell} * axis.pixels / axis.cells));
        for (int pixel = first[cell]; pixel < first[cell] + count; ++pixel) {
          const int start = axis.cell_of(pixel);
          const float share = axis.share(pixel);
          shares.push_back(start == cell ? share : (start < cell ? axis.whole_share() - share : 0));
        }
      }
    }
  };

  void finish_row(const Taps& taps, const float* sums, Index stride, int y) {
    const float* share = taps.shares.data();
    for (int x = 0; x < coverage.width(); ++x) {
      float total[Channels + 1] = {};
      const float* from = sums + taps.first[x];
      for (int i = 0; i < taps.count; ++i, ++share) {
        FASTGMM_UNROLL
        for (int c = 0; c <= Channels; ++c) total[c] += *share * from[c * stride + i];
      }
      coverage.row(y)[x] = total[Channels];
      const float scale = total[Channels] > 0 ? 1 / total[Channels] : 0;
      FASTGMM_UNROLL
      for (std::size_t c = 0; c < Channels; ++c) means[c].row(y)[x] = total[c] * scale;
    }
  }
};

/// Gives each cell without coverage the values of the nearest cell in its row, or else of the
/// nearest row, so that a hole's rim is no edge.
template <class Planes>
void fill_holes(const Plane& coverage, Planes& planes) {
  // Calls `copy(from, to)` for each place of `count` that is not `known`.
  const auto spread = [](int count, const auto& known, const auto& copy) {
    for (int end = 0; end < count; ++end) {
      const int begin = end;
      while (end < count && !known(end)) ++end;
      if (end - begin == count) return false;
      for (int i = begin; i < end; ++i) {
        copy(end == count || (begin > 0 && i - begin < end - i) ? begin - 1 : end, i);
      }
    }
    return true;
  };
  kernel::Buffer<bool> filled;
  for (int y = 0; y < coverage.height(); ++y) {
    filled.push_back(spread(
        coverage.width(), [row = coverage.row(y)](int x) { return row[x] > 0; },
        [&](int from, int to) {
          for (Plane& plane : planes) plane.row(y)[to] = plane.row(y)[from];
        }));
  }
  spread(
      coverage.height(), [&](int y) { return filled[y]; },
      [&](int from, int to) {
        for (Plane& plane : planes) std::copy_n(plane.row(from), plane.width(), plane.row(to));
      });
  for (Plane& plane : planes) plane.extend();
}

/// Between two cells of three planes.
inline float distance(const std::array<Plane, 3>& planes, Index a, Index b) {
  float sum = 0;
  for (const Plane& plane : planes) sum += (plane[a] - plane[b]) * (plane[a] - plane[b]);
  return std::sqrt(sum);
}

/// Three planes as points: cell (x, y) is point y × width + x, and missing where `known` is 0.
template <class = void>
class CellSource final : public PointSource<float> {
 public:
  CellSource(const std::array<Plane, 3>& planes, const Plane& known)
      : PointSource(Index{known.width()} * known.height(), 3), planes_(planes), known_(known) {}

  void decode(Index first, int count, float* rows) const override {
    int y = static_cast<int>(first / known_.width());
    int x = static_cast<int>(first % known_.width());
    for (int lane = 0; lane < count; x = 0, ++y) {
      const int length = std::min(count - lane, known_.width() - x);
      for (int i = 0; i < length; ++i) copy(known_.offset(x + i, y), rows + lane + i);
      lane += length;
    }
  }

  void gather(const Index* indices, int count, float* rows) const override {
    for (int lane = 0; lane < count; ++lane) {
      const auto index = static_cast<int>(indices[lane]);
      copy(known_.offset(index % known_.width(), index / known_.width()), rows + lane);
    }
  }

 private:
  void copy(Index cell, float* rows) const {
    rows[0] = known_[cell] > 0 ? planes_[0][cell] : std::numeric_limits<float>::quiet_NaN();
    rows[kernel::row_stride] = planes_[1][cell];
    rows[2 * kernel::row_stride] = planes_[2][cell];
  }

  const std::array<Plane, 3>& planes_;
  const Plane& known_;
};

}  // namespace fastgmm::detail
