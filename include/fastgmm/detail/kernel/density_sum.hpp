// Sums one component's density over the points of a tile: a kernel density estimate.
#pragma once

#include "fastgmm/detail/kernel/log_joint.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// Adds weight × 2^(log joint) for each component to `sums`. No log joint may be positive.
template <class T, int Dim>
struct DensitySum {
  using Scalar = T;

  const PackedMixture<T>& mixture;
  const T* rows;
  int count;
  double* sums;

  template <class P>
  FASTGMM_INLINE void run() {
    const T* weights = rows + mixture.dim * row_stride;
    for (int k = 0; k < mixture.size; ++k) {
      P sum = P::all(0);
      const auto take = [&](int lane, const P& value) FASTGMM_INLINE_LAMBDA {
        sum = multiply_add(exp2(larger(value, P::all(-exact_cutoff<T>))), P::load(weights + lane),
                           sum);
      };
      for_each_log_joint<P, Dim>(mixture, k, rows, row_stride, padded(count), take);
      sums[k] += fold<Fold::sum>(sum);
    }
  }
};

}  // namespace fastgmm::detail
