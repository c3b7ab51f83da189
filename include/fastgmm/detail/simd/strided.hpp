// Reads one channel of interleaved pixels, or one axis of points, a vector at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/tile_shape.hpp"

namespace fastgmm::detail {

/// Floats, or unsigned integers of one or two bytes, that lie `step` bytes apart.
struct Strided {
  const unsigned char* data;
  Index step;
  int value_bytes;
  /// Each value is repeated for 2^shift consecutive points, as subsampled chroma is.
  int shift;
  /// The number of values. No byte after the last is touched.
  Index size;
};

/// The vector code of `read_strided`.
struct ReadStrided {
  using Scalar = float;

  Strided from;
  int count;
  float* to;
  int done = 0;

  template <class P>
  FASTGMM_INLINE void run() {
#if FASTGMM_HAS_VECTORS && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    if constexpr (P::width > 1) {
      using Words = Pack<std::int32_t, P::width>;
      constexpr auto lanes = std::make_integer_sequence<int, P::width>{};
      if (from.shift == 1) {
        if (from.step == 2) read<Words, 2, 1>(lanes);
        if (from.step == 4) read<Words, 4, 1>(lanes);
        return;
      }
      switch (from.step) {
        case 1: return read<Words, 1, 0>(lanes);
        case 2: return read<Words, 2, 0>(lanes);
        case 3: return read<Words, 3, 0>(lanes);
        case 4: return read<Words, 4, 0>(lanes);
        case 6: return read<Words, 6, 0>(lanes);
        case 8: return read<Words, 8, 0>(lanes);
        case 12: return read<Words, 12, 0>(lanes);
        case 16: return read<Words, 16, 0>(lanes);
        default: return;
      }
    }
#endif
  }

 private:
  template <class Words>
  static FASTGMM_INLINE Words load(const unsigned char* bytes) {
    Words words;
    std::memcpy(&words.lanes, bytes, sizeof words);
    return words;
  }

  /// Moves the word that holds each value to its lane, and the value to the bottom of the word.
  template <class Words, int Step, int Shift, int... Lane>
  FASTGMM_INLINE void read(std::integer_sequence<int, Lane...>) {
    constexpr int width = Words::width;
    constexpr int bytes = sizeof(Words);
    constexpr int advance = Step * width >> Shift;
    // A shuffle draws on two vectors, so values that span more take one for each half.
    constexpr bool in_halves = advance > 2 * bytes;
    constexpr int second = advance > bytes ? bytes : 0;
    constexpr int touched = (in_halves ? advance / 2 : 0) + second + bytes;
    constexpr int used = in_halves ? width / 2 : width;
    constexpr Index ahead = 2 * tile_points * Step >> Shift;
    const ReadStrided job = *this;
    const Index last_start = (job.from.size - 1) * Step + job.from.value_bytes - touched;
    const Words mask = Words::all(job.from.value_bytes == 1 ? 0xFF : 0xFFFF);
    const auto to_lanes = [](const unsigned char* at) FASTGMM_INLINE_LAMBDA {
      return shuffle<((Lane % used >> Shift) * Step / 4)...>(load<Words>(at),
                                                             load<Words>(at + second));
    };
    int lane = 0;
    for (Index at = 0; lane + width <= job.count && at <= last_start; at += advance) {
      // The hardware prefetcher does not follow reads that come in such short bursts.
      const unsigned char* later = job.from.data + std::min(at + ahead, last_start);
      FASTGMM_UNROLL
      for (int line = 0; line < advance; line += cache_line) prefetch(later + line);
      Words words = to_lanes(job.from.data + at);
      if constexpr (in_halves) {
        words = shuffle<(Lane < used ? Lane : width + Lane)...>(
            words, to_lanes(job.from.data + at + advance / 2));
      }
      words.lanes >>= typename Words::Lanes{((Lane >> Shift) * Step % 4 * 8)...};
      if (Step % 4 == 0 && job.from.value_bytes == 4) {
        words.template as<float>().store(job.to + lane);
      } else {
        (words & mask).template to<float>().store(job.to + lane);
      }
      lane += width;
    }
    done = lane;
  }
};

/// Converts the values of up to `count` points to float, and returns how many it did. The caller
/// reads the rest: the last few, or all of them if the step has no vector code.
inline int read_strided(SimdLevel simd, const Strided& from, int count, float* to) {
  ReadStrided job{from, count, to};
  if ((from.step & (from.value_bytes - 1)) == 0) dispatch(simd, job);
  return job.done;
}

}  // namespace fastgmm::detail
