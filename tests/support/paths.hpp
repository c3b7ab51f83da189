#pragma once

#include <vector>

#include "fastgmm/kernel/dispatch.hpp"

namespace support {

/// Every vector path that this machine has.
inline std::vector<fastgmm::kernel::Path> paths() {
  std::vector<fastgmm::kernel::Path> all;
  for (int path = 0; path <= static_cast<int>(fastgmm::kernel::widest_path()); ++path) {
    all.push_back(static_cast<fastgmm::kernel::Path>(path));
  }
  return all;
}

}  // namespace support
