// Accumulates the largest error of a comparison.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/simd/elementary.hpp"

namespace support {

/// Keeps the largest error. Unlike std::max, it does not drop a NaN.
inline void note_error(double& largest, double error) {
  largest = fastgmm::detail::is_finite(error) ? std::max(largest, std::abs(error))
                                              : std::numeric_limits<double>::max();
}

}  // namespace support
