// The definition of label_probability.
#pragma once

#include <algorithm>

#include "fastgmm/detail/model/queries.hpp"
#include "fastgmm/detail/pixels/color_model.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/vision/label_probability.hpp"

namespace fastgmm {

FASTGMM_API Image<float> label_probability(const ImageView& image, const ColorModel& model,
                                           Label label, int threads) {
  detail::require_consistent(model);
  detail::require_between("threads", threads, 1, thread_limit);
  Image<float> probability = Image<float>::Zero(image.height(), image.width());
  if (std::find(model.labels.begin(), model.labels.end(), label) == model.labels.end()) {
    return probability;
  }
  detail::Executor executor(threads);
  const auto pixels = detail::PixelSource(image, model.space).in_units(model.white);
  detail::for_each_posterior<3>(
      executor, detail::packed(model.mixture), pixels, [&](const auto& tile, auto& posterior) {
        // Groups of a fixed size, summed in a local array, vectorize at -O2.
        for (int group = 0; group < tile.count; group += detail::lane_group) {
          float sum[detail::lane_group] = {};
          const float* scale = posterior.scale() + group;
          for (int k = 0; k < posterior.active; ++k) {
            if (model.labels.data()[posterior.component(k)] != label) continue;
            const float* density = posterior.unnormalized(k) + group;
            for (int i = 0; i < detail::lane_group; ++i) sum[i] += density[i] * scale[i];
          }
          std::copy_n(sum, std::min(detail::lane_group, tile.count - group),
                      probability.data() + tile.first + group);
        }
      });
  return probability;
}

}  // namespace fastgmm
