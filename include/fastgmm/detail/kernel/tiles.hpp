// Storage for weighted points as tiles, which have one row for each axis and one lane for each
// point.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "fastgmm/detail/simd/pack.hpp"
#include "fastgmm/detail/simd/tile_shape.hpp"
#include "fastgmm/detail/support/jitter.hpp"

namespace fastgmm::detail {

/// Fills the lanes after the last point with copies of it.
template <class T>
void pad_rows(T* rows, int row_count, int count) {
  for (int row = 0; row < row_count; ++row, rows += row_stride) {
    std::fill(rows + count, rows + padded(count), rows[count - 1]);
  }
}

/// Copies the given lanes of `dim` rows to the first lanes of the rows at `to`.
template <int Dim, class T>
void copy_lanes(const T* from, int dim, const Lane* lanes, int count, T* to) {
  // Copying a few rows together saves loop overhead on short lists.
  constexpr int together = std::max(Dim <= 4 ? Dim : 0, 1);
  for (int row = 0; row < dim; row += together) {
    for (int i = 0; i < count; ++i) {
      const T* point = from + row * row_stride + lanes[i];
      FASTGMM_UNROLL
      for (int j = 0; j < together; ++j) to[(row + j) * row_stride + i] = point[j * row_stride];
    }
  }
}

/// A view of consecutive tiles. After the axes comes a row of weights, which is zero in the
/// padding.
template <class T>
struct TileRange {
  const T* values = nullptr;
  const int* counts = nullptr;
  Index size = 0;
  int dim = 0;

  const T* rows(Index tile) const { return values + tile * (dim + 1) * row_stride; }
  const T* weights(Index tile) const { return rows(tile) + dim * row_stride; }
  Index point_count() const { return std::accumulate(counts, counts + size, Index{0}); }

  /// Calls `visit(i, point)` for `count` points that are spread evenly over the range, which must
  /// have at least that many. A point's axes, and then its weight, lie `row_stride` apart.
  template <class Visit>
  void for_each_spread(Index count, const Visit& visit) const {
    const Index total = point_count();
    for (Index i = 0, tile = 0, before = 0; i < count; ++i) {
      const Index index = count == total ? i : jittered_index(i, count, total);
      while (index >= before + counts[tile]) before += counts[tile++];
      visit(i, rows(tile) + (index - before));
    }
  }

  TileRange slice(Index first, Index last) const {
    return {rows(first), counts + first, last - first, dim};
  }
};

/// Owns tiles. Points are appended to the last tile until it is full or closed.
template <class T>
class Tiles {
 public:
  void reset(int dim) {
    dim_ = dim;
    open_ = false;
    counts_.clear();
    values_.clear();
  }

  void reserve(int dim, Index tiles) {
    counts_.reserve(tiles);
    values_.reserve(tiles * (dim + 1) * row_stride);
  }

  /// Adds a tile of `count` points, for the caller to fill and then `pad`.
  T* add_tile(int count) {
    counts_.push_back(count);
    values_.resize(size() * (dim_ + 1) * row_stride);
    return rows(size() - 1);
  }

  /// Adds a copy of a padded tile.
  void add_copy(const T* from, int count) {
    std::copy_n(from, (dim_ + 1) * row_stride, add_tile(count));
  }

  void pad(Index tile) {
    const int count = counts_[tile];
    pad_rows(rows(tile), dim_, count);
    std::fill(weights(tile) + count, weights(tile) + padded(count), T{0});
  }

  /// Appends the given lanes of another tile, with new weights.
  template <int Dim>
  void append(const T* from, const Lane* lanes, const T* new_weights, int count) {
    while (count > 0) {
      if (!open_) add_tile(0);
      int& used = counts_[size() - 1];
      const int taken = std::min(count, tile_points - used);
      T* to = rows(size() - 1) + used;
      copy_lanes<Dim>(from, dim_, lanes, taken, to);
      std::copy_n(new_weights, taken, to + dim_ * row_stride);
      used += taken;
      open_ = used < tile_points;
      lanes += taken;
      new_weights += taken;
      count -= taken;
    }
  }

  /// Ends a series of appends.
  void close() {
    if (open_) pad(size() - 1);
    open_ = false;
  }

  bool is_open() const { return open_; }
  int dim() const { return dim_; }
  Index size() const { return counts_.size(); }
  int count(Index tile) const { return counts_[tile]; }
  T* rows(Index tile) { return values_.data() + tile * (dim_ + 1) * row_stride; }
  T* weights(Index tile) { return rows(tile) + dim_ * row_stride; }
  TileRange<T> range() const { return {values_.data(), counts_.data(), size(), dim_}; }

 private:
  Buffer<T> values_;
  Buffer<int> counts_;
  int dim_ = 0;
  bool open_ = false;
};

}  // namespace fastgmm::detail
