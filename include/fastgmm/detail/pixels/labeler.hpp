// Labels every pixel with a model.
#pragma once

#include <algorithm>

#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm::detail {

/// In standard deviations. A Gaussian in three dimensions has 0.015% of its points farther out.
inline constexpr double taught_reach = 4.5;

class Labeler {
 public:
  /// A component claims no pixel beyond `max_distance` standard deviations, unless that is 0.
  void label(Executor& executor, const ImageView& image, const ColorModel& model,
             double max_distance, Image<Label>& labels) {
    const PixelSource pixels = PixelSource(image, model.space, executor.simd).in_units(model.white);
    labels.resize(image.height(), image.width());
    if (model.mixture.empty()) {
      std::fill_n(labels.data(), labels.size(), no_label);
      return;
    }
    const auto& packed = detail::packed(model.mixture);
    set_rules(model, max_distance);
    const double operations = pass_operations(packed, pixels.size()) / 3;
    scanner_.scan(executor, pixels, operations, [&](ScannedTile<float>& tile) {
      tile.label<3>(executor.simd, packed, &rules_);
      std::copy_n(tile.argmax.label, tile.count, labels.data() + tile.first);
      tile.mark_unusable(labels.data() + tile.first, no_label);
    });
    executor.workers.park();
  }

  void reserve(Index components) { rules_.components.reserve(components); }

 private:
  void set_rules(const ColorModel& model, double max_distance) {
    rules_.fallback = no_label;
    rules_.components.clear();
    for (const Label label : model.labels) {
      const double reach = is_taught(model, label) ? taught_reach : max_distance;
      LabelRule<float> rule{label};
      if (reach > 0) {
        const float peak =
            *detail::packed(model.mixture).record(static_cast<int>(rules_.components.size()));
        rule.gate =
            static_cast<float>(std::max<double>(peak - reach * reach / 2 * log2_e, rule.gate));
      }
      rules_.components.push_back(rule);
    }
  }

  Scanner<float> scanner_;
  LabelRules<float> rules_;
};

}  // namespace fastgmm::detail
