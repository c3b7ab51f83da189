// Dense optical flow by the method of Lucas and Kanade, from coarse to fine.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/bilinear.hpp"
#include "fastgmm/detail/imgproc/blur.hpp"

namespace fastgmm::detail {

/// The displacement of each cell along x and along y, in cells.
using Flow = std::array<Plane, 2>;

struct FlowSettings {
  /// The sigma of the window over which the flow is taken to be constant, in cells.
  float window;
  /// A gradient well below this is noise.
  float noise;
  /// The weight that holds the flow where the image has no texture. An edge has a weight near 1.
  float damping;
};

/// It keeps its planes, so that work of a steady size allocates nothing.
class OpticalFlow {
 public:
  /// Finds the flow for which `from` at each cell matches `to` at the displaced place. Both must
  /// have one size, and be extended.
  void estimate(SimdLevel simd, const Plane& from, const Plane& to, const FlowSettings& settings,
                Flow& flow) {
    std::array<const Plane*, max_levels> froms{&from};
    std::array<const Plane*, max_levels> tos{&to};
    for (auto* levels : {&from_levels_, &to_levels_}) {
      for (Plane& level : *levels) level.reserve(from.room());
    }
    for (Flow* planes : {&coarse_, &flow}) {
      for (Plane& plane : *planes) plane.reserve(from.room());
    }
    std::size_t top = 0;
    for (; top + 1 < max_levels && shorter_side(*froms[top]) >= 2 * smallest_side; ++top) {
      froms[top + 1] = &halve(simd, *froms[top], from_levels_[top]);
      tos[top + 1] = &halve(simd, *tos[top], to_levels_[top]);
    }
    for (Plane& plane : flow) {
      plane.resize_like(*froms[top]);
      plane.fill(0);
    }
    for (std::size_t level = top + 1; level-- > 0;) {
      if (level < top) double_size(simd, *froms[level], flow);
      // The finest level has three quarters of the cells, and the least to correct.
      for (int i = 0; i < (level == 0 ? 2 : 3); ++i) {
        refine(simd, *froms[level], *tos[level], settings, flow);
      }
    }
  }

 private:
  static constexpr std::size_t max_levels = 5;
  static constexpr int smallest_side = 8;

  static int shorter_side(const Plane& plane) { return std::min(plane.width(), plane.height()); }

  /// Blurs and subsamples.
  const Plane& halve(SimdLevel simd, const Plane& fine, Plane& coarse) {
    blur(simd, fine, 0.9F, warped_);
    coarse.resize((fine.width() + 1) / 2, (fine.height() + 1) / 2);
    const auto subsample = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(coarse, Bilinear(warped_, at.columns() * 2 + 0.5F, at.rows() * 2 + 0.5F)(warped_));
    };
    apply_stencil(simd, subsample, coarse);
    return coarse;
  }

  void double_size(SimdLevel simd, const Plane& shape, Flow& flow) {
    std::swap(flow, coarse_);
    const auto upsample = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const Bilinear coarser(coarse_[0], at.columns() * 0.5F - 0.25F, at.rows() * 0.5F - 0.25F);
      at.set(flow[0], coarser(coarse_[0]) * 2);
      at.set(flow[1], coarser(coarse_[1]) * 2);
    };
    compute_planes(simd, shape, upsample, flow[0], flow[1]);
  }

  /// One Gauss-Newton step. Each cell gives the constraint g · flow = g · old flow - error, where g
  /// is the gradient, and the constraints in a window are solved by weighted least squares.
  void refine(SimdLevel simd, const Plane& from, const Plane& to, const FlowSettings& settings,
              Flow& flow) {
    const auto warp = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(warped_, Bilinear(to, at.columns() + at(flow[0]), at.rows() + at(flow[1]))(to));
    };
    compute_planes(simd, from, warp, warped_);
    const auto constrain = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto both = [&](int right, int down) FASTGMM_INLINE_LAMBDA {
        return at(from, right, down) + at(warped_, right, down);
      };
      const auto gx = (both(1, 0) - both(-1, 0)) * 0.25F;
      const auto gy = (both(0, 1) - both(0, -1)) * 0.25F;
      const auto error = at(warped_) - at(from);
      // Every edge counts alike, whatever its contrast, and a cell that matches nothing hardly
      // does.
      const auto weight =
          at.all(1) / (gx * gx + gy * gy + error * error + settings.noise * settings.noise);
      const auto target = weight * (gx * at(flow[0]) + gy * at(flow[1]) - error);
      at.set(terms_[0], weight * gx * gx + settings.damping);
      at.set(terms_[1], weight * gx * gy);
      at.set(terms_[2], weight * gy * gy + settings.damping);
      at.set(terms_[3], gx * target + at(flow[0]) * settings.damping);
      at.set(terms_[4], gy * target + at(flow[1]) * settings.damping);
    };
    compute_planes(simd, from, constrain, terms_[0], terms_[1], terms_[2], terms_[3], terms_[4]);
    for (Plane& term : terms_) {
      blur(simd, term, settings.window, warped_);
      std::swap(term, warped_);
    }
    const auto solve = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto xx = at(terms_[0]);
      const auto xy = at(terms_[1]);
      const auto yy = at(terms_[2]);
      const auto inverse = at.all(1) / (xx * yy - xy * xy);
      at.set(flow[0], (yy * at(terms_[3]) - xy * at(terms_[4])) * inverse);
      at.set(flow[1], (xx * at(terms_[4]) - xy * at(terms_[3])) * inverse);
    };
    apply_stencil(simd, solve, flow[0], flow[1]);
  }

  std::array<Plane, max_levels - 1> from_levels_;
  std::array<Plane, max_levels - 1> to_levels_;
  Flow coarse_;
  Plane warped_;
  /// The normal equations' xx, xy and yy, and then their right-hand sides.
  std::array<Plane, 5> terms_;
};

}  // namespace fastgmm::detail
