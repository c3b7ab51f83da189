// What color says about regions: their superpixels, and the cost of merging two.
#pragma once

#include "fastgmm/detail/regions/color_features.hpp"
#include "fastgmm/detail/regions/oversegment.hpp"
#include "fastgmm/detail/regions/region_gaussian.hpp"

namespace fastgmm::detail {

/// A cue for RegionGraph.
class ColorCue {
 public:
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
        planes_(simd, grid, bands, pixels) {}

  const Downsampled<3>& rgb() const { return planes_.rgb; }

  /// Each cell's class. `mixture` is where learning starts, and gets the result.
  Image<Label> classify(Mixture<float, 3>& mixture) {
    // Finer than the classes of `segment`: a border that no class proposes is lost.
    constexpr double noise = 1;
    constexpr double min_gain = 0.008;
    classes_ = classify_cells(planes_.colors, rgb().coverage, noise, min_gain, mixture);
    Image<Label> classes = classes_;
    mark_blends(detail::blends(simd_, planes_.colors, planes_.fine_edges, clear_edge), classes);
    return classes;
  }

  float contrast(Index a, Index b) const {
    constexpr float steps_per_unit = 4;
    return steps_per_unit * distance(planes_.colors, a, b);
  }

  void describe(const BlobRuns<Label>& superpixels) {
    // Differences in lightness, a, b and texture that part nothing.
    constexpr std::array<float, 4> noise = {2.5F, 1.2F, 1.2F, 0.3F};
    const auto& [lightness, a, b] = planes_.colors;
    patches_ = fit_region_gaussians<4>(superpixels, {&lightness, &a, &b, &planes_.texture},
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
    return {1, mean(planes_.edges), mean(planes_.fine_edges), mean(planes_.texture_edges)};
  }

  void absorb(int a, int b, const Border& border) {
    perimeters_[a] += perimeters_[b] - 2 * border.length;
    patches_[a].absorb(patches_[b]);
    for (std::size_t k = 0; k < most_classes; ++k) histograms_[a][k] += histograms_[b][k];
  }

  /// 1 at the default limit.
  double cost(int a, int b, const Border& border) const {
    const Look& first = patches_[a].gaussian;
    const Look& second = patches_[b].gaussian;
    const double share = first.weight / (first.weight + second.weight);
    // About the smaller region's, in cells of a full grid.
    const auto size = static_cast<float>(share * second.weight) * cell_weight_;
    const double area = share * patches_[a].area + (1 - share) * patches_[b].area;
    const double across = std::abs(first.mean(0) - second.mean(0));
    const double down = std::abs(first.mean(1) - second.mean(1));
    const auto mean = [&border](float sum) { return sum / border.length; };

    // The loss is multiplied by (value / usual)^power for each factor. The powers are fitted to
    // people's segmentations of photos; the offsets keep a factor from reaching 0.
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
    // Busy regions lose little by any merge, so their loss counts for more. Things that lie one
    // above the other differ more often than things side by side.
    double exponent =
        busy_power * (area - usual_area) + stacked_power * (down - across) / (down + across + 1);
    FASTGMM_UNROLL
    for (const auto& [value, usual, power] : factors) exponent += power * std::log(value / usual);
    const double cost =
        patches_[a].loss(patches_[b]) * cell_weight_ * std::exp(exponent) / usual_loss;

    // People pass over small things, which a robot may be looking for.
    if (mean(border.edge) < clear_edge || size < least_object) return cost;
    const double gap = squared_gap(first, second) / (clear_gap * clear_gap);
    return std::max(cost, gap * gap);
  }

 private:
  /// Over x, y, lightness, a, b and texture.
  using Look = Gaussian<RegionGaussian<4>::dim>;
  using Histogram = std::array<float, most_classes>;

  /// In nats: what a merge may lose, if all its factors are usual.
  static constexpr double usual_loss = 2100;
  /// Of a patch.
  static constexpr double usual_area = 10;
  static constexpr double busy_power = 0.17;
  static constexpr double stacked_power = 0.4;
  /// Twice the edge strength of texture.
  static constexpr float clear_edge = 2;
  // An object of this many cells stays, if its color is this many standard deviations away.
  static constexpr float least_object = 10;
  static constexpr double clear_gap = 3.5;
  /// Makes 0 / 0 be 0.
  static constexpr double tiny = 1e-9;

  /// The chi-squared distance of two regions' shares of each class, from 0 to 2.
  float class_distance(int a, int b) const {
    const auto per_a = static_cast<float>(1 / patches_[a].gaussian.weight);
    const auto per_b = static_cast<float>(1 / patches_[b].gaussian.weight);
    // Separate sums let -O2 vectorize.
    static_assert(most_classes % 4 == 0);
    float sums[4] = {};
    for (std::size_t first = 0; first < most_classes; first += 4) {
      for (std::size_t i = 0; i < 4; ++i) {
        const float p = histograms_[a][first + i] * per_a;
        const float q = histograms_[b][first + i] * per_b;
        sums[i] += (p - q) * (p - q) / (p + q + static_cast<float>(tiny));
      }
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
  }

  /// The squared gap between two mean colors, over the sum of the variances along it.
  static double squared_gap(const Look& a, const Look& b) {
    constexpr int first_color = position_axes;
    constexpr int last_color = first_color + 3;
    double length = 0;
    double spread = tiny;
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
  ColorFeatures planes_;
  Image<Label> classes_;
  // For each region. A perimeter leaves out the edge of the image.
  Buffer<RegionGaussian<4>> patches_;
  Buffer<Histogram> histograms_;
  Buffer<float> perimeters_;
};

}  // namespace fastgmm::detail
