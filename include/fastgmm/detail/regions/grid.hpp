// Regions are found on a grid whose size does not depend on the image's, so that every constant is
// a share of the image, and a large image gives the regions of its small copy.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "fastgmm/detail/imgproc/plane.hpp"
#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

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
  /// The pixel in which a cell starts.
  int pixel_of(int cell) const { return static_cast<int>(std::int64_t{cell} * pixels / cells); }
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

  /// In pixels.
  double cell_area() const { return x.cell_side() * y.cell_side(); }
  /// How many cells of a full grid one of these stands for.
  double cell_weight() const { return grid_cells / (x.cells * y.cells); }
  Plane plane() const { return {x.cells, y.cells}; }

 private:
  Grid(int width, int height, double cell_side) : x(width, cell_side), y(height, cell_side) {}
};

/// Between two cells of three planes.
inline float distance(const std::array<Plane, 3>& planes, Index a, Index b) {
  float sum = 0;
  for (const Plane& plane : planes) sum += (plane[a] - plane[b]) * (plane[a] - plane[b]);
  return std::sqrt(sum);
}

}  // namespace fastgmm::detail
