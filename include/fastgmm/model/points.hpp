// The one way in for points. Its type is erased at the tile, so the learner is compiled once.
#pragma once

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/support/checks.hpp"
#include "fastgmm/model/component.hpp"
#include "fastgmm/model/limits.hpp"

namespace fastgmm {
namespace detail {

/// In bytes. No address space is larger.
inline constexpr double largest_memory = 0x1p57;

[[noreturn]] inline void throw_wrong_dimension(Index dim, const std::string& allowed) {
  throw_invalid_argument("the points' dimension", static_cast<double>(dim),
                         allowed + " (a matrix holds one point a column)");
}

}  // namespace detail

/// Points in someone else's memory. Axis j of the i-th point asked for goes to
/// `rows[j * detail::row_stride + i]`, and a missing point is written as NaN.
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
    if (size > 0 && (dim < 1 || dim > dimension_limit)) {
      detail::throw_wrong_dimension(dim, "from 1 to " + detail::text(dimension_limit));
    }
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
      : data_(data), count_(count), dim_(dim), stride_(stride == 0 ? dim * value_size : stride) {
    detail::require_at_least("the point count", count, 0);
    detail::require_between("the points' dimension", dim, 1, dimension_limit);
    detail::require_at_least("the point stride in bytes", stride_,
                             static_cast<double>(dim * value_size));
    detail::require_between("the points' size in bytes",
                            static_cast<double>(count) * static_cast<double>(stride_), 0,
                            detail::largest_memory);
    if (data == nullptr && count > 0) detail::throw_invalid_argument("the points' data is null");
  }

  const Stored* data() const { return data_; }
  Index size() const { return count_; }
  int dim() const { return dim_; }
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
