// The color cue of region segmentation: the cells' classes, and the cost of merging two regions by
// their color and texture.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "fastgmm/detail/regions/cell_classes.hpp"
#include "fastgmm/detail/regions/color_features.hpp"
#include "fastgmm/detail/regions/oversegment.hpp"
#include "fastgmm/detail/regions/region_gaussian.hpp"

namespace fastgmm::detail {

/// This is a `Cue` of RegionGraph, which explains `Border`, `contact`, `absorb` and `cost`.
class ColorCue {
 public:
  /// The border's length in cell sides, and the sums of three edge strengths along it.
  struct Border {
    float length = 0;
    float edge = 0;
    float fine_edge = 0;
    float texture_edge = 0;

    void operator+=(const Border& other) {
      length += other.length;
      edge += other.edge;
      fine_edge += other.fine_edge;
      texture_edge += other.texture_edge;
    }
  };

  ColorCue(SimdLevel simd, const Grid& grid, const Bands& bands, const PixelSource& pixels)
      : simd_(simd),
        cell_weight_(static_cast<float>(grid.cell_weight())),
        features_(simd, grid, bands, pixels) {}

  const Downsampled<3>& rgb() const { return features_.rgb; }

  /// Returns each cell's class. Learning starts from `mixture`, and updates it.
  Image<Label> classify(Mixture<float, 3>& mixture) {
    // The classes are finer than those of `segment`, since merging can only remove borders.
    constexpr double noise = 1;
    constexpr double min_gain = 0.008;
    classes_ = classify_cells(features_.colors, rgb().coverage, noise, min_gain, mixture);
    Image<Label> classes = classes_;
    mark_mixed_pixels(mixed_pixels(simd_, features_.colors, features_.fine_edges, strong_edge),
                      classes);
    return classes;
  }

  /// Compares the cells at two offsets, on the scale that `find_superpixels` takes.
  float contrast(Index a, Index b) const {
    constexpr float levels_per_unit = 4;
    return levels_per_unit * distance(features_.colors, a, b);
  }

  /// Fits each superpixel's Gaussian and its histogram of classes.
  void describe(const BlobRuns<Label>& superpixels) {
    // Differences of this size in lightness, a, b and texture should not separate regions.
    constexpr std::array<float, 4> noise = {2.5F, 1.2F, 1.2F, 0.3F};
    const auto& [lightness, a, b] = features_.colors;
    gaussians_ = fit_region_gaussians<4>(superpixels, {&lightness, &a, &b, &features_.texture},
                                         rgb().coverage, noise);
    perimeters_.assign(superpixels.blob_count(), 0);
    histograms_.assign(superpixels.blob_count(), {});
    superpixels.for_each([&](const auto& run) {
      for (int x = run.begin; x < run.end; ++x) ++histograms_[run.blob][classes_(run.y, x)];
    });
  }

  Border contact(int a, int b, Index cell, Index other) {
    ++perimeters_[a];
    ++perimeters_[b];
    const auto mean = [=](const Plane& plane) { return (plane[cell] + plane[other]) / 2; };
    return {1, mean(features_.edges), mean(features_.fine_edges), mean(features_.texture_edges)};
  }

  void absorb(int a, int b, const Border& border) {
    perimeters_[a] += perimeters_[b] - 2 * border.length;
    gaussians_[a].absorb(gaussians_[b]);
    for (std::size_t k = 0; k < most_classes; ++k) histograms_[a][k] += histograms_[b][k];
  }

  /// The cost is the log-likelihood that the merge loses, scaled by evidence from the border. At
  /// the default fineness, regions merge up to a cost of 1.
  double cost(int a, int b, const Border& border) const {
    const Appearance& first = gaussians_[a].gaussian;
    const Appearance& second = gaussians_[b].gaussian;
    const double fraction = first.weight / (first.weight + second.weight);
    // This is about the smaller region's size, in cells of a full grid.
    const auto size = static_cast<float>(fraction * second.weight) * cell_weight_;
    const double log_det =
        fraction * gaussians_[a].log_det + (1 - fraction) * gaussians_[b].log_det;
    const double dx = std::abs(first.mean(0) - second.mean(0));
    const double dy = std::abs(first.mean(1) - second.mean(1));
    const auto mean = [&border](float sum) { return sum / border.length; };

    // The loss is multiplied by (value / usual)^power for each factor. The powers were fitted to
    // human segmentations of photos. The offsets keep a factor from reaching 0.
    struct Factor {
      float value, usual, power;
    };
    const Factor factors[] = {
        {mean(border.edge) + 0.13F, 1.5F, 2.25F},
        {mean(border.fine_edge) + 0.15F, 1.5F, 0.6F},
        {mean(border.texture_edge) + 0.011F, 0.11F, 0.6F},
        {class_distance(a, b) + 0.08F, 1.67F, 0.85F},
        {size, 500, 0.33F},
        {border.length * std::sqrt(cell_weight_), 30, -0.8F},
        {border.length / std::min(perimeters_[a], perimeters_[b]), 0.25F, -0.28F}};
    // Regions of high variance lose little by any merge, so their loss counts for more. Regions
    // that lie one above the other are separate objects more often than those side by side.
    double exponent =
        variance_power * (log_det - usual_log_det) + vertical_power * (dy - dx) / (dy + dx + 1);
    FASTGMM_UNROLL
    for (const auto& [value, usual, power] : factors) exponent += power * std::log(value / usual);
    const double cost =
        gaussians_[a].loss(gaussians_[b]) * cell_weight_ * std::exp(exponent) / usual_loss;

    // The fitted cost drops small objects, as people do, but a robot may be looking for one. So a
    // strong edge between well-separated colors sets a lower bound.
    if (mean(border.edge) < strong_edge || size < min_object_cells) return cost;
    const double separation =
        fisher_criterion(first, second) / (object_separation * object_separation);
    return std::max(cost, separation * separation);
  }

 private:
  /// Its axes are x, y, lightness, a, b and texture.
  using Appearance = Gaussian<RegionGaussian<4>::dim>;
  using Histogram = std::array<float, most_classes>;

  /// The nats that a merge may lose if all its factors have their usual values.
  static constexpr double usual_loss = 2100;
  /// The usual log-determinant of a region's RegionGaussian.
  static constexpr double usual_log_det = 10;
  static constexpr double variance_power = 0.17;
  static constexpr double vertical_power = 0.4;
  /// This is twice the edge strength within texture.
  static constexpr float strong_edge = 2;
  // An object of this many cells is kept if its color is this many standard deviations away.
  static constexpr float min_object_cells = 10;
  static constexpr double object_separation = 3.5;
  /// It turns 0 / 0 into 0.
  static constexpr double epsilon = 1e-9;

  /// Returns the chi-squared distance of two regions' normalized histograms, from 0 to 2.
  float class_distance(int a, int b) const {
    const auto scale_a = static_cast<float>(1 / gaussians_[a].gaussian.weight);
    const auto scale_b = static_cast<float>(1 / gaussians_[b].gaussian.weight);
    // Four separate sums vectorize without reordering any addition.
    static_assert(most_classes % 4 == 0);
    float sums[4] = {};
    for (std::size_t first = 0; first < most_classes; first += 4) {
      for (std::size_t i = 0; i < 4; ++i) {
        const float p = histograms_[a][first + i] * scale_a;
        const float q = histograms_[b][first + i] * scale_b;
        sums[i] += (p - q) * (p - q) / (p + q + static_cast<float>(epsilon));
      }
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
  }

  /// Returns Fisher's criterion along the line between two mean colors: their squared distance,
  /// divided by the sum of the two variances along that line.
  static double fisher_criterion(const Appearance& a, const Appearance& b) {
    constexpr int first_color = position_axes;
    constexpr int last_color = first_color + 3;
    double length = 0;
    double spread = epsilon;
    for (int i = first_color; i < last_color; ++i) {
      const double gap = a.mean(i) - b.mean(i);
      length += gap * gap;
      for (int j = first_color; j < last_color; ++j) {
        spread += gap * (a.covariance(i, j) + b.covariance(i, j)) * (a.mean(j) - b.mean(j));
      }
    }
    return length * length / spread;
  }

  SimdLevel simd_;
  float cell_weight_;
  ColorFeatures features_;
  Image<Label> classes_;
  // These have one entry for each region. A perimeter leaves out the image's boundary.
  Buffer<RegionGaussian<4>> gaussians_;
  Buffer<Histogram> histograms_;
  Buffer<float> perimeters_;
};

}  // namespace fastgmm::detail
