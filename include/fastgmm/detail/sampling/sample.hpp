// The weighted points that the learner works on.
#pragma once

#include "fastgmm/detail/kernel/tiles.hpp"

namespace fastgmm::detail {

/// The largest job that buffers are sized for, so that no smaller one allocates.
struct Capacity {
  int components = 0;
  int dim = 0;
  /// The points in a sample.
  Index points = 0;

  Index tiles() const { return tiles_for(points); }
};

struct WeightSums {
  double sum = 0;
  double squares = 0;

  void add(double weight) { add(WeightSums{weight, weight * weight}); }
  void add(const WeightSums& more) {
    sum += more.sum;
    squares += more.squares;
  }
  /// Kish's effective sample size: the number of equal weights that would be as noisy.
  double kish_size() const { return sum * sum / squares; }
};

template <class Scalar>
struct Sample {
  Tiles<Scalar> tiles;
  /// The number of points in the tiles.
  Index size = 0;
  /// The sum of their weights, and Kish's effective size of those weights.
  double weight = 0;
  double kish_size = 0;

  /// The whole input's weight, in the units in which it was given.
  double input_weight = 0;
  /// How many observations the whole input is worth at most.
  double input_count = 0;
  /// How many independent observations the part of the input that was read is worth.
  double seen_count = 0;
  /// The same for the sample. This is the N of the criterion.
  double count = 0;

  /// The points that were read but were not usable.
  Index skipped = 0;
  /// Whether the input had weights.
  bool is_weighted = false;
  /// Whether it holds every usable point of the input.
  bool is_complete = false;
  /// Whether each tile is compact in space.
  bool is_sorted = false;

  int dim() const { return tiles.dim(); }
  void reserve(const Capacity& capacity) { tiles.reserve(capacity.dim, capacity.tiles()); }
};

}  // namespace fastgmm::detail
