// The types of a label image's pixels. In each, the largest value marks a pixel without a label.
#pragma once

#include <cstdint>

#include "fastgmm/vision/image.hpp"

namespace fastgmm {

/// The color class of a pixel.
using Label = std::uint16_t;
/// Marks a pixel that has no data, or that no class claims.
inline constexpr Label no_label = 0xFFFF;

/// The index of a pixel's region or blob. It is wider than Label, since an image can have more than
/// 65,535 of them.
using RegionLabel = std::uint32_t;
/// Marks a pixel that is in no region or blob.
inline constexpr RegionLabel no_region = 0xFFFFFFFF;

}  // namespace fastgmm
