#pragma once

#include <algorithm>

#include "fastgmm/detail/pixels/labeler.hpp"

namespace fastgmm {

/// The probability, under the model, that each pixel has the label. It is 0 where there is no data.
template <class Scalar = float>
Image<Scalar> label_probability(const ImageView& image, const ColorModel& model, Label label,
                                int threads = 1) {
  detail::require_consistent(model);
  detail::require_between("threads", threads, 1, thread_limit);
  Image<Scalar> probability = Image<Scalar>::Zero(image.height(), image.width());
  if (std::find(model.labels.begin(), model.labels.end(), label) == model.labels.end()) {
    return probability;
  }
  detail::Executor executor(threads);
  const auto pixels = detail::PixelSource(image, model.space).in_units(model.white);
  detail::for_each_posterior<3>(
      executor, detail::packed(model.mixture), pixels, [&](const auto& tile, auto& posterior) {
        // A constant count and a local sum let -O2 vectorize.
        for (int group = 0; group < tile.count; group += detail::lane_group) {
          Scalar sum[detail::lane_group] = {};
          const Scalar* scale = posterior.scale() + group;
          for (int turn = 0; turn < posterior.active; ++turn) {
            if (model.labels.data()[posterior.component(turn)] != label) continue;
            const Scalar* share = posterior.unnormalized(turn) + group;
            for (int i = 0; i < detail::lane_group; ++i) sum[i] += share[i] * scale[i];
          }
          std::copy_n(sum, std::min(detail::lane_group, tile.count - group),
                      probability.data() + tile.first + group);
        }
      });
  return probability;
}

}  // namespace fastgmm
