// Masks the points of a tile that are not finite, or too large.
#pragma once

#include <limits>

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"

namespace fastgmm::detail {

/// Gives a point the weight 1, or 0 if a coordinate is NaN or beyond ±`limit`. It compares bits, so
/// -ffast-math changes nothing.
template <class T>
struct ValidityMask {
  using Scalar = T;

  T* rows;
  int dim;
  int count;
  T limit;
  int usable = 0;

  template <class P>
  FASTGMM_INLINE void run() {
    using Bits = Pack<BitsOf<T>, P::width>;
    const Bits largest = P::all(limit).template as<BitsOf<T>>();
    const Bits unsigned_part = Bits::all(std::numeric_limits<BitsOf<T>>::max());
    const Bits one = P::all(1).template as<BitsOf<T>>();
    T* weights = rows + dim * row_stride;
    const int lanes = padded(count);
    for (int lane = 0; lane < lanes; lane += P::width) {
      Bits margins = Bits::all(0);
      for (int axis = 0; axis < dim; ++axis) {
        const Bits bits = P::load(rows + axis * row_stride + lane).template as<BitsOf<T>>();
        margins = margins | (largest - (bits & unsigned_part));
      }
      const Bits beyond = margins >> (8 * static_cast<int>(sizeof(T)) - 1);
      (one - (one & beyond)).template as<T>().store(weights + lane);
    }
    std::fill(weights + count, weights + lanes, T{0});
    P total = P::all(0);
    for (int lane = 0; lane < lanes; lane += P::width) total = total + P::load(weights + lane);
    usable = static_cast<int>(fold<Fold::sum>(total));
  }
};

/// Pads freshly decoded rows, writes their weights, and returns the number of usable points. An
/// unusable point gets a usable one's coordinates, so that it disturbs no bound and no sum.
template <class T>
int mask_invalid(SimdLevel simd, T* rows, int dim, int count,
                 T limit = std::numeric_limits<T>::max()) {
  pad_rows(rows, dim, count);
  ValidityMask<T> job{rows, dim, count, limit};
  dispatch(simd, job);
  if (job.usable == count) return count;
  const T* weights = rows + dim * row_stride;
  const Index substitute = std::max_element(weights, weights + count) - weights;
  for (int axis = 0; axis < dim; ++axis, rows += row_stride) {
    const T value = job.usable > 0 ? rows[substitute] : T{0};
    for (int lane = 0; lane < padded(count); ++lane) {
      if (weights[lane] == 0) rows[lane] = value;
    }
  }
  return job.usable;
}

}  // namespace fastgmm::detail
