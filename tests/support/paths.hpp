// The SIMD levels on which a test runs vector code.
#pragma once

#include <vector>

#include "fastgmm/detail/simd/dispatch.hpp"

namespace support {

/// Returns every level that this machine has, from the scalar one up.
inline std::vector<fastgmm::detail::SimdLevel> paths() {
  std::vector<fastgmm::detail::SimdLevel> all;
  for (int path = 0; path <= static_cast<int>(fastgmm::detail::widest_simd()); ++path) {
    all.push_back(static_cast<fastgmm::detail::SimdLevel>(path));
  }
  return all;
}

}  // namespace support
