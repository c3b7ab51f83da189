// Downsamples an image to the grid with a box filter that skips invalid pixels, and fills the cells
// that are left without data.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "fastgmm/detail/imgproc/downsample.hpp"
#include "fastgmm/detail/pixels/bands.hpp"
#include "fastgmm/detail/regions/grid.hpp"

namespace fastgmm::detail {

template <int Channels>
struct Downsampled {
  /// The mean of each channel over each cell's valid pixels, or 0 where there are none.
  std::array<Plane, Channels> means;
  /// The fraction of each cell that valid pixels cover.
  Plane coverage;

  /// `decode(x, y, count, rows)` writes pixels of one row into a tile, with NaN for no data.
  template <class Decode>
  Downsampled(SimdLevel simd, const Grid& grid, const Bands& bands, const Decode& decode)
      : coverage(grid.plane()) {
    for (Plane& mean : means) mean = grid.plane();
    const Taps taps(grid.x);
    bands.for_each(grid.y.cells,
                   [&](const Band& band) { downsample(simd, grid, taps, band, decode); });
    for (Plane& mean : means) mean.extend();
    coverage.extend();
  }

 private:
  /// The horizontal filter: each cell's first pixel, and the weights of `count` pixels from there
  /// on.
  struct Taps {
    int count;
    Buffer<int> first;
    Buffer<float> weights;

    explicit Taps(const GridAxis& axis) : count((axis.pixels + axis.cells - 1) / axis.cells + 1) {
      for (int cell = 0; cell < axis.cells; ++cell) {
        first.push_back(axis.pixel_of(cell));
        for (int pixel = first[cell]; pixel < first[cell] + count; ++pixel) {
          const int start = axis.cell_of(pixel);
          const float weight = axis.weight(pixel);
          weights.push_back(start == cell ? weight
                                          : (start < cell ? axis.full_weight() - weight : 0));
        }
      }
    }
  };

  /// A row of pixels that lies in two bands of cells is read by both.
  template <class Decode>
  void downsample(SimdLevel simd, const Grid& grid, const Taps& taps, const Band& band,
                  const Decode& decode) {
    // The last cell's taps pass the last pixel, with weights of 0.
    const Index stride = padded(grid.x.pixels) + lane_group;
    const Index sum_size = (Channels + 1) * stride;
    Buffer<float> sums;
    float* current = sums.assign(2 * sum_size, 0);
    float* next = current + sum_size;
    alignas(64) float rows[Channels * row_stride] = {};
    for (int y = grid.y.pixel_of(band.first); grid.y.cell_of(y) < band.last; ++y) {
      const float weight = grid.y.weight(y);
      for (int x = 0; x < grid.x.pixels; x += tile_points) {
        const int count = std::min(tile_points, grid.x.pixels - x);
        decode(x, y, count, rows);
        AddPixels<Channels> job{
            rows, count, {current + x, next + x}, {weight, grid.y.full_weight() - weight}, stride};
        dispatch(simd, job);
      }
      const int row = grid.y.cell_of(y);
      if (grid.y.cell_of(y + 1) == row) continue;
      if (row >= band.first) finish_row(taps, current, stride, row);
      std::fill_n(current, sum_size, 0.0F);
      std::swap(current, next);
    }
  }

  /// Applies the horizontal filter to the vertical sums of one row of cells.
  void finish_row(const Taps& taps, const float* sums, Index stride, int y) {
    const float* weight = taps.weights.data();
    for (int x = 0; x < coverage.width(); ++x) {
      float total[Channels + 1] = {};
      const float* from = sums + taps.first[x];
      for (int i = 0; i < taps.count; ++i, ++weight) {
        FASTGMM_UNROLL
        for (int c = 0; c <= Channels; ++c) total[c] += *weight * from[c * stride + i];
      }
      coverage.row(y)[x] = total[Channels];
      const float scale = total[Channels] > 0 ? 1 / total[Channels] : 0;
      FASTGMM_UNROLL
      for (std::size_t c = 0; c < Channels; ++c) means[c].row(y)[x] = total[c] * scale;
    }
  }
};

/// Gives each cell without coverage the values of the nearest cell in its row, or else of the
/// nearest row, so that the rim of a hole does not look like an edge.
template <class Planes>
void fill_holes(const Plane& coverage, Planes& planes) {
  // This calls `copy(nearest known index, index)` for each index that is not `known`. It returns
  // false if none is known.
  const auto fill_gaps = [](int count, const auto& known, const auto& copy) {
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
  Buffer<bool> filled;
  for (int y = 0; y < coverage.height(); ++y) {
    filled.push_back(fill_gaps(
        coverage.width(), [row = coverage.row(y)](int x) { return row[x] > 0; },
        [&](int from, int to) {
          for (Plane& plane : planes) plane.row(y)[to] = plane.row(y)[from];
        }));
  }
  fill_gaps(
      coverage.height(), [&](int y) { return filled[y]; },
      [&](int from, int to) {
        for (Plane& plane : planes) std::copy_n(plane.row(from), plane.width(), plane.row(to));
      });
  for (Plane& plane : planes) plane.extend();
}

}  // namespace fastgmm::detail
