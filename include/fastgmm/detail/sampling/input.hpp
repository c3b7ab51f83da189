// What a learner is given: points, perhaps their weights, and what is known about them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "fastgmm/detail/model/as_source.hpp"

namespace fastgmm::detail {

/// Points with a coordinate past this are skipped, as sums of their squares would overflow.
template <class Scalar>
inline constexpr auto coordinate_limit = static_cast<Scalar>(sizeof(Scalar) == 4 ? 0x1p56
                                                                                 : 0x1p480);

/// What the caller knows about the rounding of the points. By default, it is estimated.
struct Quantization {
  /// The step that each axis is rounded to, or null.
  const double* steps = nullptr;
  /// If positive, all axes share a unit, and this many steps across the longest are enough.
  int levels = 0;

  bool is_given() const { return steps != nullptr || levels > 0; }
};

/// A view: the sources must outlive it.
template <class Scalar>
struct Input {
  const PointSource<Scalar>& points;
  Quantization quantization;
  const PointSource<double>* weights = nullptr;
  double mean_weight = 1;
  /// The weight of one copy of a point: 1, or the least positive weight if that is less.
  double unit_weight = 1;
  /// How many independent points the input is worth, or 0 if they are to be counted.
  double effective_count = 0;
  /// If the points are themselves a sample, this many were read to draw it. Otherwise it is 0.
  double drawn_from = 0;
  /// Changes which points a sample takes.
  std::uint64_t salt = 0;

  explicit Input(const PointSource<Scalar>& source, const Quantization& known = {})
      : points(source), quantization(known) {}

  /// Throws unless there is one finite, non-negative weight for each point.
  void set_weights(const PointSource<double>& source) {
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
        if (row[i] > 0) unit_weight = std::min(unit_weight, row[i]);
      }
    }
    require_at_least("the sum of the weights", total, 0);
    weights = &source;
    mean_weight = total > 0 ? total / static_cast<double>(source.size()) : 1;
  }
};

/// Returns `use(input)`, for any of the forms in which users hold points.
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
  input.set_weights(weight_source);
  return use(input);
}

/// Throws if a matrix has so few columns, and so many rows, that it must hold one point a row.
inline void require_columns_are_points(Index rows, Index columns) {
  constexpr Index few = 8;
  if (columns < 1 || columns > few || rows < std::max(few * columns, 3 * few)) return;
  const std::string axes = text(static_cast<double>(rows));
  const std::string points = text(static_cast<double>(columns));
  throw_invalid_argument(
      "the matrix is " + axes + " × " + points + ", so its dimension is " + axes +
      " and its number of points is " + points +
      ". If each row is a point, pass its transpose(). If each column is, pass a PointView");
}

/// Says why an input gave an empty sample, of which `skipped` points were not finite.
template <class Scalar>
[[noreturn]] void throw_no_usable_point(const Input<Scalar>& input, Index skipped) {
  const Index size = input.points.size();
  if (size == 0) throw_invalid_argument("there are no points, but at least one is needed");
  if (skipped < size) throw_invalid_argument("every usable point has a weight of zero");
  throw_invalid_argument("none of the " + text(static_cast<double>(size)) +
                         " points is usable: each has a value that is NaN or beyond ±" +
                         text(coordinate_limit<Scalar>));
}

}  // namespace fastgmm::detail
