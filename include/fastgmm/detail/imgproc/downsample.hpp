// The vertical half of shrinking an image: weighted sums of its rows.
#pragma once

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"

namespace fastgmm::detail {

/// Squares of sums of values up to this stay finite.
inline constexpr float brightest_pixel = 1e12F;

/// Adds a tile's pixels to the row of cells that they lie in, and to the next. Each sum has a row
/// for each channel, and then one for the weight. A pixel with a value past ±`brightest_pixel`, or
/// NaN, has no weight.
template <int Channels>
struct AddPixels {
  using Scalar = float;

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
    const I beyond = P::all(brightest_pixel).template as<std::int32_t>() + I::all(1);
    for (int lane = 0; lane < job.count; lane += P::width) {
      I values[Channels + 1];
      I usable = I::all(-1);
      FASTGMM_UNROLL
      for (int c = 0; c < Channels; ++c) {
        values[c] = P::load(job.rows + c * row_stride + lane).template as<std::int32_t>();
        usable = usable & (((values[c] & I::all(0x7FFFFFFF)) - beyond) >> 31);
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

}  // namespace fastgmm::detail
