// Follows the light in which taught objects appear, as gains on the light in which they were
// taught.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "fastgmm/detail/objects/tuning.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/detail/video/taught_labels.hpp"

namespace fastgmm::detail {

/// What the scene as a whole says about a frame's light.
struct SceneLight {
  const LightLevels& levels;
  /// The gains since the last frame, as far as they are certain, and as they were measured.
  Color certain_step;
  Color measured_step;
  /// It counts the frames.
  Index frame;
};

/// The scene alone cannot tell the light for long: a product of gains from frame to frame drifts,
/// and a turn toward darker things looks like dimming. So the scene only proposes gains, and the
/// objects choose: a proposal wins if their colors then explain the frame clearly better.
class LightTracker {
 public:
  /// Returns the gains of a frame. `classes` have been moved by the certain step.
  Color follow(const PixelSource& pixels, const SceneLight& scene, const Gaussians<3>& classes,
               ColorSpace space, const TaughtLabels& taught) {
    namespace tuned = object_tuning::teaching;
    Color best = taught.gains().cwiseProduct(scene.certain_step);
    std::array<Color, 4> proposals{best, taught.gains().cwiseProduct(scene.measured_step), best,
                                   Color::Ones()};
    if (taught.reference()) {
      const GainFit fit(*taught.reference(), scene.levels);
      proposals[2] = fit.gains;
      // The view is still the one that was taught, so this holds even while the objects are away.
      if (fit.mismatch < tuned::same_view) best = fit.gains;
    }
    if (classes.empty()) return limited(best);

    sample(pixels, classes);
    double best_score = score(space, taught, best);
    const auto offer = [&](const Color& gains) {
      if (gains == best) return;
      const double candidate = score(space, taught, gains);
      if (candidate < best_score + tuned::light_margin) return;
      best = gains;
      best_score = candidate;
    };
    for (const Color& gains : proposals) offer(gains);
    // Small steps follow a light that changes too slowly to notice: on all channels, and on one.
    Color one_channel = Color::Ones();
    one_channel(scene.frame % 3) = tuned::light_step;
    for (const Color& nudge : {Color(Color::Constant(tuned::light_step)), one_channel}) {
      const Color opposite = best.cwiseQuotient(nudge);
      offer(best.cwiseProduct(nudge));
      offer(opposite);
    }
    return limited(best);
  }

 private:
  /// An object on 0.1% of the frame then has a few pixels in the sample.
  static constexpr int tile_count = 16;

  static Color limited(const Color& gains) {
    return gains.cwiseMin(GainFit::most).cwiseMax(1 / GainFit::most);
  }

  /// Reads pixels from all over the frame, and finds their density under the classes.
  void sample(const PixelSource& pixels, const Gaussians<3>& classes) {
    packed_.set(classes);
    tiles_.resize(tile_count);
    float* density = class_densities_.resize(Index{tile_count} * tile_points);
    const auto offset = static_cast<float>(packed_.packed().offset);
    Index next = 0;
    for (ScannedTile<float>& tile : tiles_) {
      Index indices[tile_points];
      for (Index& index : indices) {
        index = jittered_index(next++, class_densities_.size(), pixels.size());
      }
      tile.gather(simd_, pixels, indices, tile_points);
      tile.label<3>(simd_, packed_.packed());
      for (int lane = 0; lane < tile_points; ++lane) {
        *density++ =
            tile.is_usable(lane) ? tile.argmax.log_joint[lane] + offset : -log_of_zero<float>;
      }
    }
  }

  /// What the taught colors, under these gains, add to the log-likelihood of the classes, in nats
  /// for each pixel that the objects had when they were taught.
  double score(ColorSpace space, const TaughtLabels& taught, const Color& gains) {
    taught.write_colors(space, gains, colors_);
    packed_.set(colors_);
    const auto offset = static_cast<float>(packed_.packed().offset);
    const float* density = class_densities_.data();
    double sum = 0;
    for (ScannedTile<float>& tile : tiles_) {
      tile.label<3>(simd_, packed_.packed());
      for (const float joint : tile.argmax.log_joint) {
        // The upper limit keeps a few odd pixels from deciding.
        const float bits = std::min(joint + offset - *density++, 30.0F);
        if (bits > -4) sum += std::log(1 + std::exp2(bits));
      }
    }
    // One pixel is weak evidence, however small the object.
    constexpr double fewest = 4;
    return sum / (total_weight(colors_) * static_cast<double>(class_densities_.size()) + fewest);
  }

  SimdLevel simd_ = widest_simd();
  Buffer<ScannedTile<float>> tiles_;
  /// In bits, for each pixel of the tiles.
  Buffer<float> class_densities_;
  Gaussians<3> colors_;
  PackedGaussians<3> packed_;
};

}  // namespace fastgmm::detail
