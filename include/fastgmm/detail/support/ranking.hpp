// Sorting and top-k selection, with the same order of ties in every standard library.
#pragma once

#include <algorithm>
#include <utility>

#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

/// An index with a key to sort by. Ties go to the lower index.
struct Ranked {
  double key;
  int index;

  bool operator<(const Ranked& other) const {
    return key < other.key || (key == other.key && index < other.index);
  }
};

using Ranking = Buffer<Ranked>;

inline void sort(Ranking& ranking) { std::sort(ranking.begin(), ranking.end()); }

/// Keeps the `Capacity` smallest of the values offered to it, in rising order. Among equal values,
/// the one offered first comes first.
template <class T, int Capacity>
class TopK {
 public:
  void offer(const T& value) {
    int at = size_;
    for (; at > 0 && value < values_[at - 1]; --at) values_[at] = values_[at - 1];
    values_[at] = value;
    size_ = std::min(size_ + 1, Capacity);
  }

  int size() const { return size_; }
  bool is_full() const { return size_ == Capacity; }
  const T& operator[](int rank) const { return values_[rank]; }
  const T* begin() const { return values_; }
  const T* end() const { return values_ + size_; }

 private:
  /// The last entry receives the value that drops out.
  T values_[Capacity + 1] = {};
  int size_ = 0;
};

}  // namespace fastgmm::detail
