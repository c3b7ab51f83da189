// The vertical half of shrinking an image: weighted sums of its rows.
#pragma once

#include "fastgmm/kernel/dispatch.hpp"
#include "fastgmm/kernel/elementary.hpp"
#include "fastgmm/kernel/tiles.hpp"

namespace fastgmm::kernel {

/// Adds a tile's pixels to the row of cells that they lie in, and to the next. Each sum has a row
/// for each channel, and then one for the weight. A pixel with a value past the limit, or NaN, has
/// no weight.
template <int Channels>
struct AddPixels {
  using Scalar = float;
  /// Squares of sums of such values stay finite.
  static constexpr float limit = 1e12F;

  /// Padded.
  const float* rows;
  int count;
  float* sums[2];
  float shares[2];
  Index sum_stride;

  template <class P>
  FASTGMM_INLINE void run() {
    using I = Pack<std::int32_t, P::width>;
    const AddPixels job = *this;
    const I largest = P::all(limit).template as<std::int32_t>();
    for (int lane = 0; lane < job.count; lane += P::width) {
      I values[Channels + 1];
      I usable = I::all(-1);
      FASTGMM_UNROLL
      for (int c = 0; c < Channels; ++c) {
        values[c] = P::load(job.rows + c * row_stride + lane).template as<std::int32_t>();
        usable = usable & (((values[c] & I::all(0x7FFFFFFF)) - largest) >> 31);
      }
      values[Channels] = P::all(1).template as<std::int32_t>();
      FASTGMM_UNROLL
      for (int c = 0; c <= Channels; ++c) {
        const P value = (values[c] & usable).template as<float>();
        FASTGMM_UNROLL
        for (int i = 0; i < 2; ++i) {
          float* sum = job.sums[i] + c * job.sum_stride + lane;
          multiply_add(value, P::all(job.shares[i]), P::load(sum)).store(sum);
        }
      }
    }
  }
};

/// 1 / x in place, and NaN where x is not positive.
struct InvertDepths {
  using Scalar = float;

  float* row;
  int count;

  template <class P>
  FASTGMM_INLINE void run() {
    const P missing = Pack<std::int32_t, P::width>::all(-1).template as<float>();
    const P nearest = P::all(1e-6F);
    for (int lane = 0; lane < count; lane += P::width) {
      const P depth = P::load(row + lane);
      if_greater(depth, nearest, P::all(1) / larger(depth, nearest), missing).store(row + lane);
    }
  }
};

}  // namespace fastgmm::kernel
