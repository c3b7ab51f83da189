// The minimum cut of a 4-connected grid, through its convex relaxation. The primal-dual method of
// Chambolle and Pock has no branches, so it vectorizes, and it can start from an earlier cut.
#pragma once

#include <array>

#include "fastgmm/detail/imgproc/plane.hpp"

namespace fastgmm::detail {

/// The cost of separating neighbors whose colors differ by d is
/// weight × (least + 1 / (1 + d² / (tolerance × mean d)²)).
struct BorderCost {
  float weight;
  float least;
  float tolerance;
};

/// Minimizes Σ cost × |u - u'| over the edges, less Σ evidence × u over the cells, for u in [0, 1].
/// Any threshold of the minimizer is a minimum cut.
class MinCut {
 public:
  /// Starts a new problem, in which borders are cheap along changes of color.
  void set_costs(SimdLevel simd, const std::array<Plane, 3>& colors, const BorderCost& cost) {
    const auto differences = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      auto right = at.all(0);
      auto down = at.all(0);
      for (const Plane& color : colors) {
        right = right + square(at(color, 1, 0) - at(color));
        down = down + square(at(color, 0, 1) - at(color));
      }
      at.set(costs_.right, right);
      at.set(costs_.down, down);
      at.set(extrapolated_,
             smaller(square_root((right + down) * 0.5F), at.all(largest_difference)));
    };
    compute_planes(simd, colors[0], differences, costs_.right, costs_.down, extrapolated_);
    const float usual = cost.tolerance * extrapolated_.mean();
    const float scale = 1 / (usual * usual + 1e-3F);
    const auto costs = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      for (Plane* edges : {&costs_.right, &costs_.down}) {
        at.set(*edges, (at.all(1) / (at(*edges) * scale + 1) + cost.least) * cost.weight);
      }
      at.set(flows_.right, at.all(0));
      at.set(flows_.down, at.all(0));
    };
    compute_planes(simd, colors[0], costs, costs_.right, costs_.down, flows_.right, flows_.down);
    close_boundary();
  }

  /// Also makes borders cheap where `plane` steps by more than about 1.
  void weaken_at_steps(SimdLevel simd, const Plane& plane) {
    const auto weaken = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(costs_.right, at(costs_.right) / (square(at(plane, 1, 0) - at(plane)) + 1));
      at.set(costs_.down, at(costs_.down) / (square(at(plane, 0, 1) - at(plane)) + 1));
    };
    apply_stencil(simd, weaken, costs_.right, costs_.down);
    close_boundary();
  }

  /// Improves `u`, going on from the flows of the last call. The best `step` is about the inverse
  /// of the evidence's usual size.
  void solve(SimdLevel simd, const Plane& evidence, int iterations, float step, Plane& u) {
    extrapolated_ = u;
    Iterations job{*this, evidence, u, iterations, step};
    dispatch(simd, job);
    u.extend();
  }

 private:
  /// No larger difference of colors counts toward their mean, so that a hot pixel cannot set it.
  static constexpr float largest_difference = 200;

  /// A value for the edge from each cell to its right, and for the one down from it.
  struct Edges {
    Plane right;
    Plane down;
  };

  /// No flow may leave the grid.
  void close_boundary() {
    const int width = costs_.right.width();
    const int height = costs_.right.height();
    for (int y = 0; y < height; ++y) costs_.right.row(y)[width - 1] = 0;
    std::fill_n(costs_.down.row(height - 1), width, 0.0F);
    costs_.right.clear_margin();
    costs_.down.clear_margin();
  }

  struct Iterations {
    using Scalar = float;

    MinCut& cut;
    const Plane& evidence;
    Plane& u;
    int count;
    float step;

    template <class P>
    FASTGMM_INLINE void run() {
      for (int i = 0; i < count; ++i) {
        // The flows run a row ahead, so that their stores have landed when they are loaded again.
        update_flows<P>(0);
        for (int y = 0; y < u.height(); ++y) {
          if (y + 1 < u.height()) update_flows<P>(y + 1);
          update_cells<P>(y);
        }
      }
    }

    /// Flow grows along differences of u, up to the edge's cost.
    template <class P>
    FASTGMM_INLINE void update_flows(int y) {
      // The method converges if the product of its two steps is at most 1 / |∇|², which is 1 / 8.
      const P rate = P::all(1 / (8 * step));
      const float* here = cut.extrapolated_.row(y);
      const auto update = [&, width = u.width()](const float* there, const float* costs,
                                                 float* flows) FASTGMM_INLINE_LAMBDA {
        for (int x = 0; x < width; x += P::width) {
          const P cost = P::load(costs + x);
          const P flow =
              multiply_add(P::load(there + x) - P::load(here + x), rate, P::load(flows + x));
          larger(smaller(flow, cost), P::all(0) - cost).store(flows + x);
        }
      };
      update(here + 1, cut.costs_.right.row(y), cut.flows_.right.row(y));
      update(here + u.stride(), cut.costs_.down.row(y), cut.flows_.down.row(y));
    }

    /// u follows the evidence and the divergence of the flows.
    template <class P>
    FASTGMM_INLINE void update_cells(int y) {
      const P rate = P::all(step);
      const float* source = evidence.row(y);
      const float* right = cut.flows_.right.row(y);
      const float* down = cut.flows_.down.row(y);
      const float* up = cut.flows_.down.row(y - 1);
      float* values = u.row(y);
      float* extrapolated = cut.extrapolated_.row(y);
      for (int x = 0, width = u.width(); x < width; x += P::width) {
        const P divergence =
            (P::load(right + x) - P::load(right + x - 1)) + (P::load(down + x) - P::load(up + x));
        const P before = P::load(values + x);
        const P after = clamped(multiply_add(P::load(source + x) + divergence, rate, before), 0, 1);
        after.store(values + x);
        (after + after - before).store(extrapolated + x);
      }
    }
  };

  Edges costs_;
  Edges flows_;
  Plane extrapolated_;
};

}  // namespace fastgmm::detail
