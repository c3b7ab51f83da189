// The inverse depth, surface normal and crease strength of each cell of the grid. A jump is a
// discontinuity in depth, and a crease is one in the normal.
#pragma once

#include "fastgmm/detail/imgproc/edges.hpp"
#include "fastgmm/detail/imgproc/inverse_depth.hpp"
#include "fastgmm/detail/imgproc/normals.hpp"
#include "fastgmm/detail/pixels/downsampled.hpp"
#include "fastgmm/vision/depth_view.hpp"

namespace fastgmm::detail {

struct DepthFeatures {
  /// The standard deviation in 1 / m of a Kinect or a RealSense: 2.5 mm at 1 m, and 1 cm at 2 m.
  static constexpr float inverse_depth_noise = 0.0025F;

  /// It is in 1 / m, and 0 where depth is missing.
  Plane inverse_depth;
  /// A larger difference in inverse depth between adjacent cells is a jump.
  Plane jump_thresholds;
  /// It is positive for the cells that have depth and are not at a jump.
  Plane interior;
  std::array<Plane, 3> normals;
  /// The edge strength of the normals.
  Plane creases;

  DepthFeatures(SimdLevel simd, const Grid& grid, const Bands& bands, const ImageView& image,
                const DepthView& depth)
      : interior(grid.plane()) {
    const Downsampled<1> cells(simd, grid, bands, [&](int x, int y, int count, float* row) {
      read_inverse_depth(simd, image, depth, x, y, count, row);
    });
    const Pinhole x = pinhole(grid.x, depth.intrinsics().fx, depth.intrinsics().cx);
    const Pinhole y = pinhole(grid.y, depth.intrinsics().fy, depth.intrinsics().cy);
    jump_thresholds =
        detail::jump_thresholds(simd, cells.means[0], 2 * inverse_depth_noise,
                                steepest_slope / std::min(x.focal_length, y.focal_length));
    inverse_depth =
        snap_flying_pixels(simd, cells.means[0], cells.coverage, jump_thresholds, interior);
    normals = surface_normals(simd, inverse_depth, interior, x, y, normal_blur);
    fill_holes(inverse_depth, normals);
    creases = edge_strength(simd, normals, surround, curvature_noise);
  }

  /// Returns more than 1 if there is a jump between the cells at two offsets.
  float jump_size(Index a, Index b) const {
    using One = Pack<float, 1>;
    return detail::jump_size(One{inverse_depth[a]}, One{inverse_depth[b]}, One{jump_thresholds[a]},
                             One{jump_thresholds[b]})
        .lanes;
  }

  /// Fills one row of a tile, with NaN where depth is missing or the pixel is ignored.
  static void read_inverse_depth(SimdLevel simd, const ImageView& image, const DepthView& depth,
                                 int x, int y, int count, float* row) {
    DepthAccess::reader(depth).read(x, y, count, row);
    std::fill(row + count, row + padded(count), 0.0F);
    const PixelLayout& layout = ImageAccess::layout(image);
    for (int i = 0; layout.has_mask() && i < count; ++i) {
      if (layout.mask.row(y)[x + i] != 0) row[i] = 0;
    }
    InvertDepths job{row, count};
    dispatch(simd, job);
  }

 private:
  /// This is the tangent of about 80°. A steeper step is a jump, unless the slope continues.
  static constexpr float steepest_slope = 6;
  // These are the blurs' sigmas, in cells.
  static constexpr float normal_blur = 0.7F;
  static constexpr float surround = 8;
  /// The noise of the normals' gradient, in radians per cell.
  static constexpr float curvature_noise = 0.02F;

  static Pinhole pinhole(const GridAxis& axis, double focal_length, double center) {
    return {static_cast<float>(focal_length / axis.cell_side()),
            static_cast<float>((center + 0.5) / axis.cell_side() - 0.5)};
  }
};

}  // namespace fastgmm::detail
