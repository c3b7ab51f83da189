// The M step's sums over one tile: Σ r, Σ r d and the lower triangle of Σ r d dᵀ, with d = x - μ.
#pragma once

#include "fastgmm/detail/kernel/log_joint.hpp"
#include "fastgmm/detail/simd/lane_sums.hpp"

namespace fastgmm::detail {

/// One component's view of a tile. Its responsibility at a point is `unnormalized` × `scale`.
template <class T>
struct MomentInputs {
  const T* rows;
  const T* unnormalized;
  const T* scale;
  const T* mean;
  int count;
  int dim;
};

/// Adds the products of `Rows` axes from `row` with `Columns` axes from `column`. A block on the
/// diagonal also adds its first moments, and the first such block adds Σ r.
template <class P, int Rows, int Columns, bool OnDiagonal, class T>
FASTGMM_INLINE void add_moment_block(const MomentInputs<T>& in, int row, int column, double* sums) {
  const T* row_values = in.rows + row * row_stride;
  const T* column_values = in.rows + column * row_stride;
  // The totals have the order of `sums`: Σ r and the first moments, if any, and then the products.
  constexpr int products_at = OnDiagonal ? 1 + Rows : 0;
  constexpr int count =
      products_at + (OnDiagonal ? static_cast<int>(triangle(Rows)) : Rows * Columns);
  const auto row_start = [](int i) {
    return products_at + (OnDiagonal ? static_cast<int>(triangle(i)) : i * Columns);
  };
  P totals[count];
  FASTGMM_UNROLL
  for (int i = 0; i < count; ++i) totals[i] = P::all(0);
  for (int lane = 0; lane < in.count; lane += P::width) {
    const P r = P::load(in.unnormalized + lane) * P::load(in.scale + lane);
    if constexpr (OnDiagonal) totals[0] = totals[0] + r;
    P d[Columns];
    FASTGMM_UNROLL
    for (int j = 0; j < Columns; ++j) {
      d[j] = P::load(column_values + j * row_stride + lane) - P::all(in.mean[column + j]);
    }
    FASTGMM_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const P rd = r * (P::load(row_values + i * row_stride + lane) - P::all(in.mean[row + i]));
      if constexpr (OnDiagonal) totals[1 + i] = totals[1 + i] + rd;
      FASTGMM_UNROLL
      for (int j = 0; j < Columns; ++j) {
        if (!OnDiagonal || j <= i) {
          totals[row_start(i) + j] = multiply_add(rd, d[j], totals[row_start(i) + j]);
        }
      }
    }
  }
  T lane_totals[count + P::width];
  sum_lanes<count>(totals, lane_totals);
  if (OnDiagonal && row == 0) sums[0] += lane_totals[0];
  FASTGMM_UNROLL
  for (int i = 0; i < Rows; ++i) {
    if constexpr (OnDiagonal) sums[1 + row + i] += lane_totals[1 + i];
    double* out = sums + 1 + in.dim + triangle(row + i) + column;
    FASTGMM_UNROLL
    for (int j = 0; j < Columns; ++j) {
      if (!OnDiagonal || j <= i) out[j] += lane_totals[row_start(i) + j];
    }
  }
}

/// Adds Σ r, Σ r d and only the diagonal of Σ r d dᵀ.
template <class P, class T>
FASTGMM_INLINE void add_diagonal_moments(const MomentInputs<T>& in, double* sums) {
  alignas(64) T responsibilities[tile_points];
  P total = P::all(0);
  for (int lane = 0; lane < in.count; lane += P::width) {
    const P r = P::load(in.unnormalized + lane) * P::load(in.scale + lane);
    r.store(responsibilities + lane);
    total = total + r;
  }
  sums[0] += fold<Fold::sum>(total);
  for (int axis = 0; axis < in.dim; ++axis) {
    P first = P::all(0);
    P second = P::all(0);
    for (int lane = 0; lane < in.count; lane += P::width) {
      const P d = P::load(in.rows + axis * row_stride + lane) - P::all(in.mean[axis]);
      const P rd = P::load(responsibilities + lane) * d;
      first = first + rd;
      second = multiply_add(rd, d, second);
    }
    sums[1 + axis] += fold<Fold::sum>(first);
    sums[1 + in.dim + axis] += fold<Fold::sum>(second);
  }
}

template <class P, int Dim, class T>
FASTGMM_INLINE void add_moments(const MomentInputs<T>& in, double* sums) {
  constexpr int block = block_axes<P>;
  with_first_block<block, Dim>(in.dim, [&](auto size) FASTGMM_INLINE_LAMBDA {
    constexpr int first_size = decltype(size)::value;
    add_moment_block<P, first_size, first_size, true>(in, 0, 0, sums);
    if constexpr (Dim != first_size) {
      for (int row = first_size; row < in.dim; row += block) {
        add_moment_block<P, block, first_size, false>(in, row, 0, sums);
      }
    }
  });
  if constexpr (Dim < 0 || Dim > block) {
    const int first_size = (in.dim - 1) % block + 1;
    for (int row = first_size; row < in.dim; row += block) {
      add_moment_block<P, block, block, true>(in, row, row, sums);
      for (int column = first_size; column < row; column += block) {
        add_moment_block<P, block, block, false>(in, row, column, sums);
      }
    }
  }
}

}  // namespace fastgmm::detail
