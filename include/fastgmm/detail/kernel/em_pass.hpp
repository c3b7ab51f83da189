// The fused E and M step over one tile.
#pragma once

#include "fastgmm/detail/kernel/culling.hpp"
#include "fastgmm/detail/kernel/moments.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/elementary.hpp"
#include "fastgmm/detail/simd/select.hpp"

namespace fastgmm::detail {

/// In many dimensions a point belongs to few components, and copying it costs less than its
/// moments.
constexpr bool gathers_members(int dim) { return dim >= 16; }

/// What the E step leaves about one tile. Component `component(turn)` has the responsibility
/// `share(turn)[i] × scale()[i]` at point i, times the point's weight. Other components have none.
template <class T>
struct alignas(64) Posterior {
  Culling<T> culling;
  Buffer<T> rows;
  /// One component's points, shares and scales.
  Buffer<T> members;
  int active = 0;

  void resize(const PackedMixture<T>& mixture) {
    culling.resize(mixture);
    rows.resize((mixture.size + 2) * row_stride);
    if (gathers_members(mixture.dim)) members.resize((mixture.dim + 2) * row_stride);
  }
  int component(int turn) const { return culling.visited[turn]; }
  /// In base 2, and without the mixture's offset.
  T* log_density() { return rows.data(); }
  T* scale() { return rows.data() + row_stride; }
  T* unnormalized(int turn) { return rows.data() + (turn + 2) * row_stride; }
};

/// A pass sums weight × log density (base 2, less the offset), the weight, and from here on each
/// component's moments.
inline constexpr Index moments_offset = 2;

template <class T, int Dim>
struct EmPass {
  using Scalar = T;

  const PackedMixture<T>& mixture;
  /// Padded, with finite values. The weights follow the axes.
  const T* rows;
  int count;
  Posterior<T>& posterior;
  /// Added to; may be null.
  double* sums;
  bool wants_moments;

  template <class P>
  FASTGMM_INLINE void run() {
    const int dim = fixed_or<Dim>(mixture.dim);
    const int lanes = padded(count);
    compute_log_joints<P>(lanes);
    normalize<P>(lanes, rows + dim * row_stride);
    for (int turn = 0; wants_moments && turn < posterior.active; ++turn) {
      const int k = posterior.component(turn);
      MomentInputs<T> inputs{
          rows, posterior.unnormalized(turn), posterior.scale(), mixture.record(k) + 1, lanes, dim};
      if constexpr (Dim < 0 || gathers_members(Dim)) {
        if (gathers_members(dim) && !mixture.diagonal && !keep_members<P>(inputs)) continue;
      }
      add_moments<P, Dim>(inputs, mixture.diagonal, sums + moments_offset + k * record_size(dim));
    }
  }

 private:
  template <class P>
  FASTGMM_INLINE void compute_log_joints(int lanes) {
    T* best = posterior.log_density();
    const T* points = rows;
    // Read from memory, as GCC takes two instructions for the larger of a value and a constant.
    const volatile T lowest = log_of_zero<T>;
    const P nothing = P::all(lowest);
    const auto visit = [&](int k, int turn) FASTGMM_INLINE_LAMBDA {
      T* joint = posterior.unnormalized(turn);
      const auto take = [&nothing, joint, best](int lane, const P& value) FASTGMM_INLINE_LAMBDA {
        const P finite = larger(value, nothing);
        finite.store(joint + lane);
        larger(finite, P::load(best + lane)).store(best + lane);
      };
      for_each_log_joint<P, Dim>(mixture, k, points, row_stride, lanes, take);
    };
    const auto margin = static_cast<T>(mixture.cutoff);
    posterior.active =
        for_each_unculled<P, Dim>(mixture, rows, lanes, margin, best, posterior.culling, visit);
  }

  /// Leaves out the points that have no share, if they are many. False if all are left out.
  template <class P>
  FASTGMM_INLINE bool keep_members(MomentInputs<T>& inputs) {
    Lane lanes[tile_points];
    Select<T> select{inputs.share, zero_row<T>, count, lanes};
    select.template run<P>();
    const int kept = select.selected;
    // Copying a value costs about as much as this many of a point's products.
    constexpr int copy_cost = 4 * P::width;
    if (kept == 0 || kept * (inputs.dim + copy_cost) > count * inputs.dim) return kept > 0;
    T* points = posterior.members.data();
    T* share = points + inputs.dim * row_stride;
    T* scale = share + row_stride;
    const int whole = (kept + P::width - 1) / P::width * P::width;
    std::fill(lanes + kept, lanes + whole, lanes[0]);
    copy_lanes<Dim>(inputs.rows, inputs.dim, lanes, whole, points);
    copy_lanes<1>(inputs.share, 1, lanes, whole, share);
    copy_lanes<1>(inputs.scale, 1, lanes, kept, scale);
    std::fill(scale + kept, scale + whole, T{0});
    inputs = {points, share, scale, inputs.mean, whole, inputs.dim};
    return true;
  }

  /// Turns log joints into shares, and drops the components that have none.
  template <class P>
  FASTGMM_INLINE void normalize(int lanes, const T* weights) {
    T* best = posterior.log_density();
    T* total = posterior.scale();
    const P lowest = P::all(static_cast<T>(-mixture.cutoff));
    const P negligible = exp2(lowest);
    for (int lane = 0; lane < lanes; lane += P::width) P::all(0).store(total + lane);
    // Only a tile that is compact in space is likely to leave a component out.
    const bool compact = !mixture.columns.empty();
    int kept = 0;
    for (int turn = 0; turn < posterior.active; ++turn) {
      const T* joint = posterior.unnormalized(turn);
      T* share = posterior.unnormalized(kept);
      auto any = P::all(0).template as<BitsOf<T>>();
      for (int lane = 0; lane < lanes; lane += P::width) {
        const P value = exp2(larger(P::load(joint + lane) - P::load(best + lane), lowest));
        const P flushed = value - negligible;
        flushed.store(share + lane);
        (P::load(total + lane) + flushed).store(total + lane);
        any = any | flushed.template as<BitsOf<T>>();
      }
      posterior.culling.visited[kept] = posterior.component(turn);
      kept += static_cast<int>(!compact || fold<Fold::sum>(any.template as<T>()) != 0);
    }
    posterior.active = kept;

    P log_likelihood = P::all(0);
    P mass = P::all(0);
    for (int lane = 0; lane < lanes; lane += P::width) {
      const P sum = P::load(total + lane);
      const P weight = P::load(weights + lane);
      const P log_density = P::load(best + lane) + log2(sum);
      log_density.store(best + lane);
      (weight / sum).store(total + lane);
      log_likelihood = multiply_add(weight, log_density, log_likelihood);
      mass = mass + weight;
    }
    if (sums == nullptr) return;
    sums[0] += fold<Fold::sum>(log_likelihood);
    sums[1] += fold<Fold::sum>(mass);
  }
};

}  // namespace fastgmm::detail
