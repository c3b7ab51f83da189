// How thin a component may be.
#pragma once

#include <algorithm>
#include <array>

#include "fastgmm/detail/support/buffer.hpp"
#include "fastgmm/model/component.hpp"

namespace fastgmm::detail {

struct Floor {
  /// Each point is taken as a blur with these variances: its rounding, or the values' spacing.
  Buffer<double> blur;
  /// The length that the values fill on each axis, without the gaps between groups.
  Buffer<double> extent;
  /// About how many different points the rounding allows. 0 where any number may repeat.
  double cells = 0;

  void assign(int dim, double blur_variance, double length) {
    blur.assign(dim, blur_variance);
    extent.assign(dim, length);
    cells = 0;
  }

  /// A handful of points always lies near some plane, so their component is blurred further. This
  /// is that blur's deviation as a share of the extent; it vanishes quickly as `count` grows.
  double handful_blur(double count) const {
    const auto fewest = static_cast<double>(extent.size() + 1);
    const double ratio = fewest / std::max(count, fewest);
    return ratio * ratio * ratio / 12;
  }

  double variance(Index axis, double handful) const {
    return blur[axis] + (handful * extent[axis]) * (handful * extent[axis]);
  }
};

/// What is known beforehand about points of three axes, such as colors.
struct Resolution {
  /// The steps that the values are rounded to, or zeros.
  std::array<double, 3> steps{};
  /// The axes have the same units, and 8 bits of their range are enough.
  bool like_bytes = false;
};

}  // namespace fastgmm::detail
