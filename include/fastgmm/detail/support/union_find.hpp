// A union-find structure (disjoint sets) over the integers from 0.
#pragma once

#include <algorithm>
#include <numeric>

#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

/// The root of a set is its smallest member, so no member's parent is larger than the member.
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

  /// Returns the root of the member's set, and halves the path to it.
  int find(int member) {
    int* parents = parents_.data();
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
  }

  /// Unites two sets, which must be given by their roots, and returns the new root.
  int join(int a, int b) { return parents_[std::max(a, b)] = std::min(a, b); }

  /// Numbers the sets whose root passes `keeps`, in order, and returns how many there are. Each
  /// member gets its set's number, or -1.
  template <class Predicate>
  int number(Buffer<int>& numbers, const Predicate& keeps) const {
    numbers.resize(parents_.size());
    int count = 0;
    for (int i = 0; i < parents_.size(); ++i) {
      numbers[i] = parents_[i] != i ? numbers[parents_[i]] : (keeps(i) ? count++ : -1);
    }
    return count;
  }

 private:
  Buffer<int> parents_;
};

}  // namespace fastgmm::detail
