// Skips the components that cannot reach a tile.
#pragma once

#include "fastgmm/detail/kernel/packed_mixture.hpp"
#include "fastgmm/detail/simd/pack.hpp"

namespace fastgmm::detail {

template <Fold How, class P>
FASTGMM_INLINE typename P::Scalar fold_row(const typename P::Scalar* row, int count) {
  P result = P::load(row);
  for (int lane = P::width; lane < count; lane += P::width) {
    result = combine<How>(P::load(row + lane), result);
  }
  return fold<How>(result);
}

/// Writes, for each component, a bound on its log joint over the box around the tile's points.
/// In a box of center m and half-size h, |Σ Wij (xj - μj)| >= |Σ Wij (mj - μj)| - Σ |Wij| hj.
/// That is weak for a slanted component, so the distance on each single axis is a bound too.
template <class P, int Dim, class T>
FASTGMM_INLINE void bound_log_joints(const PackedMixture<T>& mixture, const T* rows, int count,
                                     T* box, T* bounds) {
  const int dim = fixed_or<Dim>(mixture.dim);
  T* center = box;
  T* half = box + dim;
  for (int axis = 0; axis < dim; ++axis) {
    const T low = fold_row<Fold::smallest, P>(rows + axis * row_stride, count);
    const T high = fold_row<Fold::largest, P>(rows + axis * row_stride, count);
    center[axis] = low / 2 + high / 2;
    half[axis] = std::max(high - center[axis], center[axis] - low);
  }
  const Index stride = padded(mixture.size);
  for (int k = 0; k < mixture.size; k += P::width) {
    const T* column = mixture.columns.data() + k;
    const T* whiten = column + (1 + dim) * stride;
    const P peak = P::load(column);
    P bound = peak;
    P axis_gap = P::all(0);
    for (int i = 0; i < dim; ++i) {
      const P outside =
          magnitude(P::all(center[i]) - P::load(column + (1 + i) * stride)) - P::all(half[i]);
      axis_gap = larger(outside * P::load(column + (record_size(dim) + i) * stride), axis_gap);
      P middle = P::all(0);
      P spread = P::all(0);
      for (int j = 0; j <= i; ++j, whiten += stride) {
        const P w = P::load(whiten);
        middle = multiply_add(w, P::all(center[j]) - P::load(column + (1 + j) * stride), middle);
        spread = multiply_add(magnitude(w), P::all(half[j]), spread);
      }
      const P gap = larger(magnitude(middle) - spread, P::all(0));
      bound = multiply_subtract(gap, gap, bound);
    }
    bound = smaller(multiply_subtract(axis_gap, axis_gap, peak), bound);
    larger(bound, P::all(log_of_zero<T>)).store(bounds + k);
  }
}

/// Memory for `for_each_unculled`.
template <class T>
struct Culling {
  Buffer<T> bounds;
  /// The components visited, in the order of the visits.
  Buffer<int> visited;

  void resize(const PackedMixture<T>& mixture) { resize(mixture.size, mixture.dim); }
  void resize(int size, int dim) {
    // With room to spare, so that a mixture that grows a little causes no allocation.
    constexpr int ample = 64;
    bounds.resize(padded(std::max(ample, size)) + 2 * dim);
    visited.resize(std::max(ample, size) + 1);
  }
};

/// Calls `visit(component, turn)`, which must raise the row `best` to that component's log joint,
/// and returns the number of turns. A component is left out only if, at every point, it is more
/// than `margin` below the best.
template <class P, int Dim, class T, class Visit>
FASTGMM_INLINE int for_each_unculled(const PackedMixture<T>& mixture, const T* rows, int count,
                                     T margin, T* best, Culling<T>& culling, const Visit& visit) {
  const int size = mixture.size;
  const bool skips = !mixture.columns.empty();
  int* list = culling.visited.data();
  T* bounds = culling.bounds.data();
  for (int lane = 0; lane < count; lane += P::width) P::all(log_of_zero<T>).store(best + lane);

  int listed = 0;
  const auto list_between = [&](T low, T high) FASTGMM_INLINE_LAMBDA {
    for (int k = 0; k < size; ++k) {
      list[listed] = k;
      listed += static_cast<int>(bounds[k] >= low) & static_cast<int>(bounds[k] < high);
    }
  };
  // The most promising go first. What they achieve at the worst point rules out most others.
  T step = 16;
  T threshold = 0;
  if (skips) {
    bound_log_joints<P, Dim>(mixture, rows, count, bounds + padded(size), bounds);
    std::fill(bounds + size, bounds + padded(size), log_of_zero<T>);
    threshold = fold_row<Fold::largest, P>(bounds, size) - step;
    list_between(threshold, std::numeric_limits<T>::max());
  } else {
    for (; listed < size; ++listed) list[listed] = listed;
  }
  for (int turn = 0; turn < listed; ++turn) {
    visit(list[turn], turn);
    if (!skips || turn + 1 < listed) continue;
    const T needed = fold_row<Fold::smallest, P>(best, count) - margin;
    while (turn + 1 == listed && listed < size && threshold > needed) {
      step *= 2;
      const T above = std::exchange(threshold, std::max(needed, threshold - step - margin));
      list_between(threshold, above);
    }
  }
  return listed;
}

}  // namespace fastgmm::detail
