// Union-find.
#pragma once

#include <algorithm>
#include <numeric>

#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

/// Disjoint sets. Each is named by its first member, so no member's parent comes after it.
class UnionFind {
 public:
  UnionFind() = default;
  explicit UnionFind(Index size) { reset(size); }

  /// Puts each of `size` members in a set of its own.
  void reset(Index size) {
    parents_.resize(size);
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void reserve(Index size) { parents_.reserve(size); }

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
  int number(Buffer<int>& numbers, const Counts& counts) const {
    numbers.resize(parents_.size());
    int count = 0;
    for (int i = 0; i < parents_.size(); ++i) {
      numbers[i] = parents_[i] != i ? numbers[parents_[i]] : (counts(i) ? count++ : -1);
    }
    return count;
  }

 private:
  Buffer<int> parents_;
};

}  // namespace fastgmm::detail
