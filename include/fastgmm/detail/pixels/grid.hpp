// The grid of cells to which an image is downsampled. Its number of cells does not depend on the
// image's size, so every constant scales with the image, and a large image gives the same result as
// a reduced copy.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "fastgmm/detail/imgproc/plane.hpp"

namespace fastgmm::detail {

/// The cells of a full grid, such as 240 × 160. A smaller image has one cell for each pixel.
inline constexpr double grid_cells = 38400;

/// Cells of equal length along one side of the image. They need not hold whole pixels.
struct GridAxis {
  int pixels;
  int cells;

  GridAxis(int pixel_count, double cell_side)
      : pixels(pixel_count),
        cells(std::clamp(static_cast<int>(std::lround(pixels / cell_side)), 1, pixels)) {}

  double cell_side() const { return static_cast<double>(pixels) / cells; }
  /// The pixel in which a cell starts.
  int pixel_of(int cell) const { return static_cast<int>(std::int64_t{cell} * pixels / cells); }
  /// The cell in which a pixel starts.
  int cell_of(int pixel) const { return static_cast<int>(std::int64_t{pixel} * cells / pixels); }
  /// The pixel's weight in that cell, which is the fraction of the cell that it covers. The rest of
  /// the pixel lies in the next cell.
  float weight(int pixel) const {
    const std::int64_t overlap =
        std::int64_t{cell_of(pixel) + 1} * pixels - std::int64_t{pixel} * cells;
    return static_cast<float>(std::min<std::int64_t>(overlap, cells)) / static_cast<float>(pixels);
  }
  /// The weight of a pixel that lies wholly in one cell.
  float full_weight() const { return static_cast<float>(cells) / static_cast<float>(pixels); }
  /// The offset from the center of a cell to that of a pixel, in cells.
  float offset_in(int cell, int pixel) const {
    return (static_cast<float>(pixel) + 0.5F) * full_weight() - static_cast<float>(cell) - 0.5F;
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
  Grid(const GridAxis& across, const GridAxis& down) : x(across), y(down) {}

  /// The number of pixels in a cell.
  double cell_area() const { return x.cell_side() * y.cell_side(); }
  /// The number of cells of a full grid that one cell stands for. It is about 1, except in an image
  /// that is smaller than a full grid.
  double cell_weight() const { return grid_cells / (x.cells * y.cells); }
  Plane plane() const { return {x.cells, y.cells}; }

 private:
  Grid(int width, int height, double cell_side) : x(width, cell_side), y(height, cell_side) {}
};

/// Returns the Euclidean distance between the values of the cells at two offsets.
inline float distance(const std::array<Plane, 3>& planes, Index a, Index b) {
  float sum = 0;
  for (const Plane& plane : planes) sum += (plane[a] - plane[b]) * (plane[a] - plane[b]);
  return std::sqrt(sum);
}

}  // namespace fastgmm::detail
