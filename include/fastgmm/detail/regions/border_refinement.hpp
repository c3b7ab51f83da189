// Upsamples the cells' regions to pixels, with borders that follow the edges of the full image.
#pragma once

#include <algorithm>

#include "fastgmm/detail/imgproc/downsample.hpp"
#include "fastgmm/detail/kernel/valid_mask.hpp"
#include "fastgmm/detail/pixels/grid.hpp"
#include "fastgmm/detail/regions/border_classifier.hpp"

namespace fastgmm::detail {

/// A pixel takes its cell's region, unless that cell is on a border, where it is classified. Each
/// thread needs its own refiner.
template <int Channels>
class BorderRefiner {
 public:
  BorderRefiner(SimdLevel simd, const Grid& grid, const CellRegions<Channels>& cells)
      : simd_(simd), grid_(grid), cells_(cells) {
    for (int x = 0; x <= grid.x.cells; ++x) columns_.push_back(grid.x.first_pixel(x));
  }

  /// Labels the pixels of one row of cells. `decode(x, y, count, rows)` writes pixels of one row
  /// into a tile, with NaN for no color and for no depth.
  template <class Decode>
  void label(int row, const Decode& decode, Image<RegionLabel>& labels) {
    prepare(row);
    const GridAxis x_axis = grid_.x;
    const BorderClassifier<Channels>* classifiers_end = classifiers_.data() + classifiers_.size();
    alignas(64) float rows[inverse_depth_row + row_stride];
    for (int y = grid_.y.first_pixel(row); y < grid_.y.first_pixel(row + 1); ++y) {
      RegionLabel* line = &labels(y, 0);
      std::copy_n(upsampled_.data(), x_axis.pixels, line);
      const float dy = grid_.y.offset_in(row, y);
      const BorderClassifier<Channels>* classifier = classifiers_.data();
      for (int first = 0; first < x_axis.pixels; first += tile_points) {
        const int end = std::min(first + tile_points, x_axis.pixels);
        decode(first, y, end - first, rows);
        const int valid = mask_invalid(simd_, rows, 3, end - first, largest_pixel_value);
        for (; classifier != classifiers_end && columns_[classifier->column()] < end;
             ++classifier) {
          const int column = classifier->column();
          const int last = columns_[column + 1];
          for (int x = std::max(columns_[column], first); x < std::min(last, end); ++x) {
            line[x] = classifier->classify(rows + (x - first), x_axis.offset_in(column, x), dy);
          }
          if (last > end) break;
        }
        for (int x = first; valid < end - first && x < end; ++x) {
          if (rows[valid_row + x - first] == 0) line[x] = no_region;
        }
      }
    }
  }

 private:
  void prepare(int row) {
    RegionLabel* upsampled = upsampled_.resize(grid_.x.pixels);
    classifiers_.clear();
    for (int column = 0; column < grid_.x.cells; ++column) {
      std::fill(upsampled + columns_[column], upsampled + columns_[column + 1],
                cells_.labels(row, column));
      if (cells_.on_border(row, column)) classifiers_.emplace_back(cells_, column, row);
    }
  }

  SimdLevel simd_;
  const Grid& grid_;
  const CellRegions<Channels>& cells_;
  /// The first pixel of each column of cells, and then the image's width.
  Buffer<int> columns_;
  // For the current row of cells, these hold the nearest-neighbor upsampling of its regions, and a
  // classifier for each cell on a border.
  Buffer<RegionLabel> upsampled_;
  Buffer<BorderClassifier<Channels>> classifiers_;
};

}  // namespace fastgmm::detail
