// The definition of label_probability.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/model/queries.hpp"
#include "fastgmm/detail/pixels/color_model.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/vision/label_probability.hpp"

namespace fastgmm {
namespace detail {

/// Adds the likeliest rival's density to the denominator of each probability in a tile.
/// `log_density` is the mixture's, in base 2 and without its `offset`.
inline void yield_to_rivals(SimdLevel simd, const PackedMixture<float>& rivals, double offset,
                            ScannedTile<float>& tile, const float* log_density,
                            float* probability) {
  tile.label<3>(simd, rivals);
  const auto shift = static_cast<float>(rivals.offset - offset);
  for (int i = 0; i < tile.count; ++i) {
    const float bits = std::clamp(tile.argmax.log_joint[i] + shift - log_density[i], -60.0F, 60.0F);
    probability[i] /= 1 + std::exp2(bits);
  }
}

}  // namespace detail

FASTGMM_API Image<float> label_probability(const ImageView& image, const ColorModel& model,
                                           Label label, int threads) {
  detail::require_consistent(model);
  detail::require_between("threads", threads, 1, thread_limit);
  Image<float> probability = Image<float>::Zero(image.height(), image.width());
  if (std::find(model.labels.begin(), model.labels.end(), label) == model.labels.end()) {
    return probability;
  }
  detail::Gaussians<3> rivals;
  detail::copy_rivals(model, label, rivals);
  detail::PackedGaussians<3> packed_rivals;
  packed_rivals.set(rivals);
  detail::Executor executor(threads);
  const auto pixels = detail::PixelSource(image, model.space).in_units(model.white);
  detail::for_each_posterior<3>(
      executor, detail::packed(model.mixture), pixels, [&](auto& tile, auto& posterior) {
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
        if (!rivals.empty()) {
          detail::yield_to_rivals(executor.simd, packed_rivals.packed(),
                                  detail::packed(model.mixture).offset, tile,
                                  posterior.log_density(), probability.data() + tile.first);
        }
      });
  return probability;
}

}  // namespace fastgmm
