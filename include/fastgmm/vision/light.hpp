// Notices a change of exposure or white balance between frames.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "fastgmm/learn/em.hpp"
#include "fastgmm/vision/pixel_source.hpp"
#include "fastgmm/vision/relight.hpp"

namespace fastgmm::detail {

/// A few pixels of a frame, from the same places in each.
class Glance {
 public:
  static constexpr int tile_count = 2;
  static constexpr int points = tile_count * kernel::tile_points;

  void take(const PixelSource& features) {
    const PixelSource colors(features.image(), ColorSpace::rgb);
    const float white = white_level(features.image());
    count_ = 0;
    std::uint64_t key = 0;
    for (ScannedTile<float>& tile : tiles_) {
      Index indices[kernel::tile_points];
      for (Index& index : indices) {
        const double place = (static_cast<double>(key) + scatter(key)) / points;
        index = std::min(colors.size() - 1,
                         static_cast<Index>(place * static_cast<double>(colors.size())));
        ++key;
      }
      read(colors, indices, tile);
      for (int lane = 0; lane < tile.count; ++lane) {
        if (!tile.is_usable(lane)) continue;
        for (int c = 0; c < 3; ++c)
          levels_[c][count_] = tile.rows[c * kernel::row_stride + lane] / white;
        ++count_;
      }
      read(features, indices, tile);
    }
    for (float* channel : levels_) std::sort(channel, channel + count_);
  }

  void reserve(int components) {
    for (ScannedTile<float>& tile : tiles_) {
      tile.fit(3);
      tile.winners.reach.fit(components, 3);
    }
  }

  bool empty() const { return count_ == 0; }

  /// The gains that carry the quantiles of `before` onto these, or all 1 if none do. Quantiles do
  /// not mind motion.
  Color gains_since(const Glance& before) const {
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
  double score(const kernel::PackedMixture<float>& mixture, double least) {
    double total = 0;
    for (ScannedTile<float>& tile : tiles_) {
      tile.label<3>(kernel::widest_path(), mixture);
      for (int lane = 0; lane < tile.count; ++lane) {
        const double value = (tile.winners.log_joint[lane] + mixture.offset) * kernel::ln_2;
        total += tile.is_usable(lane) ? std::max(value, least) : 0;
      }
    }
    return total / std::max(count_, 1);
  }

 private:
  static void read(const PixelSource& pixels, const Index* indices, ScannedTile<float>& tile) {
    tile.fit(3);
    tile.count = kernel::tile_points;
    pixels.gather(indices, tile.count, tile.rows.data());
    tile.usable = kernel::screen(kernel::widest_path(), tile.rows.data(), 3, tile.count);
  }

  std::array<ScannedTile<float>, tile_count> tiles_;
  float levels_[3][points] = {};
  int count_ = 0;
};

template <class Scalar = float>
class LightTracker {
 public:
  /// The gains since the classes were last fitted, if they, and not a new scene, explain the frame.
  /// Else all 1.
  Color observe(const PixelSource& frame, ColorSpace space, Em<Scalar, 3>& em,
                const Gaussians<3>& classes) {
    now_.take(frame);
    if (classes.empty() || now_.empty() || fitted_.empty()) return Color::Ones();
    Color gains = now_.gains_since(fitted_);
    if (gains == Color::Ones()) return gains;
    moved_ = classes;
    const auto& unmoved = em.pack(moved_);
    // In nats: below the main class's peak, and per pixel.
    constexpr double outlying = 15;
    constexpr double noticeable = 0.01;
    const double least = unmoved.offset * kernel::ln_2 - outlying;
    const double unmoved_score = now_.score(unmoved, least);
    move(space, gains, em.floor, moved_);
    return now_.score(em.pack(moved_), least) > unmoved_score + noticeable ? gains : Color::Ones();
  }

  /// The classes now fit the frame last observed.
  void settle() { std::swap(fitted_, now_); }

  /// Scaled values are rounded anew, so a large step widens every class by the floor.
  static void move(ColorSpace space, const Color& gains, const Floor& floor,
                   Gaussians<3>& classes) {
    const double rounding = std::min(1.0, 10 * (gains - Color::Ones()).cwiseAbs().maxCoeff());
    for (Gaussian<3>& gaussian : classes) {
      relight(space, gains, gaussian);
      for (Index c = 0; c < floor.blur.size(); ++c)
        gaussian.covariance(c, c) += rounding * floor.blur[c];
    }
  }

  void reserve(int components) {
    moved_.reserve(components);
    now_.reserve(components);
    fitted_.reserve(components);
  }

 private:
  Glance now_;
  Glance fitted_;
  Gaussians<3> moved_;
};

}  // namespace fastgmm::detail
