// Ways to hand the library points that are not in an Eigen matrix, without copying them.
#pragma once

#include <string>

#include "fastgmm/detail/simd/tile_shape.hpp"
#include "fastgmm/detail/support/checks.hpp"
#include "fastgmm/model/component.hpp"
#include "fastgmm/model/limits.hpp"

namespace fastgmm {
namespace detail {

[[noreturn]] inline void throw_wrong_dimension(Index dim, const std::string& allowed) {
  throw_invalid_argument("the points' dimension", static_cast<double>(dim),
                         allowed + " (a matrix holds one point a column)");
}

}  // namespace detail

/// The interface through which the library reads all points, a small batch at a time. Derive from
/// it to fit or query points that are stored in a form of your own, or computed on demand.
///
/// A batch is written one axis a row: axis j of its i-th point goes to `rows[j * row_stride + i]`.
/// A missing point is written as NaN. The library may read a point many times, and from several
/// threads at once if it was given more than one, so reading must not change the source.
/// @tparam Scalar The scalar type of the mixture that reads the points: `float` or `double`.
template <class Scalar>
class PointSource {
 public:
  /// The most points in one call of `decode` or `gather`.
  static constexpr int max_batch_size = detail::tile_points;
  /// The distance between two rows of a batch, in values. It is at least `max_batch_size`.
  static constexpr Index row_stride = detail::row_stride;

  /// The size of the source.
  /// @return The number of points, including the missing ones.
  Index size() const { return size_; }

  /// The points' dimension.
  /// @return The number of axes, which is the number of rows in a batch.
  int dim() const { return dim_; }

  /// Writes a batch of consecutive points.
  /// @param first The index of the first point. `first + count` is at most `size()`.
  /// @param count The number of points, at most `max_batch_size`.
  /// @param[out] rows `dim()` rows that start `row_stride` values apart.
  virtual void decode(Index first, int count, Scalar* rows) const = 0;

  /// Writes a batch of chosen points. The library calls it to sample a large source.
  /// @param indices `count` indices, each below `size()`, in any order.
  /// @param count The number of points, at most `max_batch_size`.
  /// @param[out] rows `dim()` rows that start `row_stride` values apart.
  virtual void gather(const Index* indices, int count, Scalar* rows) const = 0;

  /// Tells whether points can be missing. Override it to spare queries the search for them.
  /// @return False only if every value of every point is finite.
  virtual bool may_have_gaps() const { return true; }

 protected:
  /// Fixes the source's shape.
  /// @param size The number of points, including the missing ones.
  /// @param dim The number of axes, from 1 to `dimension_limit`. It is not checked without points.
  /// @throws std::invalid_argument If `size` is negative, or `dim` is out of range.
  PointSource(Index size, Index dim) : size_(size), dim_(static_cast<int>(dim)) {
    detail::require_at_least("the point count", size, 0);
    if (size > 0 && (dim < 1 || dim > dimension_limit)) {
      detail::throw_wrong_dimension(dim, "from 1 to " + detail::text(dimension_limit));
    }
  }

  /// Copies the shape.
  /// @param other The source to copy.
  PointSource(const PointSource& other) = default;

  /// Copies the shape.
  /// @param other The source to copy.
  /// @return This source.
  PointSource& operator=(const PointSource& other) = default;

  /// The destructor is protected and not virtual, since the library never owns a source.
  ~PointSource() = default;

 private:
  Index size_;
  int dim_;
};

/// A view of points that lie at even distances in your memory, such as an array of structs. The
/// memory must outlive the view.
/// @tparam Stored The type of a coordinate in memory. It is converted to the mixture's as it is
/// read.
template <class Stored>
class PointView {
 public:
  /// Views the points in place.
  /// @param data The first coordinate of the first point. It needs no alignment.
  /// @param count The number of points.
  /// @param dim The number of adjacent coordinates in a point, from 1 to `dimension_limit`.
  /// @param stride The bytes from one point to the next, or 0 if the points are tightly packed.
  /// @throws std::invalid_argument If `count` or `dim` is out of range, `stride` is shorter than a
  /// point, the points could fit in no memory, or there are points and `data` is null.
  PointView(const Stored* data, Index count, int dim, Index stride = 0)
      : data_(data), count_(count), dim_(dim), stride_(stride == 0 ? dim * value_size : stride) {
    constexpr double largest_address_space = sizeof(Index) > 4 ? 0x1p57 : 0x1p31 - 1;
    detail::require_at_least("the point count", count, 0);
    detail::require_between("the points' dimension", dim, 1, dimension_limit);
    detail::require_at_least("the point stride in bytes", stride_,
                             static_cast<double>(dim * value_size));
    detail::require_between("the points' size in bytes",
                            static_cast<double>(count) * static_cast<double>(stride_), 0,
                            largest_address_space);
    if (data == nullptr && count > 0) detail::throw_invalid_argument("the points' data is null");
  }

  /// The viewed memory.
  /// @return The first coordinate of the first point.
  const Stored* data() const { return data_; }

  /// The size of the view.
  /// @return The number of points.
  Index size() const { return count_; }

  /// The points' dimension.
  /// @return The number of coordinates in a point.
  int dim() const { return dim_; }

  /// The points' spacing.
  /// @return The bytes from one point to the next, which is never 0.
  Index stride() const { return stride_; }

 private:
  static constexpr Index value_size = sizeof(Stored);

  const Stored* data_;
  Index count_;
  int dim_;
  Index stride_;
};

namespace detail {

template <class Scalar>
void require_dimension(const PointSource<Scalar>& points, int dim) {
  if (points.size() == 0 || points.dim() == dim) return;
  throw_wrong_dimension(points.dim(), text(dim));
}

}  // namespace detail
}  // namespace fastgmm
