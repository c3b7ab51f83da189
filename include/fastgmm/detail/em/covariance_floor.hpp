// The variance that is added to every component, which keeps it from collapsing onto a few values.
#pragma once

#include <algorithm>

#include "fastgmm/detail/search/tuning.hpp"
#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

struct CovarianceFloor {
  /// For each axis, step² / 12. The step is the values' rounding, or else their spacing.
  Buffer<double> quantization_variance;
  /// The length that the values fill on each axis, without the gaps between groups. It serves as
  /// the axis's unit wherever axes are compared.
  Buffer<double> extent;
  /// The result of `count_cells`, or 0 where any number of points may coincide.
  double cells = 0;

  /// Sets everything to zero, which is no floor.
  void reset(int dim) {
    quantization_variance.assign(dim, 0);
    extent.assign(dim, 0);
    cells = 0;
  }

  /// A few points always lie near some plane, so a component of `count` points is widened further.
  /// This is that deviation as a share of the extent. It falls as 1 / count³.
  double small_sample_share(double count) const {
    const auto fewest = static_cast<double>(extent.size() + 1);
    const double ratio = fewest / std::max(count, fewest);
    return ratio * ratio * ratio / tuning::floor::small_sample_fraction;
  }

  /// The whole floor on one axis, for a component with this `small_sample_share`.
  double variance(Index axis, double share) const {
    return quantization_variance[axis] + (share * extent[axis]) * (share * extent[axis]);
  }
};

}  // namespace fastgmm::detail
