// The version and the limits of the format that interop/json.hpp reads and writes.
#pragma once

#include <cstddef>

namespace fastgmm {

/// The newest version of the format. Every earlier version still loads, and `save` writes the
/// earliest that holds the whole model.
inline constexpr int saved_format_version = 2;
/// The most bytes in a saved model.
inline constexpr std::size_t saved_size_limit = std::size_t{1} << 26;
/// The most JSON values in a saved model, counting every number, string, list and object.
inline constexpr std::size_t saved_value_limit = std::size_t{1} << 22;

}  // namespace fastgmm
