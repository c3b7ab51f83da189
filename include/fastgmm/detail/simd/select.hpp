// Lists the lanes of a tile that pass a test, without a branch or a store for each lane.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/tile_shape.hpp"

namespace fastgmm::detail {

/// A lookup table of the positions of each byte's set bits, and of their number.
struct SetBits {
  Lane positions[256][8] = {};
  std::uint8_t counts[256] = {};

  constexpr SetBits() {
    for (int byte = 0; byte < 256; ++byte) {
      for (Lane bit = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) != 0) positions[byte][counts[byte]++] = bit;
      }
    }
  }
};

inline constexpr SetBits set_bits;

template <class T>
inline constexpr auto lane_bits = [] {
  std::array<std::make_unsigned_t<BitsOf<T>>, lane_group> bits{};
  for (std::size_t lane = 0; lane < bits.size(); ++lane) bits[lane] = 1U << lane;
  return bits;
}();

/// The vector code of `select_greater`.
template <class T>
struct Select {
  using Scalar = T;

  const T* a;
  const T* b;
  int count;
  Lane* lanes;
  int selected = 0;

  template <class P>
  FASTGMM_INLINE void run() {
    using Bits = Pack<std::make_unsigned_t<BitsOf<T>>, P::width>;
    constexpr std::uint64_t each_byte = 0x0101010101010101U;
    const Select job = *this;
    Lane* end = job.lanes;
    for (int first = 0; first < job.count; first += lane_group) {
      Bits bits = Bits::all(0);
      FASTGMM_UNROLL
      for (int i = 0; i < lane_group; i += P::width) {
        bits = bits | if_greater(P::load(job.a + first + i), P::load(job.b + first + i),
                                 Bits::load(lane_bits<T>.data() + i), Bits::all(0));
      }
      auto passed = static_cast<std::uint32_t>(fold<Fold::sum>(bits));
      if (job.count - first < lane_group) passed &= (1U << (job.count - first)) - 1;
      FASTGMM_UNROLL
      for (int i = 0; i < lane_group; i += 8, passed >>= 8U) {
        std::uint64_t positions = 0;
        std::memcpy(&positions, set_bits.positions[passed & 255U], sizeof positions);
        positions += each_byte * static_cast<std::uint64_t>(first + i);
        std::memcpy(end, &positions, sizeof positions);
        end += set_bits.counts[passed & 255U];
      }
    }
    selected = static_cast<int>(end - job.lanes);
  }
};

template <class T>
inline constexpr T zero_row[tile_points] = {};

/// Lists the first `count` lanes where a > b, in order, and returns how many there are. The rows
/// are padded, and `lanes` has room for a whole tile.
template <class T>
int select_greater(SimdLevel simd, const T* a, const T* b, int count, Lane* lanes) {
  Select<T> job{a, b, count, lanes};
  dispatch(simd, job);
  return job.selected;
}

}  // namespace fastgmm::detail
