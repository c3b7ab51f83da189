// Evaluates one component's log joint, log2(weight × density), at every point of a tile.
#pragma once

#include "fastgmm/detail/kernel/packed_mixture.hpp"
#include "fastgmm/detail/simd/pack.hpp"

namespace fastgmm::detail {

/// Axes are taken in blocks whose sums fit the registers, of which AVX-512 has 32 and the others
/// are assumed to have 16.
template <class P>
inline constexpr int block_axes = sizeof(P) == 64 ? 4 : 3;

/// Calls `visit` with the size of the first block of axes as a constant. The other blocks are full.
template <int Block, int Dim, int Size = 1, class Visit>
FASTGMM_INLINE void with_first_block(int dim, const Visit& visit) {
  if constexpr (Dim > 0) {
    visit(std::integral_constant<int, (Dim - 1) % Block + 1>{});
  } else if (Size == Block || dim % Block == Size) {
    visit(std::integral_constant<int, Size>{});
  } else if constexpr (Size < Block) {
    with_first_block<Block, Dim, Size + 1>(dim, visit);
  }
}

/// Subtracts from `value` the squares of rows `first` to `first + Rows` of W (x - μ).
template <int Rows, class P, std::size_t Vectors, class T>
FASTGMM_INLINE void subtract_squares(const T* points, Index stride, const T* mean, const T* whiten,
                                     int first, P (&value)[Vectors]) {
  const auto centered = [&](int axis, std::size_t v) FASTGMM_INLINE_LAMBDA {
    return P::load(points + axis * stride + v * P::width) - P::all(mean[axis]);
  };
  P z[Rows][Vectors];
  FASTGMM_UNROLL
  for (int column = Rows - 1; column >= 0; --column) {
    FASTGMM_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) {
      const P d = centered(first + column, v);
      FASTGMM_UNROLL
      for (int row = column; row < Rows; ++row) {
        const P w = P::all(whiten[triangle(first + row) + first + column]);
        z[row][v] = row == column ? w * d : multiply_add(w, d, z[row][v]);
      }
    }
  }
  for (int column = 0; column < first; ++column) {
    FASTGMM_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) {
      const P d = centered(column, v);
      FASTGMM_UNROLL
      for (int row = 0; row < Rows; ++row) {
        z[row][v] = multiply_add(P::all(whiten[triangle(first + row) + column]), d, z[row][v]);
      }
    }
  }
  FASTGMM_UNROLL
  for (int row = 0; row < Rows; ++row) {
    FASTGMM_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) {
      value[v] = multiply_subtract(z[row][v], z[row][v], value[v]);
    }
  }
}

/// The same for all the rows of a diagonal W.
template <class P, std::size_t Vectors, class T>
FASTGMM_INLINE void subtract_diagonal_squares(const T* points, Index stride, const T* mean, int dim,
                                              P (&value)[Vectors]) {
  for (int axis = 0; axis < dim; ++axis, points += stride) {
    FASTGMM_UNROLL
    for (std::size_t v = 0; v < Vectors; ++v) {
      const P z = (P::load(points + v * P::width) - P::all(mean[axis])) * P::all(mean[dim + axis]);
      value[v] = multiply_subtract(z, z, value[v]);
    }
  }
}

/// Calls `take(lane, value)` for each pack of the first `count` points, whose axes lie `stride`
/// apart. The value lacks the mixture's offset, and is NaN or -∞ where it overflows.
template <class P, int Dim, class T, class Take>
FASTGMM_INLINE void for_each_log_joint(const PackedMixture<T>& mixture, int component,
                                       const T* points, Index stride, int count, const Take& take) {
  constexpr int block = block_axes<P>;
  constexpr int vectors = P::width == 1 ? 1 : 2;
  constexpr bool one_block = Dim > 0 && Dim <= block;
  const int dim = fixed_or<Dim>(mixture.dim);
  const bool diagonal = may_have_many_axes(Dim) && mixture.diagonal;
  const T* record =
      mixture.records.data() + component * (diagonal ? 1 + 2 * dim : record_size(dim));
  // No store can alias a local copy, so it stays in registers.
  constexpr Index local_size = one_block ? record_size(Dim) : 1;
  T local[local_size];
  if constexpr (one_block) {
    FASTGMM_UNROLL
    for (Index i = 0; i < local_size; ++i) local[i] = record[i];
    record = local;
  }
  const T* mean = record + 1;
  const T* whiten = mean + dim;
  with_first_block<block, Dim>(dim, [&](auto size) FASTGMM_INLINE_LAMBDA {
    constexpr int first_size = decltype(size)::value;
    for (int lane = 0; lane < count; lane += vectors * P::width) {
      P value[vectors];
      FASTGMM_UNROLL
      for (P& start : value) start = P::all(record[0]);
      if (diagonal) {
        subtract_diagonal_squares(points + lane, stride, mean, dim, value);
      } else {
        subtract_squares<first_size>(points + lane, stride, mean, whiten, 0, value);
        for (int first = first_size; !one_block && first < dim; first += block) {
          subtract_squares<block>(points + lane, stride, mean, whiten, first, value);
        }
      }
      FASTGMM_UNROLL
      for (int v = 0; v < vectors; ++v) take(lane + v * P::width, value[v]);
    }
  });
}

}  // namespace fastgmm::detail
