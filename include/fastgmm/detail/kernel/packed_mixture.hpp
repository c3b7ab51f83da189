// A mixture's parameters, laid out for the vector code.
#pragma once

#include <limits>

#include "fastgmm/detail/kernel/tiles.hpp"

namespace fastgmm::detail {

/// Returns where row `i` of a packed lower triangle starts.
constexpr Index triangle(Index i) { return i * (i + 1) / 2; }

/// A record holds a component's log peak, its mean and the lower triangle of its whitening matrix.
/// Its moments of order 0, 1 and 2 have the same layout.
constexpr Index record_size(int dim) { return 1 + dim + triangle(dim); }

/// Above this dimension, a diagonal covariance has its own code and storage, both linear in the
/// dimension. Up to it, the general code is as fast.
inline constexpr int few_axes = 6;

/// Whether a dimension, which may be dynamic, can be above `few_axes`.
constexpr bool may_have_many_axes(int dim) { return dim < 0 || dim > few_axes; }

/// Returns `Dim` where it is fixed, so that loops over axes unroll.
template <int Dim>
constexpr int fixed_or(int dim) {
  return Dim > 0 ? Dim : dim;
}

/// The logarithm of a zero density. It is finite, so that differences of it are not NaN.
template <class T>
inline constexpr T log_of_zero = std::numeric_limits<T>::lowest() / 4;

/// A responsibility below 2^-cutoff of a point's largest is exactly zero. This cutoff lies past
/// the precision of T.
template <class T>
inline constexpr int exact_cutoff = std::numeric_limits<T>::digits + 6;

/// The bounds cost as much as a few components, and a bounding box in many dimensions is loose.
constexpr bool uses_culling(int size, int dim) { return size >= 20 && dim <= few_axes; }

/// Each record holds c, μ and a lower triangular W, with
/// log2(weight × density at x) = offset + c - |W (x - μ)|².
template <class T>
struct PackedMixture {
  Buffer<T> records;
  /// The records transposed, with one lane for each component. It is empty without culling.
  Buffer<T> columns;
  /// The offset keeps c near zero, and so precise, in any units.
  double offset = 0;
  int size = 0;
  int dim = 0;
  int cutoff = exact_cutoff<T>;
  /// There are many axes, and every W is diagonal. Records, and the moments of a pass, then hold
  /// the diagonal in place of the triangle.
  bool diagonal = false;

  Index record_length() const { return diagonal ? 1 + 2 * dim : record_size(dim); }
  T* record(int k) { return records.data() + k * record_length(); }
  const T* record(int k) const { return records.data() + k * record_length(); }

  void resize(int components, int axes, bool is_diagonal) {
    size = components;
    dim = axes;
    diagonal = is_diagonal && dim > few_axes;
    records.resize(size * record_length());
    columns.assign(column_values(size, dim), 0);
  }

  void reserve(int components, int axes) {
    records.reserve(components * record_size(axes));
    columns.reserve(column_values(components, axes));
  }

  static Index column_values(int components, int axes) {
    return uses_culling(components, axes) ? (record_size(axes) + axes) * padded(components) : 0;
  }

  /// Returns the row, after the transposed records, with each component's W for this axis alone.
  T* marginals(int axis) { return columns.data() + (record_size(dim) + axis) * padded(size); }

  /// Copies the records to `columns`. Call it after they change.
  void transpose() {
    for (int k = 0; !columns.empty() && k < size; ++k) {
      for (Index i = 0; i < record_size(dim); ++i) columns[i * padded(size) + k] = record(k)[i];
    }
  }
};

}  // namespace fastgmm::detail
