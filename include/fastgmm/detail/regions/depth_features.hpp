// A depth image's jumps, normals and creases, on the grid. Nearness is 1 / depth.
#pragma once

#include "fastgmm/detail/imgproc/edges.hpp"
#include "fastgmm/detail/imgproc/inverse_depth.hpp"
#include "fastgmm/detail/imgproc/normals.hpp"
#include "fastgmm/detail/regions/downsampled.hpp"
#include "fastgmm/vision/depth_view.hpp"

namespace fastgmm::detail {

struct DepthFeatures {
  /// In 1 / m, which is 2.5 mm at 1 m and 1 cm at 2 m: the error of a Kinect or a RealSense.
  static constexpr float inverse_depth_noise = 0.0025F;

  /// 0 where depth is missing.
  Plane inverse_depth;
  Plane least_jumps;
  /// Positive for cells that have depth and are at no jump.
  Plane inner;
  std::array<Plane, 3> normals;
  /// The edge strength of the normals.
  Plane creases;

  DepthFeatures(SimdLevel simd, const Grid& grid, const Bands& bands, const ImageView& image,
                const DepthView& depth)
      : inner(grid.plane()) {
    const Downsampled<1> cells(simd, grid, bands, [&](int x, int y, int count, float* row) {
      read_inverse_depth(simd, image, depth, x, y, count, row);
    });
    const Pinhole x = pinhole(grid.x, depth.intrinsics().fx, depth.intrinsics().cx);
    const Pinhole y = pinhole(grid.y, depth.intrinsics().fy, depth.intrinsics().cy);
    least_jumps = detail::least_jumps(simd, cells.means[0], 2 * inverse_depth_noise,
                                      steepest_slope / std::min(x.focal_length, y.focal_length));
    inverse_depth = settle_jumps(simd, cells.means[0], cells.coverage, least_jumps, inner);
    normals = detail::normals(simd, inverse_depth, inner, x, y, normal_blur);
    fill_holes(inverse_depth, normals);
    creases = edge_strength(simd, normals, surround, bend_noise);
  }

  /// Above 1 for a jump between the cells at two offsets.
  float jump_size(Index a, Index b) const {
    using One = Pack<float, 1>;
    return detail::jump_size(One{inverse_depth[a]}, One{inverse_depth[b]}, One{least_jumps[a]},
                             One{least_jumps[b]})
        .lanes;
  }

  /// NaN where depth is missing or the image is ignored. `row` is a tile's.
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
  /// The tangent of about 80°. A steeper step is a jump, unless the slope lasts.
  static constexpr float steepest_slope = 6;
  // Standard deviations, in cells.
  static constexpr float normal_blur = 0.7F;
  static constexpr float surround = 8;
  /// In radians per cell.
  static constexpr float bend_noise = 0.02F;

  static Pinhole pinhole(const GridAxis& axis, double focal_length, double center) {
    return {static_cast<float>(focal_length / axis.cell_side()),
            static_cast<float>((center + 0.5) / axis.cell_side() - 0.5)};
  }
};

}  // namespace fastgmm::detail
