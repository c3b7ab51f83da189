#pragma once

#include <algorithm>

#include "fastgmm/kernel/buffer.hpp"

namespace fastgmm::detail {

/// An index with a key to sort by. Ties go to the lower index, so every library sorts alike.
struct Ranked {
  double key;
  int index;

  bool operator<(const Ranked& other) const {
    return key < other.key || (key == other.key && index < other.index);
  }
};

using Ranking = kernel::Buffer<Ranked>;

FASTGMM_NOINLINE inline void sort(Ranking& ranking) { std::sort(ranking.begin(), ranking.end()); }

}  // namespace fastgmm::detail
