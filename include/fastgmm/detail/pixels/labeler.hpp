// Gives each pixel the label of its most probable component in a color model.
#pragma once

#include <algorithm>

#include "fastgmm/detail/pixels/color_model.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"

namespace fastgmm::detail {

/// The Mahalanobis distance up to which a taught component claims pixels. A Gaussian in three
/// dimensions has 0.015% of its mass farther out.
inline constexpr double taught_reach = 4.5;

/// It keeps its buffers, so that labeling a video frame allocates nothing.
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
  /// A limit on the Mahalanobis distance is a lower bound on the component's log-density.
  void set_rules(const ColorModel& model, double max_distance) {
    rules_.fallback = no_label;
    rules_.components.clear();
    for (const Label label : model.labels) {
      const double limit = is_taught(model, label) ? taught_reach : max_distance;
      LabelRule<float> rule{label};
      if (limit > 0) {
        const float peak =
            *detail::packed(model.mixture).record(static_cast<int>(rules_.components.size()));
        rule.gate =
            static_cast<float>(std::max<double>(peak - limit * limit / 2 * log2_e, rule.gate));
      }
      rules_.components.push_back(rule);
    }
  }

  Scanner<float> scanner_;
  LabelRules<float> rules_;
};

}  // namespace fastgmm::detail
