// Tells real color classes from those made of mixed pixels along edges, or of isolated noise. Their
// colors are real, so only the neighboring pixels show that they are not objects.
#pragma once

#include <algorithm>
#include <array>

#include "fastgmm/detail/model/scanner.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"

namespace fastgmm::detail {

/// An image, and the mixture that labels its pixels on demand.
struct LabeledPixels {
  const PackedMixture<float>& mixture;
  const PixelSource& pixels;
  SimdLevel simd;
};

class SpuriousClassTest {
 public:
  /// Picks up to `most_probes` pixels of each class from `sampled`, spread over the image.
  void choose_probes(const LabeledPixels& image, const Buffer<Index>& sampled) {
    classes_.assign(image.mixture.size, {});
    labels_.resize(sampled.size());
    for (Index first = 0; first < sampled.size(); first += tile_points) {
      label(image, sampled.data() + first,
            static_cast<int>(std::min<Index>(tile_points, sampled.size() - first)));
      std::copy_n(tile_.argmax.component, tile_.count, labels_.data() + first);
    }
    for (const int k : labels_) ++classes_[k].sampled;
    probes_.resize(classes_.size() * most_probes);
    for (Index i = 0; i < sampled.size(); ++i) {
      ClassCounts& counts = classes_[labels_[i]];
      const bool is_due = counts.passed++ * most_probes >= counts.probes * counts.sampled;
      if (is_due && counts.probes < most_probes) {
        probes_[labels_[i] * most_probes + counts.probes++] = sampled[i];
      }
    }
  }

  /// Whether at least this share of class k's probes are mixed or isolated pixels. Most classes are
  /// found genuine after one batch.
  bool is_spurious(const LabeledPixels& image, int k, double share) {
    const int count = classes_[k].probes;
    const ImageView& view = image.pixels.image();
    constexpr int shortest_side = 8;
    if (count == 0 || std::min(view.width(), view.height()) < shortest_side) return false;
    int ordinary = 0;
    for (int first = 0; first < count; first += batch) {
      ordinary +=
          count_ordinary(image, &probes_[k * most_probes + first], std::min(batch, count - first));
      if (count - ordinary < share * count) return false;
    }
    return true;
  }

  void reserve(int components, Index sample_size) {
    tile_.reserve(components, 3);
    labels_.reserve(sample_size);
    classes_.reserve(components);
    probes_.reserve(components * most_probes);
  }

 private:
  /// A probe's stencil is its pixel, the eight neighbors, and then opposite pairs farther out.
  static constexpr int neighbors = 8;
  static constexpr int stencil = 21;
  static constexpr int offsets[stencil][2] = {
      {0, 0}, {-1, -1}, {0, -1}, {1, -1},  {-1, 0}, {1, 0},   {-1, 1},
      {0, 1}, {1, 1},   {-3, 0}, {3, 0},   {0, -3}, {0, 3},   {-6, 0},
      {6, 0}, {0, -6},  {0, 6},  {-12, 0}, {12, 0}, {0, -12}, {0, 12}};
  /// This many stencils fill a tile.
  static constexpr int batch = tile_points / stencil;
  /// In a texture most pixels lie between others, so one batch could look mixed by chance.
  static constexpr int most_probes = 4 * batch;

  struct ClassCounts {
    Index sampled = 0;
    Index passed = 0;
    int probes = 0;
  };

  void label(const LabeledPixels& image, const Index* indices, int count) {
    tile_.gather(image.simd, image.pixels, indices, count);
    tile_.label<3>(image.simd, image.mixture);
    tile_.mark_unusable(tile_.argmax.component, -1);
  }

  int count_ordinary(const LabeledPixels& image, const Index* probes, int count) {
    const int width = image.pixels.image().width();
    const int height = image.pixels.image().height();
    Index indices[tile_points] = {};
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < stencil; ++j) {
        const Index x = std::clamp<Index>(probes[i] % width + offsets[j][0], 0, width - 1);
        const Index y = std::clamp<Index>(probes[i] / width + offsets[j][1], 0, height - 1);
        indices[i * stencil + j] = y * width + x;
      }
    }
    label(image, indices, count * stencil);
    int ordinary = 0;
    for (int i = 0; i < count; ++i) {
      ordinary += is_isolated(i * stencil) || is_mixed(i * stencil) ? 0 : 1;
    }
    return ordinary;
  }

  /// Whether no neighbor shares the pixel's class. `center` is its lane.
  bool is_isolated(int center) const {
    const int* labels = tile_.argmax.component + center;
    return std::count(labels + 1, labels + 1 + neighbors, labels[0]) == 0;
  }

  /// Whether the pixel lies between two other classes, both in the image and in color.
  bool is_mixed(int center) const {
    const int* labels = tile_.argmax.component + center;
    const auto color = [&](int j) {
      const float* at = tile_.rows.data() + center + j;
      return Vector<float, 3>(at[0], at[row_stride], at[2 * row_stride]);
    };
    constexpr int opposites[][2] = {{4, 5},   {2, 7},   {9, 10},  {11, 12},
                                    {13, 14}, {15, 16}, {17, 18}, {19, 20}};
    return std::any_of(std::begin(opposites), std::end(opposites), [&](const int(&pair)[2]) {
      const int a = labels[pair[0]];
      const int b = labels[pair[1]];
      if (a == b || a == labels[0] || b == labels[0] || a < 0 || b < 0) return false;
      const Vector<float, 3> across = color(pair[1]) - color(pair[0]);
      const Vector<float, 3> offset = color(0) - color(pair[0]);
      const float span = across.squaredNorm();
      const float along = across.dot(offset);
      // It may lie this far off the line between the two, as a share of their distance.
      constexpr float tolerance = 0.1F;
      return along > 0 && along < span &&
             offset.squaredNorm() - along * along / span < tolerance * tolerance * span;
    });
  }

  ScannedTile<float> tile_;
  /// The class of each sampled pixel.
  Buffer<int> labels_;
  Buffer<ClassCounts> classes_;
  Buffer<Index> probes_;
};

}  // namespace fastgmm::detail
