// A frame without the pixels that surely have a taught color, so that no class forms on them.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/video/teaching.hpp"

namespace fastgmm::detail {

class UntaughtPixels final : public PointSource<float> {
 public:
  /// The memory for labeling a tile. It serves one thread.
  struct Scratch {
    ScannedTile<float> tile;
    PackedMixture<float> colors;
    LabelRules<float> rules;
    Packer<float, 3> packer;
  };

  UntaughtPixels(const PixelSource& pixels, const Buffer<TaughtColor>& taught, Scratch& scratch)
      : PointSource(pixels.size(), 3), pixels_(pixels), scratch_(scratch) {
    // A pixel within this many standard deviations of a taught color is left out.
    constexpr double core = 3.5;
    scratch.packer.begin(scratch.colors, taught.count(), 3);
    // Every color gets a weight of 1 and a log peak of 0, so its score depends on distance alone.
    const LabelRule<float> within_core{taught_label, static_cast<float>(-core * core / 2 * log2_e)};
    scratch.rules.components.assign(taught.size(), within_core);
    Whitening<3> whitening;
    for (int k = 0; k < taught.count(); ++k) {
      Gaussian<3> color = taught[k].gaussian;
      whitening.compute_regularized<float>(color.covariance);
      scratch.packer.set(k, 1, 0, color.mean, whitening);
    }
    scratch.packer.end();
  }

  void decode(Index first, int count, float* rows) const override {
    pixels_.decode(first, count, rows);
    remove_taught(count, rows);
  }
  void gather(const Index* indices, int count, float* rows) const override {
    pixels_.gather(indices, count, rows);
    remove_taught(count, rows);
  }

 private:
  /// Other pixels get the fallback label, which is 0.
  static constexpr std::uint16_t taught_label = 1;

  void remove_taught(int count, float* rows) const {
    if (scratch_.colors.size == 0) return;
    ScannedTile<float>& tile = scratch_.tile;
    tile.resize(3);
    tile.count = count;
    for (int c = 0; c < 3; ++c) {
      std::copy_n(rows + c * row_stride, count, tile.rows.data() + c * row_stride);
    }
    mask_invalid(widest_simd(), tile.rows.data(), 3, count);
    tile.label<3>(widest_simd(), scratch_.colors, &scratch_.rules);
    for (int lane = 0; lane < count; ++lane) {
      if (tile.argmax.label[lane] == taught_label) {
        rows[lane] = std::numeric_limits<float>::quiet_NaN();
      }
    }
  }

  const PixelSource& pixels_;
  Scratch& scratch_;
};

}  // namespace fastgmm::detail
