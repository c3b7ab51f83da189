// The depth of a window's cells, as heights over the surface behind the object.
#pragma once

#include <array>

#include "fastgmm/detail/objects/affine_fit.hpp"
#include "fastgmm/detail/objects/box_prior.hpp"
#include "fastgmm/detail/regions/depth_features.hpp"

namespace fastgmm::detail {

/// Inverse depth has the same noise at any distance, and is affine over a plane. So a table or a
/// wall is one Gaussian over a cell's place and its inverse depth.
struct DepthCells {
  /// The sensor's noise, in the unit of the heights.
  static constexpr float noise = 1.0F / 3;

  /// The inverse depth, less that of the plane that most of the known background lies on.
  Downsampled<1> heights;
  Plane columns;
  Plane rows;

  DepthCells(SimdLevel simd, const ImageView& image, const DepthView& depth, const Window& window,
             const Plane& prior)
      : heights(simd, window.grid(), {}, [&](int x, int y, int count, float* row) {
          DepthFeatures::read_inverse_depth(simd, image, depth, window.rect.x + x,
                                            window.rect.y + y, count, row);
        }) {
    fill_holes(heights.coverage, heights.means);
    CellList background;
    background.select(heights.coverage, [&](Index i) { return is_known_background(prior[i]); });
    background.thin();
    const AffineField plane =
        AffineFit<1>(heights.means, background, DepthFeatures::inverse_depth_noise / 3)[0];
    Plane& height = heights.means[0];
    const auto level = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(height, (at(height) - plane(at)) * (noise / DepthFeatures::inverse_depth_noise));
      at.set(columns, at.columns());
      at.set(rows, at.rows());
    };
    compute_planes(simd, prior, level, height, columns, rows);
  }

  Axes<3> axes() const { return {&columns, &rows, heights.means.data()}; }
};

}  // namespace fastgmm::detail
