// Hashes the coordinates of each point of a tile, so that equal points can be found.
#pragma once

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"

namespace fastgmm::detail {

template <class T>
struct HashPoints {
  using Scalar = T;
  using Key = std::make_unsigned_t<BitsOf<T>>;
  static constexpr int key_bits = 8 * sizeof(Key);

  const T* rows;
  int dim;
  int count;
  Key* keys;

  template <class P>
  FASTGMM_INLINE void run() {
    using Keys = Pack<Key, P::width>;
    const HashPoints job = *this;
    const Keys golden = Keys::all(static_cast<Key>(0x9E3779B97F4A7C15U));
    for (int lane = 0; lane < padded(job.count); lane += P::width) {
      Keys key = golden;
      for (int axis = 0; axis < job.dim; ++axis) {
        key = key + P::load(job.rows + axis * row_stride + lane).template as<Key>();
        key = Keys{key.lanes ^ (key >> key_bits / 2).lanes} * golden;
        key.lanes ^= (key >> key_bits / 2).lanes;
      }
      key.store(job.keys + lane);
    }
  }
};

}  // namespace fastgmm::detail
