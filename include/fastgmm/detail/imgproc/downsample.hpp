// The vertical pass of box-filter downsampling, which forms weighted sums of an image's rows.
#pragma once

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"

namespace fastgmm::detail {

/// The largest magnitude of a valid pixel. Squares of sums of such values stay finite.
inline constexpr float largest_pixel_value = 1e12F;

/// Adds a tile's pixels to the row of cells that they lie in, and to the next. Each sum has a row
/// for each channel, and then one for the weight. A pixel with a value past ±`largest_pixel_value`,
/// or NaN, has no weight.
template <int Channels>
struct AddPixels {
  using Scalar = float;

  /// The tile, with padded rows.
  const float* rows;
  int count;
  // The two rows of cells, and the weight of these pixels in each.
  float* sums[2];
  float weights[2];
  Index sum_stride;

  template <class P>
  FASTGMM_INLINE void run() {
    using I = Pack<std::int32_t, P::width>;
    const AddPixels job = *this;
    const I too_large = P::all(largest_pixel_value).template as<std::int32_t>() + I::all(1);
    for (int lane = 0; lane < job.count; lane += P::width) {
      I values[Channels + 1];
      I valid = I::all(-1);
      FASTGMM_UNROLL
      for (int c = 0; c < Channels; ++c) {
        values[c] = P::load(job.rows + c * row_stride + lane).template as<std::int32_t>();
        valid = valid & (((values[c] & I::all(0x7FFFFFFF)) - too_large) >> 31);
      }
      values[Channels] = P::all(1).template as<std::int32_t>();
      FASTGMM_UNROLL
      for (int c = 0; c <= Channels; ++c) {
        const P value = (values[c] & valid).template as<float>();
        FASTGMM_UNROLL
        for (int i = 0; i < 2; ++i) {
          float* sum = job.sums[i] + c * job.sum_stride + lane;
          multiply_add(value, P::all(job.weights[i]), P::load(sum)).store(sum);
        }
      }
    }
  }
};

}  // namespace fastgmm::detail
