// The one way in for points. Its type is erased at the tile, so the learner is compiled once.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "fastgmm/kernel/tiles.hpp"
#include "fastgmm/model/component.hpp"
#include "fastgmm/model/errors.hpp"

namespace fastgmm {

/// Points in someone else's memory. Axis j of the i-th point asked for goes to
/// `rows[j * kernel::row_stride + i]`, and a missing point is written as NaN.
template <class Scalar>
class PointSource {
 public:
  Index size() const { return size_; }
  int dim() const { return dim_; }

  virtual void decode(Index first, int count, Scalar* rows) const = 0;
  virtual void gather(const Index* indices, int count, Scalar* rows) const = 0;
  /// False saves looking for missing points.
  virtual bool may_have_gaps() const { return true; }

 protected:
  PointSource(Index size, Index dim) : size_(size), dim_(static_cast<int>(dim)) {
    if (size > 0) detail::require_between("the points' dimension", dim, 1, dimension_limit);
  }
  PointSource(const PointSource&) = default;
  PointSource& operator=(const PointSource&) = default;
  ~PointSource() = default;

 private:
  Index size_;
  int dim_;
};

/// `count` points of `dim` adjacent values, `stride` bytes apart (0: tightly packed). The values
/// need no alignment.
template <class Stored>
class PointView {
 public:
  PointView(const Stored* data, Index count, int dim, Index stride = 0)
      : bytes_(reinterpret_cast<const unsigned char*>(data)),
        count_(count),
        dim_(dim),
        stride_(stride == 0 ? dim * value_size : stride) {
    detail::require_at_least("the point count", count, 0);
    detail::require_between("the points' dimension", dim, 1, dimension_limit);
    detail::require_at_least("the point stride in bytes", stride_,
                             static_cast<double>(dim * value_size));
    if (data == nullptr && count > 0) detail::refuse("the points' data is null");
  }

  Index rows() const { return dim_; }
  Index cols() const { return count_; }
  Stored coeff(Index axis, Index point) const {
    Stored value;
    std::memcpy(&value, bytes_ + point * stride_ + axis * value_size, sizeof value);
    return value;
  }

 private:
  static constexpr Index value_size = sizeof(Stored);

  const unsigned char* bytes_;
  Index count_;
  int dim_;
  Index stride_;
};

namespace detail {

/// A source over anything with `rows()`, `cols()` and `coeff(axis, point)`.
template <class Scalar, class Table>
class TableSource final : public PointSource<Scalar> {
 public:
  template <class Points>
  explicit TableSource(const Points& points, Index size, Index dim)
      : PointSource<Scalar>(size, dim), table_(points) {}

  void decode(Index first, int count, Scalar* rows) const override {
    copy([first](int i) { return first + i; }, count, rows);
  }
  void gather(const Index* indices, int count, Scalar* rows) const override {
    copy([indices](int i) { return indices[i]; }, count, rows);
  }

 private:
  template <class IndexOf>
  void copy(IndexOf index_of, int count, Scalar* rows) const {
    for (int axis = 0; axis < this->dim(); ++axis, rows += kernel::row_stride) {
      FASTGMM_UNROLL
      for (int i = 0; i < count; ++i)
        rows[i] = static_cast<Scalar>(table_.coeff(axis, index_of(i)));
    }
  }

  Table table_;
};

template <class Point>
class VectorTable {
 public:
  template <class Points>
  explicit VectorTable(const Points& points) : points_(points.data()) {}

  auto coeff([[maybe_unused]] Index axis, Index point) const {
    if constexpr (std::is_arithmetic_v<Point>) {
      return points_[point];
    } else {
      return points_[point].coeff(axis);
    }
  }

 private:
  const Point* points_;
};

/// The columns of a matrix. An expression with no memory of its own is evaluated once.
template <class Scalar, class Derived>
auto as_source(const Eigen::DenseBase<Derived>& points) {
  constexpr bool in_memory = (Derived::Flags & Eigen::DirectAccessBit) != 0;
  using Evaluated =
      Matrix<typename Derived::Scalar, Derived::RowsAtCompileTime, Derived::ColsAtCompileTime>;
  using Table = std::conditional_t<in_memory, const Derived&, Evaluated>;
  return TableSource<Scalar, Table>(points.derived(), points.cols(), points.rows());
}

/// Eigen vectors, or numbers as points of one dimension.
template <class Scalar, class Point, class Allocator>
auto as_source(const std::vector<Point, Allocator>& points) {
  Index dim = 1;
  if constexpr (!std::is_arithmetic_v<Point>) {
    dim = points.empty() ? 0 : points.front().size();
    if constexpr (Point::SizeAtCompileTime == Eigen::Dynamic) {
      for (const Point& point : points) require_equal("a point's dimension", point.size(), dim);
    }
  }
  return TableSource<Scalar, VectorTable<Point>>(points, static_cast<Index>(points.size()), dim);
}

template <class Scalar, class Stored>
auto as_source(const PointView<Stored>& points) {
  return TableSource<Scalar, PointView<Stored>>(points, points.cols(), points.rows());
}

template <class Scalar>
const PointSource<Scalar>& as_source(const PointSource<Scalar>& points) {
  return points;
}

/// One number for each point, from a column, a row or a std::vector.
template <class Derived>
auto as_weights(const Eigen::DenseBase<Derived>& weights) {
  if (weights.size() > 0) {
    require_equal("the weights' shorter side", std::min(weights.rows(), weights.cols()), 1);
  }
  if constexpr (Derived::RowsAtCompileTime == 1) {
    return as_source<double>(weights);
  } else if constexpr (Derived::ColsAtCompileTime == 1 &&
                       (Derived::Flags & Eigen::DirectAccessBit) != 0) {
    using Row = decltype(weights.derived().transpose());
    return TableSource<double, Row>(weights.derived().transpose(), weights.size(), 1);
  } else {
    using Row = Matrix<typename Derived::Scalar, 1, Eigen::Dynamic>;
    return TableSource<double, Row>(weights.derived().reshaped().transpose(), weights.size(), 1);
  }
}

template <class Number, class Allocator>
auto as_weights(const std::vector<Number, Allocator>& weights) {
  static_assert(std::is_arithmetic_v<Number>, "fastgmm: weights must be numbers");
  return as_source<double>(weights);
}

template <class Scalar>
void require_dimension(const PointSource<Scalar>& points, int dim) {
  if (points.size() == 0 || points.dim() == dim) return;
  refuse("the points' dimension", points.dim(), text(dim) + " (a matrix holds one point a column)");
}

}  // namespace detail
}  // namespace fastgmm
