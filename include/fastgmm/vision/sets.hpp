// Union-find.
#pragma once

#include <algorithm>
#include <numeric>

#include "fastgmm/kernel/buffer.hpp"
#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

/// Disjoint sets. Each is named by its first member, so no member's parent comes after it.
class Sets {
 public:
  explicit Sets(Index size) {
    parents_.resize(size);
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int find(int member) {
    int* parents = parents_.data();
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
  }

  /// Takes the names of two sets, and returns the name of their union.
  int join(int a, int b) { return parents_[std::max(a, b)] = std::min(a, b); }

  /// Numbers the sets whose name passes `counts`, in order, and returns how many there are. Each
  /// member gets its set's number, or -1.
  template <class Counts>
  int number(kernel::Buffer<int>& numbers, const Counts& counts) const {
    numbers.resize(parents_.size());
    int count = 0;
    for (int i = 0; i < parents_.size(); ++i) {
      numbers[i] = parents_[i] != i ? numbers[parents_[i]] : (counts(i) ? count++ : -1);
    }
    return count;
  }

 private:
  kernel::Buffer<int> parents_;
};

}  // namespace fastgmm::detail
