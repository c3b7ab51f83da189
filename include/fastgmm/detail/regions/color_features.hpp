// The color, texture and edge strength of each cell of the grid.
#pragma once

#include "fastgmm/detail/imgproc/edges.hpp"
#include "fastgmm/detail/pixels/downsampled.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"

namespace fastgmm::detail {

struct ColorFeatures {
  /// R, G and B, in the image's units.
  Downsampled<3> rgb;
  /// CIELAB times `lab_scale`, slightly blurred.
  std::array<Plane, 3> colors;
  /// The log of the texture energy of the lightness.
  Plane texture;
  /// The edge strength of the colors after a further blur.
  Plane edges;
  /// The edge strength of the colors before any blur.
  Plane fine_edges;
  /// The gradient magnitude of `texture`.
  Plane texture_edges;

  ColorFeatures(SimdLevel simd, const Grid& grid, const Bands& bands, const PixelSource& pixels)
      : rgb(simd, grid, bands, [&](int x, int y, int count, float* rows) {
          pixels.decode(Index{y} * grid.x.pixels + x, count, rows);
        }) {
    fill_holes(rgb.coverage, rgb.means);
    std::array<Plane, 3> lab = to_lab(simd, white_level(pixels.image()));
    // In a tiny image, the usual blur would leave nothing but mixed pixels.
    const float sigma = color_blur / std::pow(static_cast<float>(grid.cell_weight()), 0.25F);
    for (std::size_t c = 0; c < 3; ++c) colors[c] = blurred(simd, lab[c], sigma);
    texture = texture_energy(simd, lab[0], colors[0], detail_noise);
    texture_edges = gradient_magnitude<1>(simd, {blurred(simd, texture, texture_blur)});
    fine_edges = edge_strength(simd, lab, surround / 2, gradient_noise);
    for (std::size_t c = 0; c < 3; ++c) blur(simd, colors[c], edge_blur, lab[c]);
    edges = edge_strength(simd, lab, surround, gradient_noise);
  }

 private:
  /// It makes one unit about one step of an 8-bit channel.
  static constexpr float lab_scale = 2.5F;
  // These are the blurs' sigmas, in cells. An edge is strong if it stands out from its surround.
  static constexpr float color_blur = 0.5F;
  static constexpr float edge_blur = 1;
  static constexpr float texture_blur = 2;
  static constexpr float surround = 8;
  // Quantization and a good camera's noise leave this much on a plain surface.
  static constexpr float detail_noise = 0.7F;
  static constexpr float gradient_noise = 0.25F;

  /// The margins are converted too, so the result is already extended.
  std::array<Plane, 3> to_lab(SimdLevel simd, float white) const {
    const Plane& shape = rgb.coverage;
    std::array<Plane, 3> lab;
    for (Plane& plane : lab) plane = Plane(shape.width(), shape.height());
    alignas(64) float rows[3][row_stride] = {};
    const Index end = shape.offset(0, shape.height() + 1);
    for (Index first = shape.offset(-1, -1); first < end; first += tile_points) {
      const auto count = static_cast<int>(std::min<Index>(tile_points, end - first));
      for (std::size_t c = 0; c < 3; ++c) std::copy_n(rgb.means[c].row(0) + first, count, rows[c]);
      ConvertColors job{reinterpret_cast<float*>(rows), count, white, true};
      dispatch(simd, job);
      for (std::size_t c = 0; c < 3; ++c) {
        for (float& value : rows[c]) value *= lab_scale;
        std::copy_n(rows[c], count, lab[c].row(0) + first);
      }
    }
    return lab;
  }
};

}  // namespace fastgmm::detail
