// A few pixels of a frame, from the same places in each, and the quantiles of their channels.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "fastgmm/detail/model/scanner.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/detail/support/jitter.hpp"
#include "fastgmm/detail/video/light_levels.hpp"

namespace fastgmm::detail {

class FrameQuantiles {
 public:
  static constexpr int tile_count = 2;
  static constexpr int points = tile_count * tile_points;

  /// `features` is the frame in the color space of the classes.
  void measure(const PixelSource& features) {
    const PixelSource colors(features.image(), ColorSpace::rgb);
    const float white = white_level(features.image());
    // These are the R, G and B of the usable pixels, where full scale is 1.
    float values[3][points];
    count_ = 0;
    Index next = 0;
    for (ScannedTile<float>& tile : tiles_) {
      Index indices[tile_points];
      for (Index& index : indices) index = jittered_index(next++, points, colors.size());
      tile.gather(widest_simd(), colors, indices, tile_points);
      for (int lane = 0; lane < tile.count; ++lane) {
        if (!tile.is_usable(lane)) continue;
        for (int c = 0; c < 3; ++c) {
          values[c][count_] = tile.rows[c * row_stride + lane] / white;
        }
        ++count_;
      }
      tile.gather(widest_simd(), features, indices, tile_points);
    }
    levels_.reset();
    if (count_ > 0) levels_.emplace();
    for (int c = 0; levels_ && c < 3; ++c) {
      std::sort(values[c], values[c] + count_);
      for (int q = 0; q < light_quantiles; ++q) {
        // The extreme 5% at each end are left out.
        const double share = 0.05 + 0.9 * (q + 0.5) / light_quantiles;
        levels_->values[c][q] = values[c][static_cast<int>(share * count_)];
      }
    }
  }

  void reserve(int components) {
    for (ScannedTile<float>& tile : tiles_) tile.reserve(components, 3);
  }

  /// It is empty if no pixel was usable.
  const std::optional<LightLevels>& levels() const { return levels_; }

  /// The mean log joint of each pixel's likeliest component. No pixel counts below `least`.
  double score(const PackedMixture<float>& mixture, double least) {
    double total = 0;
    for (ScannedTile<float>& tile : tiles_) {
      tile.label<3>(widest_simd(), mixture);
      for (int lane = 0; lane < tile.count; ++lane) {
        const double value = (tile.argmax.log_joint[lane] + mixture.offset) * ln_2;
        total += tile.is_usable(lane) ? std::max(value, least) : 0;
      }
    }
    return total / std::max(count_, 1);
  }

 private:
  std::array<ScannedTile<float>, tile_count> tiles_;
  std::optional<LightLevels> levels_;
  int count_ = 0;
};

}  // namespace fastgmm::detail
