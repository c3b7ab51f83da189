// Squared Mahalanobis distances of points from a mixture's components.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/kernel/log_joint.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/elementary.hpp"

namespace fastgmm::detail {

/// Returns the squared distances of a pack of points, whose axes lie `stride` apart. A distance
/// that overflows becomes the largest T.
template <class P, int Dim, class T>
FASTGMM_INLINE P squared_mahalanobis(const PackedMixture<T>& mixture, int component,
                                     const T* points, Index stride) {
  const int dim = fixed_or<Dim>(mixture.dim);
  const T* mean = mixture.record(component) + 1;
  P value[] = {P::all(0)};
  if (mixture.diagonal) subtract_diagonal_squares(points, stride, mean, dim, value);
  for (int row = 0; row < dim && !mixture.diagonal; ++row) {
    subtract_squares<1>(points, stride, mean, mean + dim, row, value);
  }
  const P from_base_2 = P::all(static_cast<T>(2 * ln_2));
  return smaller((P::all(0) - value[0]) * from_base_2, P::all(std::numeric_limits<T>::max()));
}

/// Writes each point's distances from all the components, one point after another.
template <class T, int Dim>
struct MahalanobisPass {
  using Scalar = T;

  const PackedMixture<T>& mixture;
  /// A padded tile.
  const T* rows;
  int count;
  T* distances;

  template <class P>
  FASTGMM_INLINE void run() {
    const Index size = mixture.size;
    for (int first = 0; first < count; first += P::width) {
      const int lanes = std::min(int{P::width}, count - first);
      for (int k = 0; k < size; ++k) {
        T values[P::width];
        squared_mahalanobis<P, Dim>(mixture, k, rows + first, row_stride).store(values);
        for (int lane = 0; lane < lanes; ++lane) {
          distances[(first + lane) * size + k] = values[lane];
        }
      }
    }
  }
};

}  // namespace fastgmm::detail
