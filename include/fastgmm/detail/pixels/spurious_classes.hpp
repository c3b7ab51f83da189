// Tells classes from artifacts: the blend along edges, and specks of noise. Both are real colors,
// and only the pixels around them show that they are not things.
#pragma once

#include <algorithm>
#include <array>

#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/detail/search/state.hpp"

namespace fastgmm::detail {

class ArtifactFinder {
 public:
  /// Sets `is_artifact` in each history. `sampled` indexes pixels that every component has some of.
  template <class Bench>
  void mark(Bench& bench, const PixelSource& pixels, const Buffer<Index>& sampled) {
    auto& population = bench.population;
    const Judge judge{bench.em.pack(population.gaussians), pixels, bench.em.executor.simd};
    list_members(judge, sampled);
    int classes = population.size();
    for (int k = 0; k < population.size(); ++k) {
      bool& is_artifact = population.histories[k].is_artifact;
      // A lower bar to stay than to become one, so that it does not flicker in video.
      const double bar = is_artifact ? 0.6 : 0.9;
      constexpr double heaviest = 0.25;
      is_artifact = population.gaussians[k].weight < heaviest &&
                    classes > bench.options.min_components && has_artifact_share(judge, k, bar);
      classes -= is_artifact ? 1 : 0;
    }
  }

  void reserve(Index components, Index sample_size) {
    counts_.reserve(components);
    members_.reserve(components * witnesses);
    owners_.reserve(sample_size);
    seen_.reserve(components);
  }

 private:
  /// A pixel, its eight neighbors, then opposite pairs farther out.
  static constexpr int ring = 8;
  static constexpr int patch = 21;
  static constexpr int offsets[patch][2] = {{0, 0},  {-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0},
                                            {-1, 1}, {0, 1},   {1, 1},  {-3, 0}, {3, 0},  {0, -3},
                                            {0, 3},  {-6, 0},  {6, 0},  {0, -6}, {0, 6},  {-12, 0},
                                            {12, 0}, {0, -12}, {0, 12}};
  /// As many patches as fill a tile.
  static constexpr int panel = tile_points / patch;
  /// In a texture most pixels lie between others, and one panel could all do so by chance.
  static constexpr int witnesses = 4 * panel;

  struct Judge {
    const PackedMixture<float>& mixture;
    const PixelSource& pixels;
    SimdLevel simd;
  };

  void label(const Judge& judge, const Index* indices, int count) {
    tile_.gather(judge.simd, judge.pixels, indices, count);
    tile_.label<3>(judge.simd, judge.mixture);
    tile_.mark_unusable(tile_.argmax.component, -1);
  }

  /// Up to `witnesses` pixels of each component, spread over the image.
  void list_members(const Judge& judge, const Buffer<Index>& sampled) {
    counts_.assign(judge.mixture.size, 0);
    owners_.resize(sampled.size());
    for (Index first = 0; first < sampled.size(); first += tile_points) {
      label(judge, sampled.data() + first,
            static_cast<int>(std::min<Index>(tile_points, sampled.size() - first)));
      std::copy_n(tile_.argmax.component, tile_.count, owners_.data() + first);
    }
    for (const int owner : owners_) ++counts_[owner];
    members_.resize(counts_.size() * witnesses);
    seen_.assign(counts_.size(), {0, 0});
    for (Index i = 0; i < sampled.size(); ++i) {
      auto& [passed, taken] = seen_[owners_[i]];
      if (passed++ * witnesses >= taken * counts_[owners_[i]] && taken < witnesses) {
        members_[owners_[i] * witnesses + taken++] = sampled[i];
      }
    }
  }

  /// Whether at least this share of k's pixels are artifacts. Most classes need only one panel.
  bool has_artifact_share(const Judge& judge, int k, double share) {
    const int count = static_cast<int>(seen_[k][1]);
    const ImageView& image = judge.pixels.image();
    constexpr int shortest_side = 8;
    if (count == 0 || std::min(image.width(), image.height()) < shortest_side) return false;
    int sound = 0;
    for (int first = 0; first < count; first += panel) {
      sound += count_sound(judge, &members_[k * witnesses + first], std::min(panel, count - first));
      if (count - sound < share * count) return false;
    }
    return true;
  }

  int count_sound(const Judge& judge, const Index* members, int count) {
    const int width = judge.pixels.image().width();
    const int height = judge.pixels.image().height();
    Index indices[tile_points] = {};
    for (int i = 0; i < count; ++i) {
      const Index member = members[i];
      for (int j = 0; j < patch; ++j) {
        const Index x = std::clamp<Index>(member % width + offsets[j][0], 0, width - 1);
        const Index y = std::clamp<Index>(member / width + offsets[j][1], 0, height - 1);
        indices[i * patch + j] = y * width + x;
      }
    }
    label(judge, indices, count * patch);
    int sound = 0;
    for (int i = 0; i < count; ++i) sound += is_speck(i * patch) || is_blend(i * patch) ? 0 : 1;
    return sound;
  }

  bool is_speck(int center) const {
    const int* labels = tile_.argmax.component + center;
    return std::count(labels + 1, labels + 1 + ring, labels[0]) == 0;
  }

  /// Lies between two other classes, in the image and in color.
  bool is_blend(int center) const {
    const int* labels = tile_.argmax.component + center;
    const auto color = [&](int j) {
      const float* at = tile_.rows.data() + center + j;
      return std::array<float, 3>{at[0], at[row_stride], at[2 * row_stride]};
    };
    constexpr int pairs[][2] = {{4, 5},   {2, 7},   {9, 10},  {11, 12},
                                {13, 14}, {15, 16}, {17, 18}, {19, 20}};
    return std::any_of(std::begin(pairs), std::end(pairs), [&](const int(&pair)[2]) {
      const int a = labels[pair[0]];
      const int b = labels[pair[1]];
      if (a == b || a == labels[0] || b == labels[0] || a < 0 || b < 0) return false;
      float span = 0;
      float along = 0;
      float away = 0;
      for (std::size_t c = 0; c < 3; ++c) {
        const float across = color(pair[1])[c] - color(pair[0])[c];
        const float offset = color(0)[c] - color(pair[0])[c];
        span += across * across;
        along += across * offset;
        away += offset * offset;
      }
      // How far off the line between the two it may lie, as a share of their distance.
      constexpr float stray = 0.1F;
      return along > 0 && along < span && away - along * along / span < stray * stray * span;
    });
  }

  ScannedTile<float> tile_;
  Buffer<int> owners_;
  Buffer<Index> counts_;
  Buffer<std::array<Index, 2>> seen_;
  Buffer<Index> members_;
};

}  // namespace fastgmm::detail
