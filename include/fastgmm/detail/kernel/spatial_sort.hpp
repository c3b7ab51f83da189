// Orders points in space, so that each tile is compact and culling skips most components.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/support/thread_pool.hpp"

namespace fastgmm::detail {

/// Splits the points as a k-d tree would, and makes each leaf a tile.
template <class T>
class SpatialSort {
 public:
  /// `units` holds a length for each axis, by which their spreads are compared.
  void sort(Tiles<T>& tiles, const double* units, ThreadPool& workers) {
    // A block's points stay in the cache while it is split.
    constexpr Index block_tiles = 2048;
    constexpr double operations_per_tile = 100 * tile_points;
    const TileRange<T> all = tiles.range();
    const bool parallel =
        workers.should_parallelize(operations_per_tile * static_cast<double>(all.size));
    units_ = units;
    result_.reset(all.dim);
    // Leaves are not full, so there will be more tiles. Unused room costs less than growing would.
    result_.reserve(all.dim, all.size + all.size / 2 + 1);
    for (Index first = 0; first < all.size; first += block_tiles) {
      block_ = all.slice(first, std::min(all.size, first + block_tiles));
      branches_[0] = 0;
      branches_[branch_count] = list_offsets();
      // The top of the tree is split level by level, and then each branch down to its leaves.
      for (Index width = branch_count; width > 1; width /= 2) {
        workers.for_each(branch_count / width, parallel, [&](Index i, int /*worker*/) {
          branches_[i * width + width / 2] =
              split(branches_[i * width], branches_[(i + 1) * width]);
        });
      }
      workers.for_each(branch_count, parallel, [&](Index i, int /*worker*/) {
        split_to_leaves(branches_[i], branches_[i + 1]);
      });
      write_leaves(workers, parallel);
    }
    std::swap(tiles, result_);
  }

  void reserve(int dim, Index tiles) {
    result_.reserve(dim, tiles);
    offsets_.reserve(tiles * tile_points);
    scratch_.reserve(tiles * tile_points);
  }

 private:
  static constexpr int sample_size = 31;
  /// The target size of a leaf is below a whole tile, since a pivot is only estimated.
  static constexpr Index leaf_points = tile_points * 13 / 16;

  static constexpr Index branch_count = 8;

  Index list_offsets() {
    std::int32_t* end = offsets_.resize(block_.size * tile_points);
    scratch_.resize(offsets_.size());
    for (Index tile = 0; tile < block_.size; ++tile) {
      const auto start = static_cast<std::int32_t>(block_.rows(tile) - block_.values);
      // A constant count lets -O2 vectorize. The next tile overwrites the excess.
      for (int lane = 0; lane < tile_points; ++lane) end[lane] = start + lane;
      end += block_.counts[tile];
    }
    return end - offsets_.data();
  }

  /// Returns where the second part starts, which is `last` if the points fit one tile.
  Index split(Index first, Index last) {
    const Index count = last - first;
    if (count <= tile_points) return last;
    const Index leaves = (count + leaf_points - 1) / leaf_points;
    const Index low = partition(first, count, sample_size * (leaves / 2) / leaves);
    // No pivot separates equal values, and a lopsided split must not deepen the recursion.
    return first + (low < count / 16 || low > count - count / 16 ? count / 2 : low);
  }

  /// Records each leaf's size in `scratch_`, at the index where the leaf starts.
  void split_to_leaves(Index first, Index last) {
    while (first < last) {
      const Index middle = split(first, last);
      if (middle == last) {
        scratch_[first] = static_cast<std::int32_t>(last - first);
      } else {
        split_to_leaves(first, middle);
      }
      first = middle;
    }
  }

  void write_leaves(ThreadPool& workers, bool parallel) {
    Index first_tiles[branch_count];
    for (Index i = 0; i < branch_count; ++i) {
      first_tiles[i] = result_.size();
      for (Index at = branches_[i]; at < branches_[i + 1]; at += scratch_[at]) {
        result_.add_tile(scratch_[at]);
      }
    }
    workers.for_each(branch_count, parallel, [&](Index i, int /*worker*/) {
      Index tile = first_tiles[i];
      for (Index at = branches_[i]; at < branches_[i + 1]; at += scratch_[at], ++tile) {
        const std::int32_t* offsets = offsets_.data() + at;
        for (int row = 0; row <= block_.dim; ++row) {
          const T* from = block_.values + row * row_stride;
          T* to = result_.rows(tile) + row * row_stride;
          for (Index lane = 0; lane < scratch_[at]; ++lane) to[lane] = from[offsets[lane]];
        }
        result_.pad(tile);
      }
    });
  }

  /// Partitions along the widest axis. The pivot is the value of this rank in an evenly spaced
  /// sample. Returns the number of points below it.
  Index partition(Index first, Index count, Index rank) {
    std::int32_t* offsets = offsets_.data() + first;
    T values[sample_size];
    const auto sample = [&](const T* row) {
      for (Index i = 0; i < sample_size; ++i) {
        values[i] = row[offsets[(2 * i + 1) * count / (2 * sample_size)]];
      }
    };
    const T* widest = block_.values;
    double widest_spread = 0;
    for (int axis = 0; axis < block_.dim; ++axis) {
      sample(block_.values + axis * row_stride);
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
    sample(widest);
    std::nth_element(values, values + rank, values + sample_size);
    const T pivot = values[rank];
    std::int32_t* above = scratch_.data() + first;
    Index below = 0;
    for (Index i = 0; i < count; ++i) {
      const std::int32_t offset = offsets[i];
      offsets[below] = above[i - below] = offset;
      below += static_cast<Index>(widest[offset] < pivot);
    }
    std::copy_n(above, count - below, offsets + below);
    return below;
  }

  TileRange<T> block_;
  const double* units_ = nullptr;
  /// Where each point's first coordinate lies in the block.
  Buffer<std::int32_t> offsets_;
  Buffer<std::int32_t> scratch_;
  /// Where each branch starts in `offsets_`, and where the last ends.
  Index branches_[branch_count + 1] = {};
  Tiles<T> result_;
};

}  // namespace fastgmm::detail
