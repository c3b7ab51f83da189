// Which pixels each component of a color model may claim.
#pragma once

#include <algorithm>

#include "fastgmm/detail/imgproc/elementwise.hpp"
#include "fastgmm/detail/model/scanner.hpp"
#include "fastgmm/detail/pixels/color_model.hpp"

namespace fastgmm::detail {

/// The Mahalanobis distance up to which a taught component claims pixels. A Gaussian in three
/// dimensions has 0.015% of its mass farther out.
inline constexpr double taught_reach = 4.5;

/// A pixel goes to the likeliest of the components that reach it and beat their label's rivals. It
/// keeps its buffers, so that a video frame allocates nothing.
class ColorRules {
 public:
  /// Starts on the components of `mixture`, which must outlive the use of the rules.
  void begin(const PackedMixture<float>& mixture) {
    mixture_ = &mixture;
    rules_.fallback = no_label;
    rules_.components.clear();
    contested_ = 0;
  }

  /// Adds the rule of the next component. `reach` is in standard deviations, and 0 sets no limit.
  void add(Label label, double reach) {
    LabelRule<float> rule{label};
    if (reach > 0) {
      // A limit on the Mahalanobis distance is a lower bound on the component's log density.
      const float peak = *mixture_->record(rules_.components.count());
      rule.gate =
          static_cast<float>(std::max<double>(peak - reach * reach / 2 * log2_e, rule.gate));
    }
    rules_.components.push_back(rule);
  }

  /// Sets the rivals of a label whose components have been added, each with a reach.
  void set_rivals(Label label, const Gaussians<3>& rivals) {
    if (rivals.empty()) return;
    const int row = contested_++;
    if (rivals_.size() <= row) rivals_.emplace_back();
    rivals_[row].set(rivals);
    for (LabelRule<float>& rule : rules_.components) {
      if (rule.label == label) rule.rival_row = row;
    }
  }

  /// Sets all the rules of a model whose mixture is not empty.
  void set(const ColorModel& model, double max_distance) {
    begin(packed(model.mixture));
    for (const Label label : model.labels) {
      add(label, is_taught(model, label) ? taught_reach : max_distance);
    }
    for (const Label label : model.taught) {
      copy_rivals(model, label, gathered_);
      set_rivals(label, gathered_);
    }
  }

  /// Fills the tile's `argmax.label`.
  void label(SimdLevel simd, ScannedTile<float>& tile) const {
    float* row = tile.rivals.resize(contested_ * row_stride);
    for (int i = 0; i < contested_; ++i, row += row_stride) {
      const PackedMixture<float>& rivals = rivals_[i].packed();
      tile.label<3>(simd, rivals);
      const auto offset = static_cast<float>(rivals.offset - mixture_->offset);
      set_elementwise(row, padded(tile.count), [offset, joint = tile.argmax.log_joint](Index j) {
        return joint[j] + offset;
      });
    }
    tile.label<3>(simd, *mixture_, &rules_);
  }

  void reserve(Index components) { rules_.components.reserve(components); }

 private:
  const PackedMixture<float>* mixture_ = nullptr;
  LabelRules<float> rules_;
  /// The number of labels that have rivals, which are the first of `rivals_`.
  int contested_ = 0;
  Buffer<PackedGaussians<3>> rivals_;
  Gaussians<3> gathered_;
};

}  // namespace fastgmm::detail
