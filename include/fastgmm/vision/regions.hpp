// Connected regions: split by a mixture's classes, then merge in space.
#pragma once

#include "fastgmm/vision/region.hpp"
#include "fastgmm/vision/region_graph.hpp"
#include "fastgmm/vision/sharpen.hpp"
#include "fastgmm/vision/surface_cue.hpp"

namespace fastgmm {

struct RegionOptions {
  /// Above 1 gives more and smaller regions, and below 1 fewer. From 0.01 to 100.
  double fineness = 1;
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
               kernel::Path path = kernel::widest_path())
      : image_(image), depth_(depth), path_(path), grid_(image.width(), image.height()) {
    require_between("fineness", options.fineness, 0.01, 100);
    if constexpr (WithDepth) {
      require_equal("the depth's width", depth->width(), image.width());
      require_equal("the depth's height", depth->height(), image.height());
    }
    // The number of regions then follows the fineness, roughly.
    limit_ = 1 / (options.fineness * options.fineness);
  }

  /// Calls `ended(RegionStage)` after each stage.
  template <class Ended>
  Regions find(const RegionModel& start, const Ended& ended) const {
    Regions result{{}, {}, start};
    ColorCue<Deferred> color(path_, grid_, image_);
    const auto& [red, green, blue] = color.rgb().means;
    const float noise = pixel_noise * white_level(image_);
    if constexpr (WithDepth) {
      SurfaceCue<Deferred> surface(path_, grid_, image_, *depth_, color);
      ended(RegionStage::grid);
      const auto classes =
          surface.classify(color.classify(result.model.colors), result.model.normals);
      sharpen(Sharpener<4>(grid_, merge_pieces(classes, surface, red, ended),
                           {&red, &green, &blue, &surface.nearness()},
                           {noise, noise, noise, SurfacePlanes<Deferred>::nearness_noise}),
              result.labels);
    } else {
      ended(RegionStage::grid);
      const auto classes = color.classify(result.model.colors);
      sharpen(Sharpener<3>(grid_, merge_pieces(classes, color, red, ended), {&red, &green, &blue},
                           {noise, noise, noise}),
              result.labels);
    }
    const Runs<RegionLabel> runs = connect(result.labels);
    ended(RegionStage::borders);
    describe(runs, result);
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
    RegionGraph<Cue>(pieces, shape, cue).merge(limit_, pieces);
    ended(RegionStage::merges);
    return pieces;
  }

  template <int Channels>
  void sharpen(Sharpener<Channels> sharpener, Image<RegionLabel>& labels) const {
    const PixelSource pixels(image_, ColorSpace::rgb, path_);
    const auto decode = [&](int x, int y, int count, float* rows) {
      pixels.decode(Index{y} * image_.width() + x, count, rows);
      if constexpr (WithDepth) {
        SurfacePlanes<Deferred>::read_nearness(path_, image_, *depth_, x, y, count,
                                               rows + 4 * kernel::row_stride);
      }
    };
    sharpener.label(path_, decode, labels);
  }

  /// Pixels chose one by one, which leaves specks. Each joins a region that it touches.
  Runs<RegionLabel> connect(Image<RegionLabel>& labels) const {
    Runs<RegionLabel> runs(labels);
    const double cell_area = grid_.x.cell_side() * grid_.y.cell_side();
    SmallBlobs specks(solid_areas(runs, std::sqrt(cell_area)),
                      static_cast<int>(least_piece() * cell_area));
    runs.for_each_contact([&](int a, int b, int, int, int, bool) { specks.offer(a, b); });
    specks.apply(runs);
    runs.write(labels);
    return runs;
  }

  void describe(const Runs<RegionLabel>& runs, Regions& result) const {
    const std::vector<LabelStatistics> statistics = label_statistics(result.labels, image_);
    result.regions.resize(statistics.size());
    for (std::size_t i = 0; i < statistics.size(); ++i) {
      static_cast<LabelStatistics&>(result.regions[i]) = statistics[i];
    }
    find_neighbors(runs, result.regions.data());
    if constexpr (WithDepth) fit_points(runs, *depth_, result.regions.data());
  }

  const ImageView& image_;
  const DepthView* depth_;
  kernel::Path path_;
  Grid grid_;
  double limit_ = 1;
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
