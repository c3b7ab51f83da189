// The fused E and M step over one tile.
#pragma once

#include "fastgmm/detail/kernel/culling.hpp"
#include "fastgmm/detail/kernel/moments.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/elementary.hpp"
#include "fastgmm/detail/simd/select.hpp"

namespace fastgmm::detail {

/// In many dimensions a point belongs to few components, and copying it costs less than computing
/// its moments for all the others.
constexpr bool compacts_points(int dim) { return dim >= 16; }

/// The E step's result for one tile. For i below `active`, the responsibility of `component(i)` at
/// a lane, times the point's weight, is `unnormalized(i)[lane] × scale()[lane]`. The other
/// components have no responsibility in this tile.
template <class T>
struct alignas(64) Posterior {
  Culling<T> culling;
  Buffer<T> rows;
  /// A copy of the lanes where one component has responsibility: axes, `unnormalized` and `scale`.
  Buffer<T> compacted;
  int active = 0;

  void resize(int components, int dim) {
    culling.resize(components, dim);
    rows.resize((components + 2) * row_stride);
    if (compacts_points(dim)) compacted.resize((dim + 2) * row_stride);
  }
  int component(int i) const { return culling.visited[i]; }
  /// The values are in base 2, and lack the mixture's offset.
  T* log_density() { return rows.data(); }
  T* scale() { return rows.data() + row_stride; }
  T* unnormalized(int i) { return rows.data() + (i + 2) * row_stride; }
};

/// A pass's sums are Σ weight × log density (in base 2, less the offset), then Σ weight, then the
/// number of densities that it evaluated, and from this index on, one record of moments for each
/// component.
inline constexpr Index moments_offset = 3;

template <class T, int Dim>
struct EmPass {
  using Scalar = T;

  const PackedMixture<T>& mixture;
  /// A padded tile of finite values, with a row of weights after the axes.
  const T* rows;
  int count;
  Posterior<T>& posterior;
  /// The pass adds to these. They may be null if no moments are wanted.
  double* sums;
  bool wants_moments;

  template <class P>
  FASTGMM_INLINE void run() {
    const int dim = fixed_or<Dim>(mixture.dim);
    const int lanes = padded(count);
    compute_log_joints<P>(lanes);
    if (sums != nullptr) sums[2] += posterior.active * lanes;
    normalize<P>(lanes, rows + dim * row_stride);
    for (int i = 0; wants_moments && i < posterior.active; ++i) {
      const int k = posterior.component(i);
      MomentInputs<T> inputs{
          rows, posterior.unnormalized(i), posterior.scale(), mixture.record(k) + 1, lanes, dim};
      if constexpr (may_have_many_axes(Dim)) {
        if (mixture.diagonal) {
          add_diagonal_moments<P>(inputs, sums + moments_offset + k * mixture.record_length());
          continue;
        }
        if (compacts_points(dim) && !compact_points<P>(inputs)) continue;
      }
      add_moments<P, Dim>(inputs, sums + moments_offset + k * record_size(dim));
    }
  }

 private:
  template <class P>
  FASTGMM_INLINE void compute_log_joints(int lanes) {
    T* best = posterior.log_density();
    const T* points = rows;
    // This is volatile because GCC takes two instructions for the maximum with a known constant.
    const volatile T lowest = log_of_zero<T>;
    const P floor_value = P::all(lowest);
    const auto visit = [&](int k, int i) FASTGMM_INLINE_LAMBDA {
      T* joint = posterior.unnormalized(i);
      const auto take = [&floor_value, joint, best](int lane, const P& value)
                            FASTGMM_INLINE_LAMBDA {
                              const P finite = larger(value, floor_value);
                              finite.store(joint + lane);
                              larger(finite, P::load(best + lane)).store(best + lane);
                            };
      for_each_log_joint<P, Dim>(mixture, k, points, row_stride, lanes, take);
    };
    const auto margin = static_cast<T>(mixture.cutoff);
    posterior.active =
        for_each_unculled<P, Dim>(mixture, rows, lanes, margin, best, posterior.culling, visit);
  }

  /// Drops the points where the responsibility is zero, if they are enough to repay the copy.
  /// Returns false if no point is left.
  template <class P>
  FASTGMM_INLINE bool compact_points(MomentInputs<T>& inputs) {
    Lane lanes[tile_points];
    Select<T> select{inputs.unnormalized, zero_row<T>, count, lanes};
    select.template run<P>();
    const int kept = select.selected;
    // Copying a value costs about as much as this many of a point's products.
    constexpr int copy_cost = 4 * P::width;
    if (kept == 0 || kept * (inputs.dim + copy_cost) > count * inputs.dim) return kept > 0;
    T* points = posterior.compacted.data();
    T* unnormalized = points + inputs.dim * row_stride;
    T* scale = unnormalized + row_stride;
    const int whole = (kept + P::width - 1) / P::width * P::width;
    std::fill(lanes + kept, lanes + whole, lanes[0]);
    copy_lanes<Dim>(inputs.rows, inputs.dim, lanes, whole, points);
    copy_lanes<1>(inputs.unnormalized, 1, lanes, whole, unnormalized);
    copy_lanes<1>(inputs.scale, 1, lanes, kept, scale);
    std::fill(scale + kept, scale + whole, T{0});
    inputs = {points, unnormalized, scale, inputs.mean, whole, inputs.dim};
    return true;
  }

  /// Applies the log-sum-exp to the log joints, and drops the components that have no
  /// responsibility anywhere in the tile.
  template <class P>
  FASTGMM_INLINE void normalize(int lanes, const T* weights) {
    T* best = posterior.log_density();
    T* total = posterior.scale();
    const P lowest = P::all(static_cast<T>(-mixture.cutoff));
    const P negligible = exp2(lowest);
    for (int lane = 0; lane < lanes; lane += P::width) P::all(0).store(total + lane);
    // The test for an idle component pays only where tiles are compact in space, as under culling.
    const bool culls = !mixture.columns.empty();
    int kept = 0;
    for (int i = 0; i < posterior.active; ++i) {
      const T* joint = posterior.unnormalized(i);
      T* unnormalized = posterior.unnormalized(kept);
      auto any = P::all(0).template as<BitsOf<T>>();
      for (int lane = 0; lane < lanes; lane += P::width) {
        const P value = exp2(larger(P::load(joint + lane) - P::load(best + lane), lowest));
        const P flushed = value - negligible;
        flushed.store(unnormalized + lane);
        (P::load(total + lane) + flushed).store(total + lane);
        any = any | flushed.template as<BitsOf<T>>();
      }
      posterior.culling.visited[kept] = posterior.component(i);
      kept += static_cast<int>(!culls || fold<Fold::sum>(any.template as<T>()) != 0);
    }
    posterior.active = kept;

    P log_likelihood = P::all(0);
    P total_weight = P::all(0);
    for (int lane = 0; lane < lanes; lane += P::width) {
      const P sum = P::load(total + lane);
      const P weight = P::load(weights + lane);
      const P log_density = P::load(best + lane) + log2(sum);
      log_density.store(best + lane);
      (weight / sum).store(total + lane);
      log_likelihood = multiply_add(weight, log_density, log_likelihood);
      total_weight = total_weight + weight;
    }
    if (sums == nullptr) return;
    sums[0] += fold<Fold::sum>(log_likelihood);
    sums[1] += fold<Fold::sum>(total_weight);
  }
};

}  // namespace fastgmm::detail
