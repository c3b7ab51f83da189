// Downsamples an image to the grid with a box filter that skips invalid pixels, and fills the cells
// that are left without data.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "fastgmm/detail/imgproc/downsample.hpp"
#include "fastgmm/detail/pixels/bands.hpp"
#include "fastgmm/detail/pixels/grid.hpp"

namespace fastgmm::detail {

template <int Channels>
struct Downsampled {
  /// The mean of each channel over each cell's valid pixels, or 0 where there are none.
  std::array<Plane, Channels> means;
  /// The fraction of each cell that valid pixels cover.
  Plane coverage;

  Downsampled() = default;
  template <class Decode>
  Downsampled(SimdLevel simd, const Grid& grid, const Bands& bands, const Decode& decode) {
    assign(simd, grid, bands, decode);
  }

  /// `decode(x, y, count, rows)` writes pixels of one row into a tile, with NaN for no data.
  template <class Decode>
  void assign(SimdLevel simd, const Grid& grid, const Bands& bands, const Decode& decode) {
    coverage.resize(grid.x.cells, grid.y.cells);
    for (Plane& mean : means) mean.resize_like(coverage);
    taps_.set(grid.x);
    sums_.resize(bands.count(grid.y.cells));
    bands.for_each(grid.y.cells, [&](const Band& band) { downsample(simd, grid, band, decode); });
    for (Plane& mean : means) mean.extend();
    coverage.extend();
  }

  /// Sets aside `room` for each plane, and what one band of an image of this width needs.
  void reserve(Index room, int width) {
    coverage.reserve(room);
    for (Plane& mean : means) mean.reserve(room);
    taps_.first.reserve(width);
    taps_.weights.reserve(3 * Index{width});
    sums_.resize(1)->reserve(2 * (Channels + 1) * sum_stride(width));
  }

 private:
  /// The horizontal filter: each cell's first pixel, and the weights of `count` pixels from there
  /// on.
  struct Taps {
    int count = 0;
    Buffer<int> first;
    Buffer<float> weights;

    void set(const GridAxis& axis) {
      count = (axis.pixels + axis.cells - 1) / axis.cells + 1;
      first.clear();
      weights.clear();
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

  /// The last cell's taps pass the last pixel, with weights of 0.
  static Index sum_stride(int width) { return padded(width) + lane_group; }

  /// A row of pixels that lies in two bands of cells is read by both.
  template <class Decode>
  void downsample(SimdLevel simd, const Grid& grid, const Band& band, const Decode& decode) {
    const Index stride = sum_stride(grid.x.pixels);
    const Index sum_size = (Channels + 1) * stride;
    float* current = sums_[band.index].assign(2 * sum_size, 0);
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
      if (row >= band.first) finish_row(current, stride, row);
      std::fill_n(current, sum_size, 0.0F);
      std::swap(current, next);
    }
  }

  /// Applies the horizontal filter to the vertical sums of one row of cells.
  void finish_row(const float* sums, Index stride, int y) {
    const Taps& taps = taps_;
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

  Taps taps_;
  /// For each band, the vertical sums of two rows of cells.
  Buffer<Buffer<float>> sums_;
};

/// Gives each cell without coverage the values of the nearest cell in its row, or else of the
/// nearest row, so that the rim of a hole does not look like an edge.
template <class Planes>
void fill_holes(const Plane& coverage, Planes& planes) {
  // This calls `copy(nearest known index, index)` for each index that is not `known`, if any is.
  const auto fill_gaps = [](int count, const auto& known, const auto& copy) {
    for (int end = 0; end < count; ++end) {
      const int begin = end;
      while (end < count && !known(end)) ++end;
      for (int i = begin; i < end && end - begin < count; ++i) {
        copy(end == count || (begin > 0 && i - begin < end - i) ? begin - 1 : end, i);
      }
    }
  };
  const int width = coverage.width();
  for (int y = 0; y < coverage.height(); ++y) {
    fill_gaps(
        width, [row = coverage.row(y)](int x) { return row[x] > 0; },
        [&](int from, int to) {
          for (Plane& plane : planes) plane.row(y)[to] = plane.row(y)[from];
        });
  }
  const auto has_data = [&](int y) {
    return std::any_of(coverage.row(y), coverage.row(y) + width, [](float c) { return c > 0; });
  };
  fill_gaps(coverage.height(), has_data, [&](int from, int to) {
    for (Plane& plane : planes) std::copy_n(plane.row(from), width, plane.row(to));
  });
  for (Plane& plane : planes) plane.extend();
}

}  // namespace fastgmm::detail
