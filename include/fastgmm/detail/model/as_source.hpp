// Wraps each form of points or weights that the interface accepts in a PointSource, so that the
// learner and the queries are compiled once for all of them.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "fastgmm/detail/simd/strided.hpp"
#include "fastgmm/model/points.hpp"

namespace fastgmm::detail {

/// A table of values that lie at even distances in memory. The steps are in bytes.
template <class Stored>
struct StridedTable {
  const void* data;
  Index axis_step;
  Index point_step;

  const unsigned char* address(Index axis, Index point) const {
    return static_cast<const unsigned char*>(data) + axis * axis_step + point * point_step;
  }

  Stored coeff(Index axis, Index point) const {
    Stored value;
    std::memcpy(&value, address(axis, point), sizeof value);
    return value;
  }
};

/// A table over vectors that each own their memory, such as Eigen::VectorXd.
template <class Point>
struct VectorTable {
  const Point* points;

  auto coeff(Index axis, Index point) const { return points[point].coeff(axis); }
};

/// Reads points from any `Table` that has `coeff(axis, point)`.
template <class Scalar, class Table>
class TableSource final : public PointSource<Scalar> {
 public:
  template <class Points>
  TableSource(const Points& points, Index size, Index dim)
      : PointSource<Scalar>(size, dim), table_(points) {}

  void decode(Index first, int count, Scalar* rows) const override;
  void gather(const Index* indices, int count, Scalar* rows) const override;

 private:
  Table table_;
};

template <class Scalar, class Table>
void TableSource<Scalar, Table>::decode(Index first, int count, Scalar* rows) const {
  for (int axis = 0; axis < this->dim(); ++axis, rows += row_stride) {
    int i = 0;
    if constexpr (std::is_same_v<Scalar, float> && std::is_same_v<Table, StridedTable<float>>) {
      const Strided values{table_.address(axis, first), table_.point_step, sizeof(float), 0,
                           this->size() - first};
      i = read_strided(widest_simd(), values, count, rows);
    }
    FASTGMM_UNROLL
    for (; i < count; ++i) rows[i] = static_cast<Scalar>(table_.coeff(axis, first + i));
  }
}

template <class Scalar, class Table>
void TableSource<Scalar, Table>::gather(const Index* indices, int count, Scalar* rows) const {
  for (int axis = 0; axis < this->dim(); ++axis, rows += row_stride) {
    for (int i = 0; i < count; ++i) rows[i] = static_cast<Scalar>(table_.coeff(axis, indices[i]));
  }
}

template <class Scalar, class Stored>
auto strided_source(const Stored* data, Index size, Index dim, Index axis_step, Index point_step) {
  using Table = StridedTable<Stored>;
  return TableSource<Scalar, Table>(Table{data, axis_step, point_step}, size, dim);
}

/// Eigen 3.4's slices claim direct access, but have no `data()`.
template <class Derived, class = void>
inline constexpr bool is_in_memory = false;

template <class Derived>
inline constexpr bool
    is_in_memory<Derived, std::void_t<decltype(std::declval<const Derived&>().data())>> =
        (Derived::Flags & Eigen::DirectAccessBit) != 0;

/// Views the columns of a matrix. An expression with no memory of its own is evaluated once.
template <class Scalar, class Derived>
auto as_source(const Eigen::DenseBase<Derived>& columns) {
  using Stored = typename Derived::Scalar;
  const Derived& points = columns.derived();
  if constexpr (is_in_memory<Derived>) {
    constexpr Index bytes = sizeof(Stored);
    return strided_source<Scalar>(points.data(), points.cols(), points.rows(),
                                  points.rowStride() * bytes, points.colStride() * bytes);
  } else {
    using Evaluated = Matrix<Stored, Derived::RowsAtCompileTime, Derived::ColsAtCompileTime>;
    return TableSource<Scalar, Evaluated>(points, points.cols(), points.rows());
  }
}

/// Views Eigen vectors, or numbers as points of one dimension.
template <class Scalar, class Point, class Allocator>
auto as_source(const std::vector<Point, Allocator>& points) {
  const auto size = static_cast<Index>(points.size());
  if constexpr (std::is_arithmetic_v<Point>) {
    return strided_source<Scalar>(points.data(), size, 1, 0, sizeof(Point));
  } else if constexpr (Point::SizeAtCompileTime != Eigen::Dynamic &&
                       std::is_base_of_v<typename Point::PlainObject, Point>) {
    return strided_source<Scalar>(size > 0 ? points.front().data() : nullptr, size,
                                  Point::SizeAtCompileTime, sizeof(typename Point::Scalar),
                                  sizeof(Point));
  } else {
    const Index dim = size > 0 ? points.front().size() : 0;
    for (const Point& point : points) require_equal("a point's dimension", point.size(), dim);
    return TableSource<Scalar, VectorTable<Point>>(VectorTable<Point>{points.data()}, size, dim);
  }
}

template <class Scalar, class Stored>
auto as_source(const PointView<Stored>& points) {
  return strided_source<Scalar>(points.data(), points.size(), points.dim(), sizeof(Stored),
                                points.stride());
}

template <class Scalar>
const PointSource<Scalar>& as_source(const PointSource<Scalar>& points) {
  return points;
}

/// Views one number for each point, from a column, a row or a std::vector.
template <class Derived>
auto as_weights(const Eigen::DenseBase<Derived>& numbers) {
  using Stored = typename Derived::Scalar;
  const Derived& weights = numbers.derived();
  if (weights.size() > 0) {
    require_equal("the weights' shorter side", std::min(weights.rows(), weights.cols()), 1);
  }
  if constexpr (is_in_memory<Derived>) {
    const Index step = weights.rows() == 1 ? weights.colStride() : weights.rowStride();
    return strided_source<double>(weights.data(), weights.size(), 1, 0,
                                  step * Index{sizeof(Stored)});
  } else {
    using Row = Matrix<Stored, 1, Eigen::Dynamic>;
    return TableSource<double, Row>(weights.eval().reshaped().transpose(), weights.size(), 1);
  }
}

template <class Number, class Allocator>
auto as_weights(const std::vector<Number, Allocator>& weights) {
  static_assert(std::is_arithmetic_v<Number> && !std::is_same_v<Number, bool>,
                "fastgmm: weights must be numbers");
  return as_source<double>(weights);
}

}  // namespace fastgmm::detail
