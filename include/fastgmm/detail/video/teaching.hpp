// Learns the colors of an object that the user points out, against those of the rest of the frame.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "fastgmm/detail/objects/masks.hpp"
#include "fastgmm/detail/objects/outline.hpp"
#include "fastgmm/detail/objects/tuning.hpp"
#include "fastgmm/detail/pixels/color_learner.hpp"
#include "fastgmm/detail/video/lesson.hpp"
#include "fastgmm/vision/cut_out.hpp"

namespace fastgmm::detail {

/// Widens a color, since an object looks a little brighter, darker or noisier wherever it goes.
inline void allow_for_change(ColorSpace space, const CovarianceFloor& floor,
                             Gaussian<3>& gaussian) {
  // These standard deviations are a share of the brightness, and a number of quantization steps.
  constexpr double brightness = 0.04;
  constexpr double steps = 1.5;
  Gaussian<3> darker = gaussian;
  relight(space, Color::Constant(1 - brightness), darker);
  const Color change = darker.mean - gaussian.mean;
  gaussian.covariance += change * change.transpose();
  // A quantization variance is step² / 12. The steps of chromaticity are wide already.
  if (space == ColorSpace::chromaticity) return;
  for (int c = 0; c < 3; ++c) {
    gaussian.covariance(c, c) += 12 * steps * steps * floor.quantization_variance[c];
  }
}

/// Learns from one frame and its mask, which must outlive it.
class Teacher {
 public:
  /// Colors are in units where full scale is `white`.
  Teacher(const ImageView& frame, const ImageView& mask, ColorSpace space, float white)
      : frame_(frame),
        marks_(ImageAccess::mask_channel(frame, mask)),
        space_(space),
        white_(white),
        left_out_(frame.height(), frame.width()) {}

  /// The colors under the mask, with the rivals that the rest of the frame gives them.
  Lesson include(Label label) {
    tighten();
    Lesson lesson{label, marked_colors(), {}};
    set_object(lesson.colors);
    // Only the colors near the object's need a model, so a distinct object has no rivals.
    lesson.rivals = fit_where([](bool is_marked, bool is_near) { return !is_marked && is_near; });
    if (lesson.rivals.empty()) return lesson;
    const RatioCounts counts = count_ratios(lesson.rivals);
    const int threshold = best_threshold(counts);
    scale(lesson.rivals, threshold);
    // Against the classes, the label weighs as much as all that it marks.
    const auto marked_of = [&](const Histogram& histogram) {
      return std::accumulate(histogram.begin() + threshold, histogram.end(), 0.0);
    };
    const double factor = 1 + marked_of(counts.others) / std::max(marked_of(counts.marked), 1.0);
    for (Gaussians<3>* side : {&lesson.colors, &lesson.rivals}) {
      for (Gaussian<3>& color : *side) color.weight *= factor;
    }
    return lesson;
  }

  /// Rivals that are just strong enough to take the pixels under the mask from a label.
  Lesson exclude(const Lesson& known) {
    Lesson lesson{known.label, {}, marked_colors()};
    set_object(known.colors);
    const Histogram marked = count_ratios(lesson.rivals).marked;
    // A stroke may stray onto the object.
    double spared = 0.05 * std::accumulate(marked.begin(), marked.end(), 0.0);
    int bin = bins - 1;
    while (bin > even_bin && (spared -= marked.data()[bin]) >= 0) --bin;
    scale(lesson.rivals, bin + 1);
    return lesson;
  }

 private:
  // Bin b counts the pixels whose log ratio is above (b - even_bin) × bin_width, up to the next.
  static constexpr int bins = 128;
  static constexpr int even_bin = bins / 2;
  static constexpr float bin_width = 0.25F;
  using Histogram = std::array<double, bins>;

  struct RatioCounts {
    Histogram marked{};
    Histogram others{};
  };

  /// Replaces a loose mask with the object that is cut out of it, if one stands out.
  void tighten() {
    const Rect box = marked_box(frame_, marks_);
    if (box.width == 0 || follows_edges(frame_, marks_, box)) return;
    for (int y = 0; y < frame_.height(); ++y) {
      set_elementwise(&left_out_(y, 0), frame_.width(), [marks = marks_.row(y)](Index x) {
        return static_cast<std::uint8_t>(marks[x] == 0);
      });
    }
    tight_ = cut_out(frame_, box, {{}, mask_view(left_out_)}).mask;
    const Channel tight = ImageAccess::mask_channel(frame_, mask_view(tight_));
    if (marked_box(frame_, tight).width > 0) marks_ = tight;
  }

  Gaussians<3> marked_colors() {
    Gaussians<3> colors = fit_where([](bool is_marked, bool /*is_near*/) { return is_marked; });
    if (colors.empty()) {
      throw_invalid_argument("the mask marks no usable pixel, but must mark at least one");
    }
    return colors;
  }

  void set_object(const Gaussians<3>& colors) {
    ratio_.object.set(colors);
    rules_.begin(ratio_.object.packed());
    for (int k = 0; k < colors.count(); ++k) rules_.add(0, taught_reach);
  }

  /// Calls `visit(tile, marks)` for each tile of the frame. `marks` is the mask at its pixels, and
  /// its labels are `no_label` beyond the reach of the object's colors.
  template <class Visit>
  void scan(const Visit& visit) {
    const PixelSource pixels = PixelSource(frame_, space_).in_units(white_);
    scanner_.scan(executor_, pixels, 0, [&](ScannedTile<float>& tile) {
      std::uint8_t marks[tile_points];
      for_each_row_part(tile.first, tile.count, frame_.width(),
                        [&](int x, int y, int length, int lane) {
                          std::copy_n(marks_.row(y) + x, length, marks + lane);
                        });
      if (ratio_.object.packed().size > 0) {
        rules_.label(executor_.simd, tile);
      } else {
        std::fill_n(tile.argmax.label, tile.count, no_label);
      }
      visit(tile, marks);
    });
  }

  /// Fits the pixels for which `takes(it is marked, it is near the object's colors)` holds.
  template <class Takes>
  Gaussians<3> fit_where(const Takes& takes) {
    Index taken = 0;
    scan([&](ScannedTile<float>& tile, const std::uint8_t* marks) {
      std::uint8_t* left_out = left_out_.data() + tile.first;
      set_elementwise(left_out, tile.count, [&](Index i) {
        return static_cast<std::uint8_t>(!takes(marks[i] != 0, tile.argmax.label[i] != no_label));
      });
      tile.mark_unusable(left_out, std::uint8_t{1});
      taken += std::count(left_out, left_out + tile.count, 0);
    });
    if (taken == 0) return {};
    const PixelSource pixels =
        PixelSource(frame_.ignoring(mask_view(left_out_)), space_).in_units(white_);
    std::array<double, 3> steps{};
    Population<3> side;
    learner_.adapt(color_input(pixels, pixels, steps), side);
    for (Gaussian<3>& color : side.gaussians) {
      color.weight *= static_cast<double>(taken) / static_cast<double>(pixels.size());
      allow_for_change(space_, learner_.floor(), color);
    }
    return side.gaussians;
  }

  /// Counts the pixels near the object's colors, by their log ratio against the rivals.
  RatioCounts count_ratios(const Gaussians<3>& rivals) {
    RatioCounts counts;
    ratio_.background.set(rivals);
    scan([&](ScannedTile<float>& tile, const std::uint8_t* marks) {
      alignas(64) float ratios[tile_points];
      ratio_.evaluate(executor_.simd, tile, ratios);
      for (int i = 0; i < tile.count; ++i) {
        if (tile.argmax.label[i] == no_label || !tile.is_usable(i)) continue;
        const float bin =
            clamped(Pack<float, 1>{ratios[i] / bin_width + even_bin}, 0, bins - 1).lanes;
        ++(marks[i] != 0 ? counts.marked : counts.others)[static_cast<std::size_t>(bin)];
      }
    });
    return counts;
  }

  /// The lowest bin that the label should take. That is the even one, unless a lower one gives a
  /// higher product of recall and precision. So an object keeps its colors even if the frame has
  /// more of them elsewhere, as it does with several like balls.
  static int best_threshold(const RatioCounts& counts) {
    double marked = 0;
    double all = 1;
    double best = 0;
    int best_bin = even_bin;
    for (int bin = bins - 1; bin >= 0; --bin) {
      marked += counts.marked.data()[bin];
      all += counts.marked.data()[bin] + counts.others.data()[bin];
      if (bin > even_bin || marked * marked / all <= best) continue;
      best = marked * marked / all;
      best_bin = bin;
    }
    return best_bin;
  }

  /// Weights the rivals so that they win below this bin.
  static void scale(Gaussians<3>& rivals, int bin) {
    for (Gaussian<3>& rival : rivals) {
      rival.weight *= std::exp(double{bin_width} * (bin - even_bin));
    }
  }

  const ImageView& frame_;
  Channel marks_;
  ColorSpace space_;
  float white_;
  Image<std::uint8_t> left_out_;
  Image<std::uint8_t> tight_;
  Executor executor_;
  Scanner<float> scanner_;
  FigureGroundLearner<3> learner_{2 * object_tuning::points};
  LikelihoodRatio<3> ratio_;
  ColorRules rules_;
};

}  // namespace fastgmm::detail
