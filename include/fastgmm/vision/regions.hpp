// Connected regions: split by a mixture's classes, then merge in space.
#pragma once

#include "fastgmm/detail/regions/border_refinement.hpp"
#include "fastgmm/detail/regions/depth_cost.hpp"
#include "fastgmm/detail/regions/region_graph.hpp"
#include "fastgmm/detail/regions/region_statistics.hpp"

namespace fastgmm {

struct RegionOptions {
  /// Above 1 gives more and smaller regions, and below 1 fewer. From 0.01 to 100.
  double fineness = 1;
  /// They share the passes over the pixels of a large image, and change no result.
  int threads = 1;
};

namespace detail {

/// The stages, in the order in which they end.
enum class RegionStage { grid, classes, pieces, merges, borders, statistics };

/// `Deferred` makes its parts depend on a template parameter, so they compile only where used.
template <bool WithDepth, class Deferred = void>
class RegionFinder {
 public:
  /// `depth` is null unless `WithDepth`.
  RegionFinder(const ImageView& image, const DepthView* depth, const RegionOptions& options,
               SimdLevel simd = widest_simd())
      : image_(image),
        depth_(depth),
        pixels_(image, ColorSpace::rgb, simd),
        options_(options),
        simd_(simd),
        grid_(image.width(), image.height()) {
    require_between("fineness", options.fineness, 0.01, 100);
    require_between("threads", options.threads, 1, thread_limit);
    if constexpr (WithDepth) {
      require_equal("the depth's width", depth->width(), image.width());
      require_equal("the depth's height", depth->height(), image.height());
    }
  }

  /// Calls `ended(RegionStage)` after each stage.
  template <class Ended>
  Regions find(const RegionModel& start, const Ended& ended) const {
    Regions result{{}, {}, start};
    ThreadPool workers(options_.threads);
    const Bands bands(pixels_.size(), workers);
    ColorCue<Deferred> color(simd_, grid_, bands, pixels_);
    const auto& [red, green, blue] = color.rgb().means;
    const float noise = pixel_noise * white_level(image_);
    if constexpr (WithDepth) {
      SurfaceCue<Deferred> surface(simd_, grid_, bands, image_, *depth_, color);
      ended(RegionStage::grid);
      const auto classes =
          surface.classify(color.classify(result.model.colors), result.model.normals);
      const CellRegions<4> cells(merge_pieces(classes, surface, red, ended),
                                 {&red, &green, &blue, &surface.nearness()},
                                 {noise, noise, noise, SurfacePlanes<Deferred>::nearness_noise});
      sharpen(cells, bands, result.labels);
    } else {
      ended(RegionStage::grid);
      const auto classes = color.classify(result.model.colors);
      const CellRegions<3> cells(merge_pieces(classes, color, red, ended), {&red, &green, &blue},
                                 {noise, noise, noise});
      sharpen(cells, bands, result.labels);
    }
    // Pixels chose one by one, which leaves specks.
    Runs<RegionLabel> runs(result.labels, bands);
    absorb_specks(runs, least_piece(), grid_.cell_area());
    runs.write(result.labels, bands);
    ended(RegionStage::borders);
    result.regions.resize(static_cast<std::size_t>(runs.blob_count()));
    sum_pixels(result.labels, bands, pixels_, runs.blob_count(), result.regions.data());
    find_neighbors(runs, result.regions.data());
    if constexpr (WithDepth) fit_points(runs, bands, *depth_, result.regions.data());
    ended(RegionStage::statistics);
    return result;
  }

  Regions find(const RegionModel& start) const {
    return find(start, [](RegionStage) {});
  }

 private:
  /// In cells of a full grid. A Gaussian of fewer says little.
  static constexpr double piece_cells = 6;
  /// As a share of white.
  static constexpr float pixel_noise = 0.02F;

  int least_piece() const {
    return static_cast<int>(std::ceil(piece_cells / std::sqrt(grid_.cell_weight()) - 0.5));
  }

  template <class Cue, class Ended>
  Runs<Label> merge_pieces(const Image<Label>& classes, Cue& cue, const Plane& shape,
                           const Ended& ended) const {
    ended(RegionStage::classes);
    Runs<Label> pieces = find_pieces(classes, least_piece(), shape,
                                     [&cue](Index a, Index b) { return cue.contrast(a, b); });
    cue.describe(pieces);
    ended(RegionStage::pieces);
    // The number of regions then follows the fineness, roughly.
    const double limit = 1 / (options_.fineness * options_.fineness);
    RegionGraph<Cue>(pieces, shape, cue).merge(limit, pieces);
    ended(RegionStage::merges);
    return pieces;
  }

  template <int Channels>
  void sharpen(const CellRegions<Channels>& cells, const Bands& bands,
               Image<RegionLabel>& labels) const {
    const auto decode = [&](int x, int y, int count, float* rows) {
      pixels_.decode(Index{y} * image_.width() + x, count, rows);
      if constexpr (WithDepth) {
        SurfacePlanes<Deferred>::read_nearness(simd_, image_, *depth_, x, y, count,
                                               rows + nearness_row);
      }
    };
    labels.resize(image_.height(), image_.width());
    bands.for_each(grid_.y.cells, [&](const Band& band) {
      Sharpener<Channels> sharpener(simd_, grid_, cells);
      for (int row = band.first; row < band.last; ++row) sharpener.label(row, decode, labels);
    });
  }

  const ImageView& image_;
  const DepthView* depth_;
  PixelSource pixels_;
  RegionOptions options_;
  SimdLevel simd_;
  Grid grid_;
};

}  // namespace detail

/// On video, pass the last frame's `model` as `start`.
template <class Deferred = void>  // A template, so that only the files that call it compile it.
Regions segment_regions(const ImageView& image, const RegionOptions& options = {},
                        const RegionModel& start = {}) {
  return detail::RegionFinder<false, Deferred>(image, nullptr, options).find(start);
}

/// Also parts regions at jumps in depth and at creases. `depth` must be registered to `image`.
template <class Deferred = void>
Regions segment_regions(const ImageView& image, const DepthView& depth,
                        const RegionOptions& options = {}, const RegionModel& start = {}) {
  return detail::RegionFinder<true, Deferred>(image, &depth, options).find(start);
}

}  // namespace fastgmm
