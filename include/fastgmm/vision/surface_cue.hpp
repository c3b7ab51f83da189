// What depth says about regions, beside color.
#pragma once

#include "fastgmm/kernel/normals.hpp"
#include "fastgmm/vision/color_cue.hpp"
#include "fastgmm/vision/depth_view.hpp"

namespace fastgmm::detail {

inline constexpr float jump_noise = 0.006F;
inline constexpr float steepest_slope = 5;
inline constexpr float normal_blur = 0.9F;
inline constexpr float normal_class_noise = 0.05F;
inline constexpr float normal_class_gain = 0.03F;
inline constexpr float normal_noise = 0.1F;
inline constexpr float nearness_noise = 0.002F;
inline constexpr float crease_noise = 0.02F;
inline constexpr float unseen_crease = 1.0F;
inline constexpr float crease_power = 2.0F;
inline constexpr float plane_weight = 1.0F;
inline constexpr float surface_limit = 300;
inline constexpr float surface_length_power = 0.5;
inline constexpr float color_weight = 0.3F;
inline constexpr float normal_contrast = 400;
inline constexpr float jump_contrast = 300;
inline constexpr float jump_share = 0.5;

/// Adds to a ColorCue. Where depth is missing, color alone decides.
template <class Deferred>
class SurfaceCue {
 public:
  struct Border {
    typename ColorCue<Deferred>::Border color;
    /// The length with depth on both sides, the part of it that is a jump, and its edge strength.
    float seen = 0;
    float jumps = 0;
    float strength = 0;

    void operator+=(const Border& other) {
      color += other.color;
      seen += other.seen;
      jumps += other.jumps;
      strength += other.strength;
    }
  };

  SurfaceCue(kernel::Path path, const Grid& grid, const ImageView& image, const DepthView& depth,
             ColorCue<Deferred>& color)
      : color_(color), cell_weight_(grid.cell_weight()), inner_(grid.plane()) {
    const Shrunk<1> cells(path, grid, [&](int x, int y, int count, float* row) {
      read_nearness(path, image, depth, x, y, count, row);
    });
    const kernel::Pinhole x = pinhole(grid.x, depth.intrinsics().fx, depth.intrinsics().cx);
    const kernel::Pinhole y = pinhole(grid.y, depth.intrinsics().fy, depth.intrinsics().cy);
    jump_ = {jump_noise, steepest_slope / std::min(x.focal_length, y.focal_length)};
    nearness_ = kernel::settle_jumps(path, cells.means[0], cells.coverage, jump_, inner_);
    normals_ = kernel::normals(path, nearness_, inner_, x, y, normal_blur);
    fill_holes(inner_, normals_);
    creases_ = kernel::edge_strength(path, normals_, edge_surround, crease_noise);
  }

  /// 1 / depth; NaN where depth is missing or the image is ignored.
  static void read_nearness(kernel::Path path, const ImageView& image, const DepthView& depth,
                            int x, int y, int count, float* row) {
    depth.read(x, y, count, row);
    for (int i = 0; image.mask().data != nullptr && i < count; ++i) {
      if (image.mask().row(y)[x + i] != 0) row[i] = 0;
    }
    kernel::InvertDepths job{row, count};
    kernel::run(path, job);
  }

  const Plane& nearness() const { return nearness_; }

  /// A class for each pair of a color's class and a normal's. A cell at a jump is left on its own,
  /// to join the side that it is most like.
  Image<Label> classify(const Image<Label>& colors, Mixture<float, 3>& mixture) const {
    Image<Label> classes =
        classify_cells(normals_, inner_, normal_class_noise, normal_class_gain, mixture);
    constexpr int alone = most_classes * (most_classes + 1);
    for (int y = 0; y < inner_.height(); ++y) {
      for (int x = 0; x < inner_.width(); ++x) {
        const int normal = std::min<int>(classes(y, x), most_classes);
        const bool at_jump = normal == most_classes && nearness_.row(y)[x] > 0;
        const int pair = at_jump ? alone + (x + y) % 2 : normal * most_classes + colors(y, x);
        classes(y, x) = colors(y, x) == no_label ? no_label : static_cast<Label>(pair);
      }
    }
    return classes;
  }

  float contrast(Index a, Index b) const {
    return color_weight * color_.contrast(a, b) + normal_contrast * distance(normals_, a, b) +
           jump_contrast * jump_.size(nearness_[a], nearness_[b]);
  }

  void describe(const Runs<Label>& pieces) {
    color_.describe(pieces);
    planes_ = fit_patches<1>(pieces, {&nearness_}, inner_, {nearness_noise});
    facings_ = fit_patches<3>(pieces, {&normals_[0], &normals_[1], &normals_[2]}, inner_,
                              {normal_noise, normal_noise, normal_noise});
  }

  Border contact(int a, int b, Index cell, Index other) {
    const auto color = color_.contact(a, b, cell, other);
    if (nearness_[cell] <= 0 || nearness_[other] <= 0) return {color};
    const bool jumps = jump_.size(nearness_[cell], nearness_[other]) > 1;
    return {color, 1, jumps ? 1.0F : 0.0F, (creases_[cell] + creases_[other]) / 2};
  }

  void absorb(int a, int b, const Border& border) {
    color_.absorb(a, b, border.color);
    planes_[a].absorb(planes_[b]);
    facings_[a].absorb(facings_[b]);
  }

  /// 1 at the default limit. No limit allows a merge across a jump.
  double cost(int a, int b, const Border& border) const {
    if (border.jumps > jump_share * border.seen) return std::numeric_limits<double>::max();
    const double color = color_.cost(a, b, border.color);
    if (planes_[a].gaussian.weight == 0 || planes_[b].gaussian.weight == 0) return color;
    const double length = border.color.length;
    const double crease =
        (border.strength + unseen_crease * (length - border.seen) + 4 * border.jumps) / length;
    const double loss =
        (facings_[a].loss(facings_[b]) + plane_weight * planes_[a].loss(planes_[b])) * cell_weight_;
    return color_weight * color +
           loss * std::pow(crease + 0.1, crease_power) /
               (surface_limit *
                std::pow(length * std::sqrt(cell_weight_) / 20, surface_length_power) * 4.5);
  }

 private:
  static kernel::Pinhole pinhole(const GridAxis& axis, double focal_length, double center) {
    return {static_cast<float>(focal_length / axis.cell_side()),
            static_cast<float>((center + 0.5) / axis.cell_side() - 0.5)};
  }

  ColorCue<Deferred>& color_;
  double cell_weight_;
  kernel::JumpRule jump_{};
  Plane nearness_;
  /// Positive for cells that have depth, and are at no jump.
  Plane inner_;
  std::array<Plane, 3> normals_;
  Plane creases_;
  List<Patch<1>> planes_;
  List<Patch<3>> facings_;
};

}  // namespace fastgmm::detail
