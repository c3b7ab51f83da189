#pragma once

#include <algorithm>
#include <vector>

#include "fastgmm/model/mixture.hpp"
#include "fastgmm/vision/color_space.hpp"
#include "fastgmm/vision/image_view.hpp"
#include "fastgmm/vision/labels.hpp"

namespace fastgmm {

struct ColorModel {
  ColorSpace space = ColorSpace::rgb;
  Mixture<float, 3> mixture;
  /// Each component's label.
  std::vector<Label> labels;
  /// The labels that a Segmenter was taught. Their components claim only nearby colors.
  std::vector<Label> taught;
  /// Full scale in the mixture's units: 255, 65535 or 1. An RGB image of another depth is scaled to
  /// match. 0 takes every image as it is.
  float white = 0;
};

struct Segmentation {
  Image<Label> labels;
  ColorModel model;
};

namespace detail {

inline bool is_taught(const ColorModel& model, Label label) {
  return std::find(model.taught.begin(), model.taught.end(), label) != model.taught.end();
}

inline void require_consistent(const ColorModel& model) {
  require_equal("the model's number of labels", model.labels.size(), model.mixture.size());
  require_at_least("the model's white", model.white, 0);
  for (const Label label : model.labels) {
    require_between("a label of the model", label, 0, no_label - 1);
  }
}

}  // namespace detail
}  // namespace fastgmm
