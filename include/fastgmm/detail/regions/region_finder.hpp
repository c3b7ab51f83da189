// The pipeline of region segmentation. It downsamples the image to a grid, classifies the cells
// with a mixture, takes the connected components of the classes as superpixels, merges those
// greedily, and refines the borders at full resolution.
#pragma once

#include <cmath>
#include <vector>

#include "fastgmm/detail/regions/border_refinement.hpp"
#include "fastgmm/detail/regions/color_cost.hpp"
#include "fastgmm/detail/regions/depth_cost.hpp"
#include "fastgmm/detail/regions/region_graph.hpp"
#include "fastgmm/detail/regions/region_statistics.hpp"

namespace fastgmm::detail {

/// The stages of the pipeline, in order. The benchmark times each.
enum class RegionStage { grid, classes, superpixels, merges, borders, statistics };

struct FoundRegions {
  Image<RegionLabel> labels;
  // These have one entry for each region. Without depth, `points` is empty.
  Buffer<LabelMoments> moments;
  Buffer<std::vector<RegionLabel>> neighbors;
  Buffer<Component<float, 3>> points;
};

template <bool WithDepth>
class RegionFinder {
 public:
  /// With depth, `depth` must have the image's size and outlive the finder. Without, it is null.
  RegionFinder(const ImageView& image, const DepthView* depth, double fineness, int threads,
               SimdLevel simd = widest_simd())
      : pixels_(image, ColorSpace::rgb, simd),
        depth_(depth),
        grid_(image.width(), image.height()),
        // With this power, the number of regions is roughly proportional to the fineness.
        max_cost_(1 / (fineness * fineness)),
        threads_(threads),
        simd_(simd) {}

  /// Learning starts from the two mixtures, and updates them. `finished(RegionStage)` is called
  /// after each stage.
  template <class Finished>
  FoundRegions find(Mixture<float, 3>& colors, Mixture<float, 3>& normals,
                    const Finished& finished) const {
    FoundRegions found;
    ThreadPool workers(threads_);
    const Bands bands(pixels_.size(), workers);
    ColorCue color(simd_, grid_, bands, pixels_);
    const auto& [red, green, blue] = color.rgb().means;
    const float noise = pixel_noise * white_level(image());
    if constexpr (WithDepth) {
      DepthCue depth(simd_, grid_, bands, image(), *depth_, color);
      finished(RegionStage::grid);
      const auto classes = depth.classify(color.classify(colors), normals);
      const CellRegions<4> cells(merge_superpixels(classes, depth, red, finished),
                                 {&red, &green, &blue, &depth.inverse_depth()},
                                 {noise, noise, noise, DepthFeatures::inverse_depth_noise});
      refine_borders(cells, bands, found.labels);
    } else {
      finished(RegionStage::grid);
      const auto classes = color.classify(colors);
      const CellRegions<3> cells(merge_superpixels(classes, color, red, finished),
                                 {&red, &green, &blue}, {noise, noise, noise});
      refine_borders(cells, bands, found.labels);
    }
    // Border pixels are classified independently, which leaves small components.
    BlobRuns<RegionLabel> regions(found.labels, bands);
    merge_small_components(regions, min_cells(), grid_.cell_area());
    regions.write(found.labels, bands);
    finished(RegionStage::borders);
    found.moments = region_moments(found.labels, regions.blob_count(), bands, pixels_);
    found.neighbors = region_neighbors(regions);
    if constexpr (WithDepth) found.points = region_points(regions, bands, *depth_);
    finished(RegionStage::statistics);
    return found;
  }

  FoundRegions find(Mixture<float, 3>& colors, Mixture<float, 3>& normals) const {
    return find(colors, normals, [](RegionStage) {});
  }

 private:
  /// The size of the smallest superpixel on a full grid. Fewer cells hardly determine a Gaussian.
  static constexpr double min_superpixel_cells = 6;
  /// The standard deviation of a pixel's noise, as a fraction of white.
  static constexpr float pixel_noise = 0.02F;

  const ImageView& image() const { return pixels_.image(); }

  /// The size of the smallest superpixel on this grid, which is lower for a tiny image.
  int min_cells() const {
    return static_cast<int>(std::ceil(min_superpixel_cells / std::sqrt(grid_.cell_weight()) - 0.5));
  }

  /// Returns the regions of the cells. `shape` is any plane of the grid.
  template <class Cue, class Finished>
  BlobRuns<Label> merge_superpixels(const Image<Label>& classes, Cue& cue, const Plane& shape,
                                    const Finished& finished) const {
    finished(RegionStage::classes);
    BlobRuns<Label> superpixels = find_superpixels(
        classes, min_cells(), shape, [&cue](Index a, Index b) { return cue.contrast(a, b); });
    cue.describe(superpixels);
    finished(RegionStage::superpixels);
    RegionGraph<Cue>(superpixels, shape, cue).merge(max_cost_, superpixels);
    finished(RegionStage::merges);
    return superpixels;
  }

  template <int Channels>
  void refine_borders(const CellRegions<Channels>& cells, const Bands& bands,
                      Image<RegionLabel>& labels) const {
    const auto decode = [&](int x, int y, int count, float* rows) {
      pixels_.decode(Index{y} * image().width() + x, count, rows);
      if constexpr (WithDepth) {
        DepthFeatures::read_inverse_depth(simd_, image(), *depth_, x, y, count,
                                          rows + inverse_depth_row);
      }
    };
    labels.resize(image().height(), image().width());
    bands.for_each(grid_.y.cells, [&](const Band& band) {
      BorderRefiner<Channels> refiner(simd_, grid_, cells);
      for (int row = band.first; row < band.last; ++row) refiner.label(row, decode, labels);
    });
  }

  PixelSource pixels_;
  const DepthView* depth_;
  Grid grid_;
  double max_cost_;
  int threads_;
  SimdLevel simd_;
};

}  // namespace fastgmm::detail
