// What color says about regions: their pieces, and the cost of merging two.
#pragma once

#include "fastgmm/kernel/edges.hpp"
#include "fastgmm/vision/patch.hpp"
#include "fastgmm/vision/pieces.hpp"

namespace fastgmm::detail {

// Lengths are in cells. Colors are CIELAB times `lab_scale`, so about in the steps of a byte.
inline constexpr float lab_scale = 2.5F;
inline constexpr float color_blur = 0.6F;
inline constexpr float edge_blur = 1.2F;
inline constexpr float edge_surround = 8;
inline constexpr float edge_noise = 0.3F;
inline constexpr float color_class_gain = 0.015F;
inline constexpr float color_class_noise = 1.5F;
inline constexpr float lightness_noise = 2.4F;
inline constexpr float chroma_noise = 1.1F;
inline constexpr float detail_noise = 0.5F;
inline constexpr float texture_noise = 0.3F;

// A merge costs its loss times a power of each factor in `ColorCue::cost`.
inline constexpr float texture_blur = 2.5F;
inline constexpr float length_power = -0.83F;
inline constexpr float size_power = 0.35F;
inline constexpr float enclosure_power = -0.3F;
inline constexpr float edge_power = 2.5F;
inline constexpr float fine_edge_power = 0.5F;
inline constexpr float texture_edge_power = 0.6F;
inline constexpr float class_power = 0.58F;
inline constexpr float area_power = 0.16F;
inline constexpr float stacked_power = 0.5F;
inline constexpr float color_limit = 2000;
inline constexpr float distinct_gap = 5.0F;
inline constexpr float distinct_edge = 2.0F;
inline constexpr float distinct_area = 20.0F;

template <class = void>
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

  ColorCue(kernel::Path path, const Grid& grid, const ImageView& image)
      : cell_weight_(grid.cell_weight()),
        rgb_(path, grid,
             [pixels = PixelSource(image, ColorSpace::rgb, path)](int x, int y, int count,
                                                                  float* rows) {
               pixels.decode(Index{y} * pixels.image().width() + x, count, rows);
             }) {
    fill_holes(rgb_.coverage, rgb_.means);
    std::array<Plane, 3> lab = to_lab(path, white_level(image));
    for (std::size_t c = 0; c < 3; ++c) colors_[c] = kernel::blurred(path, lab[c], color_blur);
    texture_ = kernel::texture(path, lab[0], colors_[0], detail_noise);
    texture_edges_ =
        kernel::gradient_length<1>(path, {kernel::blurred(path, texture_, texture_blur)});
    fine_edges_ = kernel::edge_strength(path, lab, edge_surround / 2, edge_noise);
    const float further = std::sqrt(edge_blur * edge_blur - color_blur * color_blur);
    for (std::size_t c = 0; c < 3; ++c) kernel::blur(path, colors_[c], further, lab[c]);
    edges_ = kernel::edge_strength(path, lab, edge_surround, edge_noise);
  }

  const Shrunk<3>& rgb() const { return rgb_; }

  /// Each cell's class. `mixture` is where learning starts, and gets the result.
  const Image<Label>& classify(Mixture<float, 3>& mixture) {
    classes_ = classify_cells(colors_, rgb_.coverage, color_class_noise, color_class_gain, mixture);
    return classes_;
  }

  float contrast(Index a, Index b) const {
    constexpr float steps_per_unit = 4;
    return steps_per_unit * distance(colors_, a, b);
  }

  void describe(const Runs<Label>& pieces) {
    patches_ =
        fit_patches<4>(pieces, {&colors_[0], &colors_[1], &colors_[2], &texture_}, rgb_.coverage,
                       {lightness_noise, chroma_noise, chroma_noise, texture_noise});
    perimeters_.resize(pieces.blob_count());
    histograms_.resize(pieces.blob_count());
    pieces.for_each([&](int piece, Label, int begin, int end, int y) {
      for (int x = begin; x < end; ++x) ++histograms_[piece][classes_(y, x)];
    });
  }

  Border contact(int a, int b, Index cell, Index other) {
    ++perimeters_[a];
    ++perimeters_[b];
    const auto mean = [=](const Plane& plane) { return (plane[cell] + plane[other]) / 2; };
    return {1, mean(edges_), mean(fine_edges_), mean(texture_edges_)};
  }

  void absorb(int a, int b, const Border& border) {
    perimeters_[a] += perimeters_[b] - 2 * border.length;
    patches_[a].absorb(patches_[b]);
    for (std::size_t k = 0; k < most_classes; ++k) histograms_[a][k] += histograms_[b][k];
  }

  /// 1 at the default limit.
  double cost(int a, int b, const Border& border) const {
    const Gaussian<6>& first = patches_[a].gaussian;
    const Gaussian<6>& second = patches_[b].gaussian;
    const double share = first.weight / (first.weight + second.weight);
    const double size = share * second.weight * cell_weight_;
    const double area = share * patches_[a].area + (1 - share) * patches_[b].area;
    const double across = std::abs(first.mean(0) - second.mean(0));
    const double down = std::abs(first.mean(1) - second.mean(1));
    const float edge = border.edge / border.length;
    const float factors[] = {static_cast<float>(size) / 500,
                             border.length * static_cast<float>(std::sqrt(cell_weight_)) / 30,
                             4 * border.length / std::min(perimeters_[a], perimeters_[b]),
                             (edge + 0.13F) / 1.5F,
                             (border.fine_edge / border.length + 0.15F) / 1.5F,
                             (border.texture_edge / border.length + 0.011F) / 0.11F,
                             class_distance(a, b) * 0.6F + 0.05F};
    const float powers[] = {size_power,      length_power,       enclosure_power, edge_power,
                            fine_edge_power, texture_edge_power, class_power};
    double exponent =
        area_power * (area - 10) + stacked_power * (down - across) / (down + across + 1);
    for (int i = 0; i < 7; ++i) exponent += powers[i] * std::log(factors[i]);
    const double cost =
        patches_[a].loss(patches_[b]) * cell_weight_ * std::exp(exponent) / color_limit;
    if (edge < distinct_edge || size < distinct_area) return cost;
    const double gap = squared_gap(first, second) / (distinct_gap * distinct_gap);
    return std::max(cost, gap * gap);
  }

 private:
  using Histogram = std::array<float, most_classes>;

  std::array<Plane, 3> to_lab(kernel::Path path, float white) const {
    std::array<Plane, 3> lab = rgb_.means;
    alignas(64) float rows[3 * kernel::row_stride] = {};
    // Margins are converted along with the cells.
    const Index stride = lab[0].stride();
    const Index end = (lab[0].height() + 1) * stride;
    for (Index first = -stride - 1; first < end; first += kernel::tile_points) {
      const auto count = static_cast<int>(std::min<Index>(kernel::tile_points, end - first));
      float* row = rows;
      for (Plane& plane : lab)
        std::copy_n(&plane[first], count, std::exchange(row, row + kernel::row_stride));
      kernel::ConvertColors job{rows, count, white, true};
      kernel::run(path, job);
      for (float& value : rows) value *= lab_scale;
      row = rows;
      for (Plane& plane : lab)
        std::copy_n(std::exchange(row, row + kernel::row_stride), count, &plane[first]);
    }
    return lab;
  }

  /// The chi-squared distance of two regions' shares of each class, from 0 to 2.
  float class_distance(int a, int b) const {
    const auto per_a = static_cast<float>(1 / patches_[a].gaussian.weight);
    const auto per_b = static_cast<float>(1 / patches_[b].gaussian.weight);
    // Separate sums let -O2 vectorize.
    float sums[4] = {};
    for (std::size_t first = 0; first < most_classes; first += 4) {
      for (std::size_t i = 0; i < 4; ++i) {
        const float p = histograms_[a][first + i] * per_a;
        const float q = histograms_[b][first + i] * per_b;
        sums[i] += (p - q) * (p - q) / (p + q + 1e-9F);
      }
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
  }

  /// The squared gap between two mean colors, over the sum of the variances along it.
  static double squared_gap(const Gaussian<6>& a, const Gaussian<6>& b) {
    double length = 0;
    double spread = 1e-9;
    for (int i = 2; i < 5; ++i) {
      const double gap = a.mean(i) - b.mean(i);
      length += gap * gap;
      for (int j = 2; j < 5; ++j) {
        spread += gap * (a.covariance(i, j) + b.covariance(i, j)) * (a.mean(j) - b.mean(j));
      }
    }
    return length * length / spread;
  }

  double cell_weight_;
  Shrunk<3> rgb_;
  std::array<Plane, 3> colors_;
  Plane texture_;
  Plane edges_;
  Plane fine_edges_;
  Plane texture_edges_;
  Image<Label> classes_;
  List<Patch<4>> patches_;
  List<Histogram> histograms_;
  /// Without the edge of the image.
  List<float> perimeters_;
};

}  // namespace fastgmm::detail
