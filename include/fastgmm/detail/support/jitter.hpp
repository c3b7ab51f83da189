// Numbers that look random but come from a hash, so that every run gives the same result.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

/// A number in [0, 1) that depends on `key` alone.
inline double jitter(std::uint64_t key) {
  key = (key + 1) * 0x9E3779B97F4A7C15U;
  key = (key ^ (key >> 32U)) * 0xD6E8FEB86659FD93U;
  return static_cast<double>(static_cast<std::int64_t>(key >> 11U)) * 0x1p-53;
}

/// An index from the i-th of `count` equal strata of `total` indices. The jitter keeps a periodic
/// input from aliasing.
inline Index jittered_index(Index i, Index count, Index total) {
  const double stratum = static_cast<double>(total) / static_cast<double>(count);
  const double place = static_cast<double>(i) + jitter(static_cast<std::uint64_t>(i));
  return std::min(total - 1, static_cast<Index>(place * stratum));
}

}  // namespace fastgmm::detail
