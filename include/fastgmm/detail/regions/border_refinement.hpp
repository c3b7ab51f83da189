// From the regions of cells to those of pixels, with borders that follow the full image.
#pragma once

#include <algorithm>

#include "fastgmm/detail/imgproc/downsample.hpp"
#include "fastgmm/detail/kernel/valid_mask.hpp"
#include "fastgmm/detail/regions/border_classifier.hpp"

namespace fastgmm::detail {

/// A pixel takes its cell's region, unless that cell is on a border. Each thread needs its own.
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
    const GridAxis across = grid_.x;
    const BorderClassifier<Channels>* choices_end = choices_.data() + choices_.size();
    alignas(64) float rows[inverse_depth_row + row_stride];
    for (int y = grid_.y.first_pixel(row); y < grid_.y.first_pixel(row + 1); ++y) {
      RegionLabel* line = &labels(y, 0);
      std::copy_n(plain_.data(), across.pixels, line);
      const float down = grid_.y.place_in(row, y);
      const BorderClassifier<Channels>* choice = choices_.data();
      for (int first = 0; first < across.pixels; first += tile_points) {
        const int end = std::min(first + tile_points, across.pixels);
        decode(first, y, end - first, rows);
        const int usable = mask_invalid(simd_, rows, 3, end - first, brightest_pixel);
        for (; choice != choices_end && columns_[choice->column()] < end; ++choice) {
          const int column = choice->column();
          const int last = columns_[column + 1];
          for (int x = std::max(columns_[column], first); x < std::min(last, end); ++x) {
            line[x] = choice->choose(rows + (x - first), across.place_in(column, x), down);
          }
          if (last > end) break;
        }
        for (int x = first; usable < end - first && x < end; ++x) {
          if (rows[usable_row + x - first] == 0) line[x] = no_region;
        }
      }
    }
  }

 private:
  void prepare(int row) {
    RegionLabel* plain = plain_.resize(grid_.x.pixels);
    choices_.clear();
    for (int column = 0; column < grid_.x.cells; ++column) {
      std::fill(plain + columns_[column], plain + columns_[column + 1], cells_.labels(row, column));
      if (cells_.on_border(row, column)) choices_.emplace_back(cells_, column, row);
    }
  }

  SimdLevel simd_;
  const Grid& grid_;
  const CellRegions<Channels>& cells_;
  /// Each column of cells' first pixel.
  Buffer<int> columns_;
  // For one row of cells: each pixel's cell's region, and the cells on a border.
  Buffer<RegionLabel> plain_;
  Buffer<BorderClassifier<Channels>> choices_;
};

}  // namespace fastgmm::detail
