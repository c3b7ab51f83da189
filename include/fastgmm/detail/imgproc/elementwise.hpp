// An elementwise loop in the form that compilers vectorize at -O2.
#pragma once

#include <cstring>

#include "fastgmm/detail/simd/tile_shape.hpp"

namespace fastgmm::detail {

/// Sets `out[i] = value_at(i)` for each i below `count`. At -O2, GCC vectorizes only a loop that
/// needs no remainder and no test for aliasing, so groups of a fixed size go through a local array.
template <class Value, class ValueAt>
void set_elementwise(Value* out, Index count, ValueAt value_at) {
  Index i = 0;
  for (; i + lane_group <= count; i += lane_group) {
    Value group[lane_group];
    for (int j = 0; j < lane_group; ++j) group[j] = value_at(i + j);
    std::memcpy(out + i, group, sizeof group);
  }
  for (; i < count; ++i) out[i] = value_at(i);
}

}  // namespace fastgmm::detail
