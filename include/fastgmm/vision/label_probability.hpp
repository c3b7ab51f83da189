// Soft labels: the posterior probability of one label at each pixel.
#pragma once

#include "fastgmm/detail/support/compiler.hpp"
#include "fastgmm/vision/image_view.hpp"
#include "fastgmm/vision/labels.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm {

/// Computes the probability that each pixel has a label, which is the sum of the responsibilities
/// of that label's components. No limit on the distance from a class applies. A taught
/// label's rivals count against it as components would.
/// @param image The pixels, in any format.
/// @param model A model from segment() or from a Segmenter.
/// @param label The label to ask about. If no component has it, the result is all zero.
/// @param threads The most threads to use, from 1 to thread_limit. They change no result.
/// @return Values from 0 to 1, in an image of the same size. Ignored and non-finite pixels get 0.
/// @throws std::invalid_argument If `threads` is out of range, or the model is inconsistent, as
///   when it lacks a label for a component.
FASTGMM_API Image<float> label_probability(const ImageView& image, const ColorModel& model,
                                           Label label, int threads = 1);

}  // namespace fastgmm

#ifndef FASTGMM_COMPILED
#include "fastgmm/detail/pixels/label_probability_impl.hpp"
#endif
