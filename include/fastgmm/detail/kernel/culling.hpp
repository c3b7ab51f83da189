// Culling skips the components whose density is negligible all over a tile's bounding box.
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

/// Writes, for each component, an upper bound on its log joint over the box around the tile's
/// points. In a box of center m and half-size h, |Σ Wij (xj - μj)| >= |Σ Wij (mj - μj)| - Σ |Wij|
/// hj. That is weak for a correlated component, so each axis's marginal distance is used too.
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
      P radius = P::all(0);
      for (int j = 0; j <= i; ++j, whiten += stride) {
        const P w = P::load(whiten);
        middle = multiply_add(w, P::all(center[j]) - P::load(column + (1 + j) * stride), middle);
        radius = multiply_add(magnitude(w), P::all(half[j]), radius);
      }
      const P gap = larger(magnitude(middle) - radius, P::all(0));
      bound = multiply_subtract(gap, gap, bound);
    }
    bound = smaller(multiply_subtract(axis_gap, axis_gap, peak), bound);
    larger(bound, P::all(log_of_zero<T>)).store(bounds + k);
  }
}

/// Scratch memory for `for_each_unculled`.
template <class T>
struct Culling {
  Buffer<T> bounds;
  /// The components visited, in the order of the visits.
  Buffer<int> visited;

  void resize(const PackedMixture<T>& mixture) { resize(mixture.size, mixture.dim); }
  void resize(int size, int dim) {
    // A minimum size lets a mixture grow a little without an allocation.
    constexpr int min_size = 64;
    bounds.resize(padded(std::max(min_size, size)) + 2 * dim);
    visited.resize(std::max(min_size, size) + 1);
  }
};

/// Calls `visit(component, position)`, where `position` counts the calls, and returns their number.
/// `visit` must raise the row `best` to at least that component's log joint. A component is culled
/// only if, at every point, it is more than `margin` below the best.
template <class P, int Dim, class T, class Visit>
FASTGMM_INLINE int for_each_unculled(const PackedMixture<T>& mixture, const T* rows, int count,
                                     T margin, T* best, Culling<T>& culling, const Visit& visit) {
  const int size = mixture.size;
  const bool culls = !mixture.columns.empty();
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
  // The components with the highest bounds go first. The lowest value that they leave in `best`
  // then rules out most others.
  T step = 16;
  T threshold = 0;
  if (culls) {
    bound_log_joints<P, Dim>(mixture, rows, count, bounds + padded(size), bounds);
    std::fill(bounds + size, bounds + padded(size), log_of_zero<T>);
    threshold = fold_row<Fold::largest, P>(bounds, size) - step;
    list_between(threshold, std::numeric_limits<T>::max());
  } else {
    for (; listed < size; ++listed) list[listed] = listed;
  }
  for (int position = 0; position < listed; ++position) {
    visit(list[position], position);
    if (!culls || position + 1 < listed) continue;
    const T needed = fold_row<Fold::smallest, P>(best, count) - margin;
    while (position + 1 == listed && listed < size && threshold > needed) {
      step *= 2;
      const T above = std::exchange(threshold, std::max(needed, threshold - step - margin));
      list_between(threshold, above);
    }
  }
  return listed;
}

}  // namespace fastgmm::detail
