// Conversions from YUV to RGB, and from RGB to CIELAB and chromaticity. They work in place on a
// tile, which has one row for each channel.
#pragma once

#include <array>

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// The coefficients of ITU-R BT.601's conversion to RGB, in fixed point.
struct YuvMatrix {
  static constexpr int bits = 20;
  static constexpr std::int32_t fixed(double value) {
    return static_cast<std::int32_t>(value * (1 << bits));
  }

  std::int32_t black, luma, red_v, green_u, green_v, blue_u;
};

inline constexpr YuvMatrix limited_yuv{16,
                                       YuvMatrix::fixed(1.164),
                                       YuvMatrix::fixed(1.596),
                                       YuvMatrix::fixed(0.391),
                                       YuvMatrix::fixed(0.813),
                                       YuvMatrix::fixed(2.018)};
inline constexpr YuvMatrix full_yuv{0,
                                    YuvMatrix::fixed(1),
                                    YuvMatrix::fixed(1.402),
                                    YuvMatrix::fixed(0.344136),
                                    YuvMatrix::fixed(0.714136),
                                    YuvMatrix::fixed(1.772)};

/// Converts rows of Y, U and V to rows of R, G and B. All values are whole numbers up to 255.
struct ConvertYuv {
  using Scalar = float;

  float* rows;
  int count;
  YuvMatrix matrix;

  template <class P>
  FASTGMM_INLINE void run() {
    using I = Pack<std::int32_t, P::width>;
    const auto [at, size, m] = *this;
    for (int lane = 0; lane < size; lane += P::width) {
      I channel[3];
      FASTGMM_UNROLL
      for (int c = 0; c < 3; ++c) {
        channel[c] = P::load(at + c * row_stride + lane).template to<std::int32_t>();
      }
      const I y = larger(channel[0] - I::all(m.black), I::all(0)) * I::all(m.luma) +
                  I::all(1 << (YuvMatrix::bits - 1));
      const I u = channel[1] - I::all(128);
      const I v = channel[2] - I::all(128);
      channel[0] = y + v * I::all(m.red_v);
      channel[1] = y - u * I::all(m.green_u) - v * I::all(m.green_v);
      channel[2] = y + u * I::all(m.blue_u);
      FASTGMM_UNROLL
      for (int c = 0; c < 3; ++c) {
        const I level = smaller(larger(channel[c] >> YuvMatrix::bits, I::all(0)), I::all(255));
        level.template to<float>().store(at + c * row_stride + lane);
      }
    }
  }
};

/// Returns the cube root of x in (0, 1e30), to about 1e-6, by Newton's method on x^(-1/3).
template <class P>
FASTGMM_INLINE P cube_root(const P& x) {
  // A float's bits are nearly linear in its logarithm.
  const P bits = x.template as<std::int32_t>().template to<float>();
  P r = multiply_subtract(bits, P::all(1.0F / 3), P::all(0x54A21D00))
            .template to<std::int32_t>()
            .template as<float>();
  const P third = x * P::all(1.0F / 3);
  FASTGMM_UNROLL
  for (int i = 0; i < 3; ++i) r = r * multiply_subtract(third * r, r * r, P::all(4.0F / 3));
  return x * r * r;
}

/// This fraction of white is added to each channel, so that noise gives dark pixels no hue.
inline constexpr float chromaticity_gray = 1.0F / 128;

/// Converts R, G and B, whose full scale is `white`, to CIELAB or to chromaticity. A pixel with a
/// value that is not finite gets NaN in its first channel.
struct ConvertColors {
  using Scalar = float;

  float* rows;
  int count;
  float white;
  bool to_lab;

  template <class P>
  FASTGMM_INLINE void run() {
    using I = Pack<std::int32_t, P::width>;
    const ConvertColors job = *this;
    for (int lane = 0; lane < job.count; lane += P::width) {
      P color[3];
      // The sign bit is set if any channel's exponent is that of NaN or infinity.
      I invalid = I::all(0);
      FASTGMM_UNROLL
      for (int c = 0; c < 3; ++c) {
        const P value = P::load(job.rows + c * row_stride + lane);
        const I exponent = value.template as<std::int32_t>() & I::all(exponent_mask<float>);
        invalid = invalid | (I::all(exponent_mask<float> - 1) - exponent);
        constexpr float brightest = 1000;
        color[c] = smaller(larger(value * P::all(1 / job.white), P::all(0)), P::all(brightest));
      }
      if (job.to_lab) {
        lab(color);
      } else {
        chromaticity(color);
      }
      // A float with all bits set is a NaN.
      color[0] = (color[0].template as<std::int32_t>() | (invalid >> 31)).template as<float>();
      FASTGMM_UNROLL
      for (int c = 0; c < 3; ++c) color[c].store(job.rows + c * row_stride + lane);
    }
  }

 private:
  /// Converts sRGB to CIELAB, with the D65 white.
  template <class P>
  static FASTGMM_INLINE void lab(P (&color)[3]) {
    // This polynomial approximates sRGB's ((x + 0.055) / 1.055)^2.4 on [0.04, 1].
    static constexpr std::array<float, 6> gamma = {0.07397427F, -0.2759414F, 0.6409282F,
                                                   0.5286046F,  0.03146427F, 0.0009700029F};
    static constexpr float to_xyz[3][3] = {{0.433953F, 0.376219F, 0.189828F},
                                           {0.212671F, 0.715160F, 0.072169F},
                                           {0.017758F, 0.109477F, 0.872765F}};
    P linear[3];
    FASTGMM_UNROLL
    for (int c = 0; c < 3; ++c) {
      linear[c] = if_greater(color[c], P::all(0.04045F), polynomial(color[c], gamma),
                             color[c] * P::all(1 / 12.92F));
    }
    P f[3];
    FASTGMM_UNROLL
    for (int c = 0; c < 3; ++c) {
      const P t = multiply_add(
          linear[0], P::all(to_xyz[c][0]),
          multiply_add(linear[1], P::all(to_xyz[c][1]), linear[2] * P::all(to_xyz[c][2])));
      const P knee = P::all(0.008856F);
      f[c] = if_greater(t, knee, cube_root(larger(t, knee)),
                        multiply_add(t, P::all(7.787F), P::all(16.0F / 116)));
    }
    color[0] = multiply_add(f[1], P::all(116), P::all(-16));
    color[1] = (f[0] - f[1]) * P::all(500);
    color[2] = (f[1] - f[2]) * P::all(200);
  }

  /// Converts to R and G as fractions of the sum, and log2 of the mean.
  template <class P>
  static FASTGMM_INLINE void chromaticity(P (&color)[3]) {
    constexpr float gray = chromaticity_gray;
    const P sum = color[0] + color[1] + color[2] + P::all(3 * gray);
    const P inverse_sum = P::all(1) / sum;
    color[0] = (color[0] + P::all(gray)) * inverse_sum;
    color[1] = (color[1] + P::all(gray)) * inverse_sum;
    color[2] = log2(sum * P::all(1.0F / 3));
  }
};

}  // namespace fastgmm::detail
