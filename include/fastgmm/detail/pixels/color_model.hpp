// Questions about a ColorModel.
#pragma once

#include <algorithm>

#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm::detail {

/// The quantiles of each channel in ColorModel::light.
inline constexpr int light_quantiles = 64;

inline bool is_taught(const ColorModel& model, Label label) {
  return std::find(model.taught.begin(), model.taught.end(), label) != model.taught.end();
}

inline void copy_rivals(const ColorModel& model, Label label, Gaussians<3>& rivals) {
  rivals.clear();
  for (const Rival& rival : model.rivals) {
    if (rival.label == label) rivals.push_back(rival.color.cast<double>());
  }
}

/// A user can set every field, so a model is checked wherever it comes in.
inline void require_consistent(const ColorModel& model) {
  require_equal("the model's number of labels", model.labels.size(), model.mixture.size());
  require_at_least("the model's white", model.white, 0);
  for (const Label label : model.labels) {
    require_between("a label of the model", label, 0, no_label - 1);
  }
  require_between("the model's number of rivals", model.rivals.size(), 0, component_limit);
  for (const Rival& rival : model.rivals) {
    if (!is_taught(model, rival.label)) {
      throw_invalid_argument("the label of a rival", rival.label, "a taught one");
    }
    require_between("the weight of a rival", rival.color.weight, 0, 1e30);
    // A mixture's constructor checks the mean and the covariance.
    Mixture<float, 3>({{1, rival.color.mean, rival.color.covariance}});
  }
  if (!model.light.empty()) {
    require_equal("the model's number of light levels", model.light.size(), 3 * light_quantiles);
  }
  for (const float level : model.light) require_between("a light level", level, -1e30, 1e30);
}

}  // namespace fastgmm::detail
