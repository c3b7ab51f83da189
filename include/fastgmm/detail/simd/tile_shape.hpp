// Vector code works on tiles: blocks of points with one row for each axis, and one lane (a column)
// for each point.
#pragma once

#include <cstdint>

#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

/// The points in a full tile. A tile and its responsibilities then stay in the first-level cache.
inline constexpr int tile_points = 256;
/// A point's index within its tile.
using Lane = std::uint8_t;
/// The distance between a tile's rows, in values. It is not a power of two, so that rows fall in
/// different cache sets.
inline constexpr Index row_stride = tile_points + 16;
/// Rows are padded to a multiple of this many lanes, which is two of the widest vectors.
inline constexpr int lane_group = 32;

constexpr int padded(int count) { return (count + lane_group - 1) / lane_group * lane_group; }
constexpr Index tiles_for(Index points) { return (points + tile_points - 1) / tile_points; }

}  // namespace fastgmm::detail
