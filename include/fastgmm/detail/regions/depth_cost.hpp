// What depth says about regions, beside color.
#pragma once

#include "fastgmm/detail/regions/color_cost.hpp"
#include "fastgmm/detail/regions/depth_features.hpp"

namespace fastgmm::detail {

/// A cue for RegionGraph that adds to a ColorCue. Where depth is missing, color alone decides.
class DepthCue {
 public:
  struct Border {
    ColorCue::Border color;
    // The length with depth on both sides, the part of that which is a jump, and its creases.
    float seen = 0;
    float jumps = 0;
    float crease = 0;

    void operator+=(const Border& other) {
      color += other.color;
      seen += other.seen;
      jumps += other.jumps;
      crease += other.crease;
    }
  };

  DepthCue(SimdLevel simd, const Grid& grid, const Bands& bands, const ImageView& image,
           const DepthView& depth, ColorCue& color)
      : simd_(simd),
        color_(color),
        cell_weight_(grid.cell_weight()),
        planes_(simd, grid, bands, image, depth) {}

  const Plane& inverse_depth() const { return planes_.inverse_depth; }

  /// A class for each pair of a color's class and a normal's. A cell at a jump is left on its own,
  /// to join the side that it is most like.
  Image<Label> classify(const Image<Label>& colors, Mixture<float, 3>& mixture) const {
    // In radians, and in nats per cell. A face needs only one class.
    constexpr double noise = 0.04;
    constexpr double min_gain = 0.025;
    Image<Label> classes = classify_cells(planes_.normals, planes_.inner, noise, min_gain, mixture);
    for (int y = 0; y < classes.rows(); ++y) {
      for (int x = 0; x < classes.cols(); ++x) {
        Label& own = classes(y, x);
        if (colors(y, x) >= blend_class) {
          own = colors(y, x);
        } else if (own == no_label && inverse_depth().row(y)[x] > 0) {
          own = alternating(lone_class, x, y);
        } else {
          own = static_cast<Label>(std::min<int>(own, most_classes) * most_classes + colors(y, x));
        }
      }
    }
    mark_blends(detail::blends(simd_, planes_.normals, planes_.creases, clear_crease), classes);
    return classes;
  }

  /// The least jump counts as much as a turn of one radian.
  float contrast(Index a, Index b) const {
    constexpr float steps_per_radian = 400;
    return color_weight * color_.contrast(a, b) +
           steps_per_radian * (distance(planes_.normals, a, b) + planes_.jump_size(a, b));
  }

  void describe(const BlobRuns<Label>& superpixels) {
    color_.describe(superpixels);
    places_ = fit_region_gaussians<1>(superpixels, {&inverse_depth()}, planes_.inner,
                                      {planes_.inverse_depth_noise});
    const auto& [x, y, z] = planes_.normals;
    facings_ = fit_region_gaussians<3>(superpixels, {&x, &y, &z}, planes_.inner,
                                       {normal_noise, normal_noise, normal_noise});
  }

  Border contact(int a, int b, Index cell, Index other) {
    const auto color = color_.contact(a, b, cell, other);
    if (inverse_depth()[cell] <= 0 || inverse_depth()[other] <= 0) return {color};
    const float crease = (planes_.creases[cell] + planes_.creases[other]) / 2;
    if (planes_.jump_size(cell, other) > 1) return {color, 1, 1, crease + jump_crease};
    return {color, 1, 0, crease};
  }

  void absorb(int a, int b, const Border& border) {
    color_.absorb(a, b, border.color);
    places_[a].absorb(places_[b]);
    facings_[a].absorb(facings_[b]);
  }

  /// 1 at the default limit. No limit allows a merge across a border that is mostly a jump.
  double cost(int a, int b, const Border& border) const {
    if (2 * border.jumps > border.seen) return std::numeric_limits<double>::max();
    const double color = color_.cost(a, b, border.color);
    const double first = places_[a].gaussian.weight * cell_weight_;
    const double second = places_[b].gaussian.weight * cell_weight_;
    if (first == 0 || second == 0) return color;
    const double unseen = unseen_weight * (border.color.length - border.seen);
    const double crease = (border.crease + unseen_crease * unseen) / (border.seen + unseen);
    const double loss =
        (places_[a].loss(places_[b]) + facings_[a].loss(facings_[b])) * cell_weight_;
    // A sensor bends a plane smoothly, so the cells of a large region are not independent evidence.
    const double dependence = std::sqrt(std::sqrt(first * second / (first + second)));
    const double length = border.color.length * std::sqrt(cell_weight_);
    return color_weight * color + loss * std::pow(crease + least_crease, crease_power) /
                                      (usual_loss * dependence * std::sqrt(length));
  }

 private:
  /// Where shape is seen, a print or a shadow should seldom part a surface.
  static constexpr float color_weight = 0.25F;
  /// In radians: a bend that parts nothing.
  static constexpr float normal_noise = 0.15F;
  // Strengths of creases, where a rough surface has 1. A gap in the depth is often the shadow of a
  // jump.
  static constexpr float least_crease = 0.1F;
  static constexpr float unseen_crease = 2;
  static constexpr float clear_crease = 2.5F;
  static constexpr float jump_crease = 4;
  static constexpr double crease_power = 2.5;
  /// Of a stretch of border without depth, beside one that has it.
  static constexpr double unseen_weight = 0.3;
  /// In nats: what a merge of single cells may lose across a crease of 1.
  static constexpr double usual_loss = 75;

  SimdLevel simd_;
  ColorCue& color_;
  double cell_weight_;
  DepthFeatures planes_;
  // For each region: the plane that it lies in, and its normals.
  Buffer<RegionGaussian<1>> places_;
  Buffer<RegionGaussian<3>> facings_;
};

}  // namespace fastgmm::detail
