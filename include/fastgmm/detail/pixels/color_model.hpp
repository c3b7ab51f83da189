// Questions about a ColorModel.
#pragma once

#include <algorithm>

#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm::detail {

inline bool is_taught(const ColorModel& model, Label label) {
  return std::find(model.taught.begin(), model.taught.end(), label) != model.taught.end();
}

/// A user can set every field, so a model is checked wherever it comes in.
inline void require_consistent(const ColorModel& model) {
  require_equal("the model's number of labels", model.labels.size(), model.mixture.size());
  require_at_least("the model's white", model.white, 0);
  for (const Label label : model.labels) {
    require_between("a label of the model", label, 0, no_label - 1);
  }
}

}  // namespace fastgmm::detail
