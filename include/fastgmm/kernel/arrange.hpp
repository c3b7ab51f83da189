// Orders points in space, so that each tile is compact and few components reach it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/kernel/tiles.hpp"

namespace fastgmm::kernel {

/// Cuts the points as a k-d tree would, and makes each leaf a tile.
template <class T>
class Arranger {
 public:
  /// `units` holds a length for each axis, by which their spreads are compared.
  void arrange(Tiles<T>& tiles, const double* units) {
    // A block's points stay in the cache while it is cut.
    constexpr Index block_tiles = 1024;
    const TileRange<T> all = tiles.range();
    units_ = units;
    result_.reset(all.dim);
    result_.reserve(all.size + all.size / 4 + 1);
    for (Index first = 0; first < all.size; first += block_tiles) {
      block_ = all.slice(first, std::min(all.size, first + block_tiles));
      std::int32_t* end = places_.resize(block_.size * tile_points);
      spare_.resize(places_.size());
      for (Index tile = 0; tile < block_.size; ++tile) {
        const auto start = static_cast<std::int32_t>(block_.rows(tile) - block_.values);
        for (int lane = 0; lane < block_.counts[tile]; ++lane) *end++ = start + lane;
      }
      cut(places_.data(), end - places_.data());
    }
    std::swap(tiles, result_);
  }

  void reserve(int dim, Index tiles) {
    result_.reset(dim);
    result_.reserve(tiles);
    places_.reserve(tiles * tile_points);
    spare_.reserve(tiles * tile_points);
  }

 private:
  static constexpr int probes = 31;
  /// Below a whole tile, since a cut is only estimated.
  static constexpr Index leaf_points = tile_points * 13 / 16;

  void cut(std::int32_t* places, Index count) {
    while (count > tile_points) {
      const Index leaves = (count + leaf_points - 1) / leaf_points;
      Index low = partition(places, count, probes * (leaves / 2) / leaves);
      // Equal values cannot be cut by value, and a lopsided cut must not deepen the recursion.
      if (low < count / 16 || low > count - count / 16) low = count / 2;
      cut(places, low);
      places += low;
      count -= low;
    }
    T* rows = result_.add_tile(static_cast<int>(count));
    for (int row = 0; row <= block_.dim; ++row) {
      const T* from = block_.values + row * row_stride;
      for (Index i = 0; i < count; ++i) rows[row * row_stride + i] = from[places[i]];
    }
    result_.pad(result_.size() - 1);
  }

  /// Cuts the widest axis at the probe of this rank, and returns the number of points below.
  Index partition(std::int32_t* places, Index count, Index rank) {
    T values[probes];
    const auto probe = [&](const T* row) {
      for (Index i = 0; i < probes; ++i)
        values[i] = row[places[(2 * i + 1) * count / (2 * probes)]];
    };
    const T* widest = block_.values;
    double widest_spread = 0;
    for (int axis = 0; axis < block_.dim; ++axis) {
      probe(block_.values + axis * row_stride);
      T low = values[0];
      T high = values[0];
      for (const T value : values) {
        low = std::min(low, value);
        high = std::max(high, value);
      }
      const double spread = (high - low) / units_[axis];
      if (spread > widest_spread) widest = block_.values + axis * row_stride;
      widest_spread = std::max(widest_spread, spread);
    }
    probe(widest);
    std::nth_element(values, values + rank, values + probes);
    const T pivot = values[rank];
    std::int32_t* above = spare_.data();
    Index below = 0;
    for (Index i = 0; i < count; ++i) {
      const std::int32_t place = places[i];
      places[below] = above[i - below] = place;
      below += static_cast<Index>(widest[place] < pivot);
    }
    std::copy_n(above, count - below, places + below);
    return below;
  }

  TileRange<T> block_;
  const double* units_ = nullptr;
  /// Where each point's first coordinate lies in the block.
  Buffer<std::int32_t> places_;
  Buffer<std::int32_t> spare_;
  Tiles<T> result_;
};

}  // namespace fastgmm::kernel
