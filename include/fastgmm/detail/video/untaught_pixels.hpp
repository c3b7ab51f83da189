// A frame without the pixels that a taught label may claim, so that no class forms on them.
#pragma once

#include <algorithm>
#include <limits>

#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/detail/video/lesson.hpp"

namespace fastgmm::detail {

class UntaughtPixels final : public PointSource<float> {
 public:
  /// The memory for labeling a tile. It serves one thread.
  struct Scratch {
    ScannedTile<float> tile;
    Gaussians<3> colors;
    PackedGaussians<3> packed;
    ColorRules rules;
  };

  UntaughtPixels(const PixelSource& pixels, const Buffer<Lesson>& lessons, Scratch& scratch)
      : PointSource(pixels.size(), 3), pixels_(pixels), scratch_(scratch) {
    scratch.colors.clear();
    for (const Lesson& lesson : lessons) {
      for (const Gaussian<3>& color : lesson.colors) scratch.colors.push_back(color);
    }
    if (scratch.colors.empty()) return;
    scratch.packed.set(scratch.colors);
    scratch.rules.begin(scratch.packed.packed());
    for (const Lesson& lesson : lessons) {
      for (int k = 0; k < lesson.colors.count(); ++k) scratch.rules.add(lesson.label, taught_reach);
      scratch.rules.set_rivals(lesson.label, lesson.rivals);
    }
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
  void remove_taught(int count, float* rows) const {
    if (scratch_.colors.empty()) return;
    ScannedTile<float>& tile = scratch_.tile;
    tile.resize(3);
    tile.count = count;
    for (int c = 0; c < 3; ++c) {
      std::copy_n(rows + c * row_stride, count, tile.rows.data() + c * row_stride);
    }
    mask_invalid(widest_simd(), tile.rows.data(), 3, count);
    scratch_.rules.label(widest_simd(), tile);
    for (int lane = 0; lane < count; ++lane) {
      if (tile.argmax.label[lane] != no_label) {
        rows[lane] = std::numeric_limits<float>::quiet_NaN();
      }
    }
  }

  const PixelSource& pixels_;
  Scratch& scratch_;
};

}  // namespace fastgmm::detail
