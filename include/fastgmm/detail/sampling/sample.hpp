// The weighted points that the learner works on.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/detail/model/scanner.hpp"

namespace fastgmm::detail {

/// Squares of coordinates past this would overflow when summed.
template <class Scalar>
inline constexpr auto coordinate_limit = static_cast<Scalar>(sizeof(Scalar) == 4 ? 0x1p56
                                                                                 : 0x1p480);

/// A number in [0, 1) that looks random, and depends on `key` alone.
inline double scatter(std::uint64_t key) {
  key = (key + 1) * 0x9E3779B97F4A7C15U;
  key = (key ^ (key >> 32U)) * 0xD6E8FEB86659FD93U;
  return static_cast<double>(static_cast<std::int64_t>(key >> 11U)) * 0x1p-53;
}

/// An index from the i-th of `count` equal stretches of `total`, placed so that no period of the
/// data shows.
inline Index spread_index(Index i, Index count, Index total) {
  const double stretch = static_cast<double>(total) / static_cast<double>(count);
  const double place = static_cast<double>(i) + scatter(static_cast<std::uint64_t>(i));
  return std::min(total - 1, static_cast<Index>(place * stretch));
}

struct WeightSums {
  double sum = 0;
  double squares = 0;

  void add(double weight) { add(WeightSums{weight, weight * weight}); }
  void add(const WeightSums& more) {
    sum += more.sum;
    squares += more.squares;
  }
  /// How many equal weights would be as noisy.
  double effective() const { return sum * sum / squares; }
};

/// Points, and perhaps their weights.
template <class Scalar>
struct Input {
  const PointSource<Scalar>& points;
  const PointSource<double>* weights = nullptr;
  double mean_weight = 1;
  double effective_count = 0;
  /// Where the points are themselves a sample: how many were looked at to draw them.
  double looked_at = 0;

  explicit Input(const PointSource<Scalar>& source) : points(source) {}

  void weigh(const PointSource<double>& source) {
    require_equal("the number of weights", source.size(), points.size());
    if (source.size() == 0) return;
    double row[tile_points];
    double total = 0;
    for (Index first = 0; first < source.size(); first += tile_points) {
      const auto count = static_cast<int>(std::min<Index>(tile_points, source.size() - first));
      source.decode(first, count, row);
      for (int i = 0; i < count; ++i) {
        require_at_least("a weight", row[i], 0);
        total += row[i];
      }
    }
    require_at_least("the sum of the weights", total, 0);
    weights = &source;
    mean_weight = total > 0 ? total / static_cast<double>(source.size()) : 1;
  }
};

/// Returns `use(input)`.
template <class Scalar, class Points, class Use>
auto with_input(const Points& points, const Use& use) {
  const auto& source = as_source<Scalar>(points);
  return use(Input<Scalar>(source));
}

template <class Scalar, class Points, class Weights, class Use>
auto with_input(const Points& points, const Weights& weights, const Use& use) {
  const auto& source = as_source<Scalar>(points);
  const auto& weight_source = as_weights(weights);
  Input<Scalar> input(source);
  input.weigh(weight_source);
  return use(input);
}

template <class Scalar>
struct Sample {
  Tiles<Scalar> tiles;
  Index size = 0;
  /// The sum of the tiles' weights.
  double weight = 0;
  /// How many independent points the whole input is worth; then the points that were looked at;
  /// then the sample.
  double input_count = 0;
  double seen_count = 0;
  double count = 0;
  /// How many equal weights would be as noisy as the tiles'.
  double effective = 0;
  /// The usable points that were looked at.
  double looked = 0;
  Index skipped = 0;
  /// Holds every usable point of the input.
  bool complete = false;
  /// Its tiles are compact in space.
  bool arranged = false;
};

template <class Scalar>
void require_usable(const Input<Scalar>& input, const Sample<Scalar>& sample) {
  if (sample.size > 0) return;
  if (input.points.size() == 0)
    throw_invalid_argument("there are no points, but at least one is needed");
  if (sample.skipped < input.points.size())
    throw_invalid_argument("every usable point has a weight of zero");
  throw_invalid_argument("none of the " + text(static_cast<double>(input.points.size())) +
                         " points is usable: each has a value that is NaN or beyond ±" +
                         text(coordinate_limit<Scalar>));
}

}  // namespace fastgmm::detail
