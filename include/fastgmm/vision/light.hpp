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

  void take(const ImageView& frame, ColorSpace space) {
    const PixelSource colors(frame, ColorSpace::rgb);
    const PixelSource features(frame, space);
    count_ = 0;
    white_ = white_level(frame);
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
        for (int c = 0; c < 3; ++c) levels_[c][count_] = tile.rows[c * kernel::row_stride + lane];
        ++count_;
      }
      if (space != ColorSpace::rgb) read(features, indices, tile);
    }
    for (float* channel : levels_) std::sort(channel, channel + count_);
  }

  bool empty() const { return count_ == 0; }
  float white() const { return white_; }

  /// The gains that best carry the quantiles of `before` onto these. Quantiles do not mind motion.
  Color gains_since(const Glance& before) const {
    Color gains;
    for (int c = 0; c < 3; ++c) {
      double then = 0;
      double now = 0;
      for (int i = count_ / 20; i < count_ - count_ / 20; ++i) {
        const float old_level = before.levels_[c][i * before.count_ / count_];
        // A clipped value says nothing of the gain.
        if (old_level == before.white_ || levels_[c][i] == white_) break;
        then += old_level;
        now += levels_[c][i];
      }
      constexpr double most = 8;
      gains(c) = then > 0 && now > 0 ? std::clamp(now / then, 1 / most, most) : 1;
    }
    return gains;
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
  float white_ = 0;
};

template <class Scalar = float>
class LightTracker {
 public:
  /// The gains since the classes were last fitted, if they, and not a new scene, explain the frame.
  /// Else all 1.
  Color observe(const ImageView& frame, ColorSpace space, Em<Scalar, 3>& em,
                const Gaussians<3>& classes) {
    now_.take(frame, space);
    if (classes.empty() || now_.empty() || fitted_.empty()) return Color::Ones();
    if (now_.white() != fitted_.white()) {
      return Color::Constant(space == ColorSpace::rgb ? now_.white() / fitted_.white() : 1);
    }
    Color gains = now_.gains_since(fitted_);
    if ((gains - Color::Ones()).cwiseAbs().maxCoeff() < 0.004) return Color::Ones();
    moved_ = classes;
    const double least = fitted_score_ - outlying;
    const double unmoved_score = now_.score(em.pack(moved_), least);
    // Shrinking the colors raises every density, which is no sign of a better fit.
    double shrinking = 0;
    for (int k = 0; k < moved_.size(); ++k) shrinking += moved_[k].weight * em.area(k) / 2;
    move(space, gains, em.floor, moved_);
    const double moved_score = now_.score(em.pack(moved_), least);
    for (int k = 0; k < moved_.size(); ++k) shrinking -= moved_[k].weight * em.area(k) / 2;
    const double won = moved_score - unmoved_score;
    const double unexplained = fitted_score_ + shrinking - moved_score;
    const bool is_light = won > noticeable && unexplained < std::min(won / 2, as_after_a_cut);
    return is_light ? gains : Color::Ones();
  }

  /// The classes now fit the frame last observed.
  void settle(Em<Scalar, 3>& em, const Gaussians<3>& classes) {
    moved_ = classes;
    const auto& packed = em.pack(moved_);
    const double rough = now_.score(packed, packed.offset * kernel::ln_2 - 2 * outlying);
    fitted_score_ = now_.score(packed, rough - outlying);
    std::swap(fitted_, now_);
  }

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

  void reserve(int components) { moved_.reserve(components); }

 private:
  /// In nats per pixel.
  static constexpr double noticeable = 0.01;
  static constexpr double as_after_a_cut = 1.5;
  /// In nats below the mean.
  static constexpr double outlying = 12;

  Glance now_;
  Glance fitted_;
  double fitted_score_ = 0;
  Gaussians<3> moved_;
};

}  // namespace fastgmm::detail
