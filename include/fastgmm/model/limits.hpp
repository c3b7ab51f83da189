// Limits that lie above real use. Input past one is rejected before any work.
#pragma once

namespace fastgmm {

/// The most axes that a point or a mixture may have.
inline constexpr int dimension_limit = 1024;
/// The most components that a mixture may have.
inline constexpr int component_limit = 4096;
/// The most threads that a call may be asked to use.
inline constexpr int thread_limit = 256;

}  // namespace fastgmm
