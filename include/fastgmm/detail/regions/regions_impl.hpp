// The definitions of segment_regions, which check the arguments and assemble the result.
#pragma once

#include <utility>

#include "fastgmm/detail/regions/region_finder.hpp"
#include "fastgmm/vision/regions.hpp"

namespace fastgmm {
namespace detail {

template <bool WithDepth>
Regions find_regions(const ImageView& image, const DepthView* depth, const RegionOptions& options,
                     const RegionModel& start) {
  require_between("fineness", options.fineness, 0.01, 100);
  require_between("threads", options.threads, 1, thread_limit);
  Regions result{{}, {}, start};
  const RegionFinder<WithDepth> finder(image, depth, options.fineness, options.threads);
  FoundRegions found = finder.find(result.model.colors, result.model.normals);
  result.labels = std::move(found.labels);
  result.regions.reserve(static_cast<std::size_t>(found.moments.size()));
  for (Index i = 0; i < found.moments.size(); ++i) {
    Region& region = result.regions.emplace_back();
    static_cast<LabelStatistics&>(region) = to_statistics(found.moments[i]);
    region.neighbors = std::move(found.neighbors[i]);
    if constexpr (WithDepth) region.points = found.points[i];
  }
  return result;
}

}  // namespace detail

FASTGMM_API Regions segment_regions(const ImageView& image, const RegionOptions& options,
                                    const RegionModel& start) {
  return detail::find_regions<false>(image, nullptr, options, start);
}

FASTGMM_API Regions segment_regions(const ImageView& image, const DepthView& depth,
                                    const RegionOptions& options, const RegionModel& start) {
  detail::require_same_size(depth, image);
  return detail::find_regions<true>(image, &depth, options, start);
}

}  // namespace fastgmm
