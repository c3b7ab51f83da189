// Gives each pixel the label of its most probable component in a color model.
#pragma once

#include <algorithm>

#include "fastgmm/detail/pixels/label_rules.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"

namespace fastgmm::detail {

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
    rules_.set(model, max_distance);
    const double operations = pass_operations(packed, pixels.size()) / 3;
    scanner_.scan(executor, pixels, operations, [&](ScannedTile<float>& tile) {
      rules_.label(executor.simd, tile);
      std::copy_n(tile.argmax.label, tile.count, labels.data() + tile.first);
      tile.mark_unusable(labels.data() + tile.first, no_label);
    });
    executor.workers.park();
  }

  void reserve(Index components) { rules_.reserve(components); }

 private:
  Scanner<float> scanner_;
  ColorRules rules_;
};

}  // namespace fastgmm::detail
