// How an object looked in one frame, in a form that lets it be known in another pose.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/objects/sighting.hpp"
#include "fastgmm/detail/objects/tuning.hpp"

namespace fastgmm::detail {

struct Appearance {
  /// The object's colors, wherever they lie.
  PackedGaussians<3> colors;
  /// The object against its surroundings, over blurred places in its own coordinates, and colors.
  LikelihoodRatio<5> layout;
  /// The weights of the object's components.
  double weights[side_components] = {};
  /// The object's box, in its own coordinates.
  Bounds box;
  /// The gain of the window in which it was seen.
  float gain = 0;

  void reserve() {
    colors.reserve();
    layout.reserve();
  }

  void set(const FigureGround<5>& model, const Sighting& sighting) {
    colors.set(model.object.gaussians);
    layout.set(model, object_tuning::tracking::layout_blur);
    for (int k = 0; k < model.object.size(); ++k) weights[k] = model.object.gaussians[k].weight;
    const auto [x, y, size] = sighting.placement;
    box = sighting.box.moved(-x, -y).scaled(1 / size, 1 / size);
    gain = sighting.window.gain;
  }
};

/// From 0 to 1: how much some cells are like an object, by their colors, and by where those lie.
struct Similarity {
  float colors = 0;
  float layout = 0;

  float overall() const { return (colors + layout) / 2; }
};

/// Compares a sample of a sighting's cells with appearances.
class AppearanceMatcher {
 public:
  /// Takes a thinned list of points over places and colors, which is not empty.
  void set_sample(SimdLevel simd, const CellPoints<5>& points) {
    simd_ = simd;
    tile_.resize(5);
    tile_.count = static_cast<int>(points.size());
    points.decode(0, tile_.count, tile_.rows.data());
    mask_invalid(simd, tile_.rows.data(), 5, tile_.count);
  }

  Similarity similarity(const Appearance& appearance) {
    return {overlap(appearance.colors, appearance.weights),
            overlap(appearance.layout.object, appearance.weights)};
  }

  /// The mean log joint of a sample of cells around an object, under the appearance's surroundings.
  double fit_of_surroundings(const Appearance& appearance) {
    const PackedMixture<float>& background = appearance.layout.background.packed();
    return mean_log_joint(background) + background.offset;
  }

  /// The factor on the sample's colors that makes them likelier under the appearance, by one step
  /// of Newton's method. It uses up the sample.
  float exposure_correction(const Appearance& appearance) {
    constexpr float step = 1.08F;
    const float here = log_likelihood(appearance, 1);
    // Scaling three axes also scales the density of the points, of which only those that fit count.
    const float* joint = tile_.argmax.log_joint;
    const auto fitting =
        std::count_if(joint, joint + tile_.count, [](float x) { return x > least_bits; });
    const float jacobian =
        3 * std::log2(step) * static_cast<float>(fitting) / static_cast<float>(tile_.count);
    const float brighter = log_likelihood(appearance, step);
    const float darker = log_likelihood(appearance, 1 / square(step));
    // Black stays black under any gain.
    if (brighter == darker) return 1;
    const float slope = (brighter - darker) / 2 + jacobian;
    const float curvature = std::max(2 * here - brighter - darker, 0.01F);
    return std::pow(step, std::clamp(slope / curvature, -1.0F, 1.0F));
  }

 private:
  /// A point whose log joint is below this fits no component, and must not pull on the gain.
  static constexpr float least_bits = -12;

  /// The Bhattacharyya coefficient between the object's weights, and the shares of the points for
  /// which its components are responsible. It is high only if all of the object's parts are there,
  /// and little else. A component has no share in a point beyond its reach.
  template <int Dim>
  float overlap(const PackedGaussians<Dim>& gaussians, const double* weights) {
    const PackedMixture<float>& object = gaussians.packed();
    posterior_.resize(side_components, 5);
    const float* rows = tile_.rows.data() + (5 - Dim) * row_stride;
    EmPass<float, Dim> pass{object, rows, tile_.count, posterior_, nullptr, false};
    dispatch(simd_, pass);
    float* densities = posterior_.log_density();
    for (int i = 0; i < tile_.count; ++i) densities[i] = std::exp2(std::max(densities[i], -100.0F));
    const auto reach = static_cast<float>(square(object_tuning::tracking::reach) / 2 * log2_e);
    double sum = 0;
    for (int i = 0; i < posterior_.active; ++i) {
      const int k = posterior_.component(i);
      const float least = std::exp2(*object.record(k) - reach);
      float count = 0;
      for (int lane = 0; lane < tile_.count; ++lane) {
        const float share = posterior_.unnormalized(i)[lane] * posterior_.scale()[lane];
        count += share * static_cast<float>(share * densities[lane] > least);
      }
      sum += std::sqrt(weights[k] * count / tile_.count);
    }
    return static_cast<float>(std::min(sum, 1.0));
  }

  /// Multiplies the sample's colors, and returns their mean log joint, in bits.
  float log_likelihood(const Appearance& appearance, float factor) {
    for (Index axis = 2; axis < 5; ++axis) {
      float* row = tile_.rows.data() + axis * row_stride;
      set_elementwise(row, padded(tile_.count), [=](Index i) { return row[i] * factor; });
    }
    return mean_log_joint(appearance.layout.object.packed());
  }

  float mean_log_joint(const PackedMixture<float>& mixture) {
    tile_.label<5>(simd_, mixture);
    float sum = 0;
    for (int i = 0; i < tile_.count; ++i) sum += std::max(tile_.argmax.log_joint[i], least_bits);
    return sum / static_cast<float>(tile_.count);
  }

  SimdLevel simd_ = SimdLevel::scalar;
  ScannedTile<float> tile_;
  Posterior<float> posterior_;
};

}  // namespace fastgmm::detail
