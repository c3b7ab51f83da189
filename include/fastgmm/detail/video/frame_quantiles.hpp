// A few pixels of a frame, from the same places in each, and the quantiles of their channels.
#pragma once

#include <algorithm>
#include <array>

#include "fastgmm/detail/model/scanner.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/detail/support/jitter.hpp"
#include "fastgmm/detail/video/relight.hpp"

namespace fastgmm::detail {

class FrameQuantiles {
 public:
  static constexpr int tile_count = 2;
  static constexpr int points = tile_count * tile_points;

  /// `features` is the frame in the color space of the classes.
  void measure(const PixelSource& features) {
    const PixelSource colors(features.image(), ColorSpace::rgb);
    const float white = white_level(features.image());
    count_ = 0;
    Index next = 0;
    for (ScannedTile<float>& tile : tiles_) {
      Index indices[tile_points];
      for (Index& index : indices) index = jittered_index(next++, points, colors.size());
      tile.gather(widest_simd(), colors, indices, tile_points);
      for (int lane = 0; lane < tile.count; ++lane) {
        if (!tile.is_usable(lane)) continue;
        for (int c = 0; c < 3; ++c) {
          levels_[c][count_] = tile.rows[c * row_stride + lane] / white;
        }
        ++count_;
      }
      tile.gather(widest_simd(), features, indices, tile_points);
    }
    for (float* channel : levels_) std::sort(channel, channel + count_);
  }

  void reserve(int components) {
    for (ScannedTile<float>& tile : tiles_) tile.reserve(components, 3);
  }

  bool empty() const { return count_ == 0; }

  /// The gains that carry the quantiles of `before` onto these, or all 1 if none do. Motion hardly
  /// changes quantiles. Each gain is a least-squares fit, without the extreme 5% at each end.
  Color gains_since(const FrameQuantiles& before) const {
    Color gains;
    double level = 0;
    double change = 0;
    double residual = 0;
    for (int c = 0; c < 3; ++c) {
      double then_then = 0;
      double then_now = 0;
      double now_now = 0;
      for (int i = count_ / 20; i < count_ - count_ / 20; ++i) {
        const double then = before.levels_[c][i * before.count_ / count_];
        const double now = levels_[c][i];
        // A clipped value says nothing of the gain.
        if (then == 1 || now == 1) break;
        then_then += then * then;
        then_now += then * now;
        now_now += now * now;
      }
      constexpr double most = 8;
      const double gain = gains(c) =
          then_now > 0 ? std::clamp(then_now / then_then, 1 / most, most) : 1;
      level += now_now;
      change += now_now - 2 * then_now + then_then;
      residual += now_now - 2 * gain * then_now + gain * gain * then_then;
    }
    // What the gains leave must be a small part of the change, and of the values themselves.
    constexpr double of_change = 0.35;
    constexpr double of_level = 0.05;
    const bool explained =
        residual < std::min(of_change * of_change * change, of_level * of_level * level);
    return explained ? gains : Color::Ones();
  }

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
  /// The sorted R, G and B of the usable pixels, where full scale is 1.
  float levels_[3][points] = {};
  int count_ = 0;
};

}  // namespace fastgmm::detail
