// Gradient magnitude, contrast-normalized edge strength, mixed pixels and texture energy.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/blur.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// Returns the norm of the central differences, taken over all the planes together.
template <std::size_t Count>
Plane gradient_magnitude(SimdLevel simd, const std::array<Plane, Count>& planes) {
  Plane gradient(planes[0].width(), planes[0].height());
  const auto length = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    auto sum = at.all(0);
    FASTGMM_UNROLL
    for (const Plane& plane : planes) {
      const auto dx = at(plane, 1, 0) - at(plane, -1, 0);
      const auto dy = at(plane, 0, 1) - at(plane, 0, -1);
      sum = sum + dx * dx + dy * dy;
    }
    at.set(gradient, square_root(sum) * at.all(0.5F));
  };
  apply_stencil(simd, length, gradient);
  return gradient;
}

/// Normalizes the gradient magnitude g to 2 g / (local mean of g + global mean of g + `noise`),
/// where the local mean is a blur with the sigma `surround`. Whatever the contrast, the result is
/// about 1 in texture, and several times that on an isolated edge.
template <std::size_t Count>
Plane edge_strength(SimdLevel simd, const std::array<Plane, Count>& planes, float surround,
                    float noise) {
  Plane gradient = gradient_magnitude(simd, planes);
  const Plane local_mean = blurred(simd, gradient, surround);
  // The blurred plane is smooth, so a few of its rows give the mean.
  constexpr int row_step = 8;
  double total = 0;
  double count = 0;
  for (int y = local_mean.height() % row_step / 2; y < local_mean.height(); y += row_step) {
    for (int x = 0; x < local_mean.width(); ++x) total += local_mean.row(y)[x];
    count += local_mean.width();
  }
  const float level = static_cast<float>(total / count) + noise;
  const auto relative = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(gradient, at.all(2) * at(gradient) / (at(local_mean) + at.all(level)));
  };
  apply_stencil(simd, relative, gradient);
  return gradient;
}

/// Marks with 1 the mixed pixels, which average the two sides of an edge. These are the cells where
/// `edges` is above `threshold` and whose value lies between those of their neighbors. The second
/// test spares thin lines.
template <std::size_t Count>
Plane mixed_pixels(SimdLevel simd, const std::array<Plane, Count>& planes, const Plane& edges,
                   float threshold) {
  Plane result(edges.width(), edges.height());
  const auto test = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    // The product of the backward and forward differences is positive on a monotonic ramp.
    auto monotonic = at.all(0);
    FASTGMM_UNROLL
    for (const Plane& plane : planes) {
      const auto center = at(plane);
      monotonic = monotonic + (center - at(plane, -1, 0)) * (at(plane, 1, 0) - center) +
                  (center - at(plane, 0, -1)) * (at(plane, 0, 1) - center);
    }
    const auto margin = smaller(monotonic, at(edges) - at.all(threshold));
    at.set(result, if_greater(margin, at.all(0), at.all(1), at.all(0)));
  };
  apply_stencil(simd, test, result);
  return result;
}

/// Returns log2(`noise` + the local mean of |sharp - smooth|), which measures nearby fine detail.
inline Plane texture_energy(SimdLevel simd, const Plane& sharp, const Plane& smooth, float noise) {
  Plane detail(sharp.width(), sharp.height());
  const auto difference = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(detail, magnitude(at(sharp) - at(smooth)));
  };
  apply_stencil(simd, difference, detail);
  Plane result = blurred(simd, detail, 1);
  const auto logarithm = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(result, log2(at(result) + at.all(noise)));
  };
  apply_stencil(simd, logarithm, result);
  return result;
}

}  // namespace fastgmm::detail
