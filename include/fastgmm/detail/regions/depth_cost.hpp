// The depth cue of region segmentation, which adds jumps, creases and the fit of planes to the
// color cue.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/regions/color_cost.hpp"
#include "fastgmm/detail/regions/depth_features.hpp"

namespace fastgmm::detail {

/// It has the interface of the ColorCue that it wraps. Where depth is missing, color alone decides.
class DepthCue {
 public:
  struct Border {
    ColorCue::Border color;
    /// The length that has depth on both sides.
    float with_depth = 0;
    /// The length that is a jump.
    float jumps = 0;
    /// The sum of the crease strength.
    float crease = 0;

    void operator+=(const Border& other) {
      color += other.color;
      with_depth += other.with_depth;
      jumps += other.jumps;
      crease += other.crease;
    }
  };

  DepthCue(SimdLevel simd, const Grid& grid, const Bands& bands, const ImageView& image,
           const DepthView& depth, ColorCue& color)
      : simd_(simd),
        color_(color),
        cell_weight_(grid.cell_weight()),
        features_(simd, grid, bands, image, depth) {}

  const Plane& inverse_depth() const { return features_.inverse_depth; }

  /// Returns a class for each pair of a color's class and a normal's class. A cell at a jump is
  /// isolated. Learning starts from `mixture`, the normals' mixture, and updates it.
  Image<Label> classify(const Image<Label>& colors, Mixture<float, 3>& mixture) const {
    // These are in radians and in nats per cell. They are coarse, as a flat face needs one class.
    constexpr double noise = 0.04;
    constexpr double min_gain = 0.025;
    Image<Label> classes =
        classify_cells(features_.normals, features_.interior, noise, min_gain, mixture);
    for (int y = 0; y < classes.rows(); ++y) {
      for (int x = 0; x < classes.cols(); ++x) {
        Label& label = classes(y, x);
        if (colors(y, x) >= mixed_class) {
          label = colors(y, x);
        } else if (label == no_label && inverse_depth().row(y)[x] > 0) {
          label = checkerboard(isolated_class, x, y);
        } else {
          label =
              static_cast<Label>(std::min<int>(label, most_classes) * most_classes + colors(y, x));
        }
      }
    }
    mark_mixed_pixels(mixed_pixels(simd_, features_.normals, features_.creases, strong_crease),
                      classes);
    return classes;
  }

  /// A jump at the threshold counts as much as a turn of the normal by one radian.
  float contrast(Index a, Index b) const {
    constexpr float levels_per_radian = 400;
    return color_weight * color_.contrast(a, b) +
           levels_per_radian * (distance(features_.normals, a, b) + features_.jump_size(a, b));
  }

  void describe(const BlobRuns<Label>& superpixels) {
    color_.describe(superpixels);
    // nvcc mistranslates a braced argument of one element, so these have names.
    const std::array<const Plane*, 1> planes = {&inverse_depth()};
    const std::array<float, 1> noise = {features_.inverse_depth_noise};
    depth_gaussians_ = fit_region_gaussians<1>(superpixels, planes, features_.interior, noise);
    const auto& [x, y, z] = features_.normals;
    normal_gaussians_ = fit_region_gaussians<3>(superpixels, {&x, &y, &z}, features_.interior,
                                                {normal_noise, normal_noise, normal_noise});
  }

  Border contact(int a, int b, Index cell, Index other) {
    const auto color = color_.contact(a, b, cell, other);
    if (inverse_depth()[cell] <= 0 || inverse_depth()[other] <= 0) return {color};
    const float crease = (features_.creases[cell] + features_.creases[other]) / 2;
    if (features_.jump_size(cell, other) > 1) return {color, 1, 1, crease + jump_crease};
    return {color, 1, 0, crease};
  }

  void absorb(int a, int b, const Border& border) {
    color_.absorb(a, b, border.color);
    depth_gaussians_[a].absorb(depth_gaussians_[b]);
    normal_gaussians_[a].absorb(normal_gaussians_[b]);
  }

  /// At the default fineness, regions merge up to a cost of 1. At no fineness do they merge across
  /// a border that is mostly a jump.
  double cost(int a, int b, const Border& border) const {
    if (2 * border.jumps > border.with_depth) return std::numeric_limits<double>::max();
    const double color = color_.cost(a, b, border.color);
    const double first = depth_gaussians_[a].gaussian.weight * cell_weight_;
    const double second = depth_gaussians_[b].gaussian.weight * cell_weight_;
    if (first == 0 || second == 0) return color;
    const double missing = missing_weight * (border.color.length - border.with_depth);
    const double crease =
        (border.crease + missing_crease * missing) / (border.with_depth + missing);
    const double loss = (depth_gaussians_[a].loss(depth_gaussians_[b]) +
                         normal_gaussians_[a].loss(normal_gaussians_[b])) *
                        cell_weight_;
    // A sensor's distortion is smooth, so the cells of a large region are not independent evidence.
    // The loss is discounted by a power of the smaller size, and the power 1/4 is tuned.
    const double correlation = std::sqrt(std::sqrt(first * second / (first + second)));
    const double length = border.color.length * std::sqrt(cell_weight_);
    return color_weight * color + loss * std::pow(crease + min_crease, crease_power) /
                                      (usual_loss * correlation * std::sqrt(length));
  }

 private:
  /// Where there is depth, a printed pattern or a shadow should seldom split a surface.
  static constexpr float color_weight = 0.25F;
  /// A bend of this many radians should not separate regions.
  static constexpr float normal_noise = 0.15F;
  // These are crease strengths, of which a rough surface has 1. Missing depth counts as a crease,
  // since it is often the sensor's shadow beside a jump.
  static constexpr float min_crease = 0.1F;
  static constexpr float missing_crease = 2;
  static constexpr float strong_crease = 2.5F;
  static constexpr float jump_crease = 4;
  static constexpr double crease_power = 2.5;
  /// The weight of a length of border without depth, relative to one with it.
  static constexpr double missing_weight = 0.3;
  /// The nats that a merge of single cells may lose across a crease of strength 1.
  static constexpr double usual_loss = 75;

  SimdLevel simd_;
  ColorCue& color_;
  double cell_weight_;
  DepthFeatures features_;
  // These have one entry for each region. The first fits a plane, since a plane's inverse depth is
  // linear in x and y.
  Buffer<RegionGaussian<1>> depth_gaussians_;
  Buffer<RegionGaussian<3>> normal_gaussians_;
};

}  // namespace fastgmm::detail
