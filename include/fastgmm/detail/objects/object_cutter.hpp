// The steps of cut_out. As in Rother, Kolmogorov and Blake, "GrabCut: Interactive Foreground
// Extraction Using Iterated Graph Cuts", it learns two mixtures and takes a minimum cut, in turn.
#pragma once

#include <algorithm>
#include <optional>

#include "fastgmm/detail/imgproc/edges.hpp"
#include "fastgmm/detail/imgproc/min_cut.hpp"
#include "fastgmm/detail/objects/depth_cells.hpp"
#include "fastgmm/detail/objects/mask_upsampler.hpp"
#include "fastgmm/detail/objects/stroke_marks.hpp"
#include "fastgmm/detail/regions/blob_runs.hpp"

namespace fastgmm::detail {

class ObjectCutter {
 public:
  /// `depth` may be null. The arguments must outlive the cutter.
  ObjectCutter(const ImageView& image, const DepthView* depth, const Strokes& strokes)
      : image_(image), depth_view_(depth), strokes_(image, strokes) {}

  Image<std::uint8_t> cut(const Rect& given) {
    namespace tuned = object_tuning::cutting;
    require_at_least("the box's width", given.width, 0);
    require_at_least("the box's height", given.height, 0);
    Image<std::uint8_t> mask = Image<std::uint8_t>::Zero(image_.height(), image_.width());
    const Rect box = enclosing(intersection(given, image_), strokes_.object_box());
    if (box.width == 0) return mask;

    const Bounds bounds = with_open_sides(box, image_);
    window_.load(simd_, image_, bounds.grown(tuned::margin * bounds.size() + 3), tuned::cells);
    set_prior(bounds);
    // An outline's length grows as the root of the area, whose evidence must outweigh it.
    const float scale =
        std::sqrt(static_cast<float>(prior_.width() * prior_.height()) / tuned::cells);
    cut_.set_costs(simd_, window_.colors(),
                   {tuned::border_weight * scale, object_tuning::border_least,
                    object_tuning::border_tolerance});
    if (depth_) cut_.weaken_at_steps(simd_, depth_->heights.means[0]);
    iterate();
    if (!stands_out()) return mask;
    MaskUpsampler().write(simd_, image_, window_, object_, mask);
    erase_outside(bounds.within(image_), mask);
    strokes_.mark_pixels(image_, window_.rect, mask);
    return mask;
  }

 private:
  void set_prior(const Bounds& box) {
    namespace tuned = object_tuning::cutting;
    prior_ = rim_evidence(simd_, window_, box);
    strokes_.mark_cells(simd_, window_, prior_);
    cells_.select(window_.coverage(), [&](Index i) { return is_known_background(prior_[i]); });
    if (cells_.size() == 0) mark_outline();
    for (std::size_t c = 0; c < 3; ++c) {
      blur(simd_, window_.colors()[c], tuned::barrier_blur, smooth_[c]);
    }
    add_barrier_evidence(simd_, smooth_, tuned::color_noise, prior_);
    if (depth_view_ == nullptr) return;
    depth_.emplace(simd_, image_, *depth_view_, window_, prior_);
    add_barrier_evidence(simd_, depth_->heights.means, 2 * DepthCells::noise, prior_);
  }

  /// A box that holds the whole image leaves only the image's outline to stand for the background.
  void mark_outline() {
    for (int y = 0; y < prior_.height(); ++y) {
      const int step = y == 0 || y == prior_.height() - 1 ? 1 : std::max(prior_.width() - 1, 1);
      for (int x = 0; x < prior_.width(); x += step) {
        if (!is_known_object(prior_.row(y)[x])) prior_.row(y)[x] = -certain;
      }
    }
  }

  void iterate() {
    namespace tuned = object_tuning::cutting;
    // The first sides come from the prior alone, and leave its doubtful cells out.
    const auto start = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      const auto unsure = if_greater(at(prior_), at.all(-certain / 2), at.all(0.5F), at.all(0));
      at.set(sides_, if_greater(at(prior_), at.all(tuned::first_threshold), at.all(1), unsure));
      at.set(object_, if_greater(at(prior_), at.all(0), at.all(1), at.all(0)));
    };
    compute_planes(simd_, prior_, start, sides_, object_);
    for (int round = 0; round < tuned::rounds; ++round) {
      evidence_ = prior_;
      add_model(window_.color_axes(), window_.coverage(),
                {tuned::color_noise, tuned::color_noise, tuned::color_noise}, colors_);
      if (depth_) {
        add_model(depth_->axes(), depth_->heights.coverage,
                  {tuned::position_noise, tuned::position_noise, DepthCells::noise}, surfaces_);
      }
      cut_.solve(simd_, evidence_, tuned::iterations, object_tuning::cut_step, object_);
      keep_large_parts();
    }
  }

  /// Adapts a model to the present sides, and adds its evidence at the cells that have data.
  void add_model(const Axes<3>& axes, const Plane& coverage, const std::array<double, 3>& noise,
                 FigureGround<3>& model) {
    const auto adapt = [&](float side, Population<3>& population) {
      cells_.select(coverage, [&](Index i) { return sides_[i] == side; });
      learner_.adapt(CellPoints<3>(axes, cells_), noise, population);
      return static_cast<float>(cells_.size() + 1);
    };
    const float odds = adapt(1, model.object);
    const float against = adapt(0, model.background);
    if (!model.is_complete()) return;
    ratio_.set(model);
    ratios_.resize_like(prior_);
    // Where both sides have a color, the one with more cells of it is likelier.
    ratios_.fill(object_tuning::cutting::size_weight * std::log(odds / against));
    add_log_ratios<3>(simd_, ratio_, axes, 1, object_tuning::cutting::ratio_limit, tile_, ratios_);
    const auto add = [&](const auto& at) FASTGMM_INLINE_LAMBDA {
      at.set(evidence_, at(evidence_) + at(ratios_) * at(coverage));
    };
    apply_stencil(simd_, add, evidence_);
  }

  /// Sets the sides from the cut, without the parts that are small and have no stroke.
  void keep_large_parts() {
    Image<std::uint8_t> labels(object_.height(), object_.width());
    for (int y = 0; y < object_.height(); ++y) {
      set_elementwise(&labels(y, 0), object_.width(), [row = object_.row(y)](Index x) {
        return static_cast<std::uint8_t>(row[x] > 0.5F);
      });
    }
    const BlobRuns<std::uint8_t> parts(labels, {}, 0);
    Buffer<int> areas = parts.areas();
    const int largest = areas.empty() ? 0 : *std::max_element(areas.begin(), areas.end());
    parts.for_each([&](const auto& run) {
      const float* prior = prior_.row(run.y);
      if (std::any_of(prior + run.begin, prior + run.end, is_known_object)) {
        areas[run.blob] = largest;
      }
    });
    sides_.fill(0);
    parts.for_each([&](const auto& run) {
      const bool stays = areas[run.blob] >= object_tuning::cutting::least_part * largest;
      std::fill_n((stays ? sides_ : object_).row(run.y) + run.begin, run.length(), stays ? 1 : 0);
    });
    object_.extend();
    sides_.extend();
  }

  /// Whether the object has a stroke, or its outline follows edges. On a shaded wall, the colors in
  /// the middle of the box also make an object, but one without an outline.
  bool stands_out() const {
    const auto has_outline = [&](const Plane& gradient) {
      const float along = gradient.mean_where([&](Index i) {
        return sides_[i] != sides_[i + 1] || sides_[i] != sides_[i + sides_.stride()];
      });
      return along > object_tuning::cutting::least_edge * gradient.mean();
    };
    return strokes_.object_box().width > 0 || has_outline(gradient_magnitude(simd_, smooth_)) ||
           (depth_ && has_outline(gradient_magnitude(simd_, depth_->heights.means)));
  }

  /// A cell on the box's rim also has pixels outside it.
  void erase_outside(const Rect& box, Image<std::uint8_t>& mask) const {
    const auto [x, y, width, height] = window_.rect;
    const int right = box.x + box.width;
    const int bottom = box.y + box.height;
    paint_box({x, y, width, box.y - y}, 0, mask);
    paint_box({x, bottom, width, y + height - bottom}, 0, mask);
    paint_box({x, y, box.x - x, height}, 0, mask);
    paint_box({right, y, x + width - right, height}, 0, mask);
  }

  SimdLevel simd_ = widest_simd();
  const ImageView& image_;
  const DepthView* depth_view_;
  StrokeMarks strokes_;

  Window window_;
  std::optional<DepthCells> depth_;
  /// The window's colors, blurred.
  std::array<Plane, 3> smooth_;
  Plane prior_;
  Plane ratios_;
  Plane evidence_;
  /// The relaxed cut, which is above 1/2 on the object.
  Plane object_;
  /// The cells to learn from: 1 for the object, and 0 for the background.
  Plane sides_;

  FigureGround<3> colors_;
  FigureGround<3> surfaces_;
  FigureGroundLearner<3> learner_;
  LikelihoodRatio<3> ratio_;
  MinCut cut_;
  CellList cells_;
  ScannedTile<float> tile_;
};

}  // namespace fastgmm::detail
