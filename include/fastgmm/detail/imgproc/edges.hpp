// Edges and texture of planes.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/blur.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// The length of the gradient of several planes, as one vector.
template <std::size_t Count>
Plane gradient_length(SimdLevel simd, const std::array<Plane, Count>& planes) {
  Plane gradient(planes[0].width(), planes[0].height());
  const auto length = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    auto sum = at.all(0);
    FASTGMM_UNROLL
    for (const Plane& plane : planes) {
      const auto across = at(plane, 1, 0) - at(plane, -1, 0);
      const auto down = at(plane, 0, 1) - at(plane, 0, -1);
      sum = sum + across * across + down * down;
    }
    at.set(gradient, square_root(sum) * at.all(0.5F));
  };
  apply_stencil(simd, length, gradient);
  return gradient;
}

/// The gradient's length g, as 2 g / (g blurred by `surround` + mean g + `noise`). It is about 1 in
/// texture, and several on a lone edge, whatever the contrast.
template <std::size_t Count>
Plane edge_strength(SimdLevel simd, const std::array<Plane, Count>& planes, float surround,
                    float noise) {
  Plane gradient = gradient_length(simd, planes);
  const Plane around = blurred(simd, gradient, surround);
  // The blurred plane is smooth, so a few of its rows give the mean.
  constexpr int row_step = 8;
  double total = 0;
  double count = 0;
  for (int y = around.height() % row_step / 2; y < around.height(); y += row_step) {
    for (int x = 0; x < around.width(); ++x) total += around.row(y)[x];
    count += around.width();
  }
  const float level = static_cast<float>(total / count) + noise;
  const auto relative = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    at.set(gradient, at.all(2) * at(gradient) / (at(around) + at.all(level)));
  };
  apply_stencil(simd, relative, gradient);
  return gradient;
}

/// 1 for a cell that lies between its two neighbors, across or down, where `edges` is above
/// `least`; and else 0. Such a cell blends the two sides of an edge, which a thin line does not.
template <std::size_t Count>
Plane blends(SimdLevel simd, const std::array<Plane, Count>& planes, const Plane& edges,
             float least) {
  Plane result(edges.width(), edges.height());
  const auto test = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
    // The product of the steps into and out of the cell, summed over both ways.
    auto agreement = at.all(0);
    FASTGMM_UNROLL
    for (const Plane& plane : planes) {
      const auto own = at(plane);
      agreement = agreement + (own - at(plane, -1, 0)) * (at(plane, 1, 0) - own) +
                  (own - at(plane, 0, -1)) * (at(plane, 0, 1) - own);
    }
    const auto margin = smaller(agreement, at(edges) - at.all(least));
    at.set(result, if_greater(margin, at.all(0), at.all(1), at.all(0)));
  };
  apply_stencil(simd, test, result);
  return result;
}

/// log2 of `noise` plus the local mean of |sharp - smooth|: how much fine detail is near.
inline Plane texture(SimdLevel simd, const Plane& sharp, const Plane& smooth, float noise) {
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
