// The definitions for vision/segmenter.hpp. The work is in VideoSegmenter.
#pragma once

#include <memory>
#include <utility>

#include "fastgmm/detail/video/video_segmenter.hpp"
#include "fastgmm/vision/segmenter.hpp"

namespace fastgmm {

FASTGMM_API Segmenter::Segmenter() : Segmenter(SegmentOptions()) {}

FASTGMM_API Segmenter::Segmenter(const SegmentOptions& options)
    : Segmenter(ColorModel{options.color_space, {}, {}, {}}, options) {}

FASTGMM_API Segmenter::Segmenter(const ColorModel& model, const SegmentOptions& options)
    : state_(std::make_unique<detail::VideoSegmenter>(model, options)) {}

FASTGMM_API Segmenter::Segmenter(const Segmenter& other)
    : state_(std::make_unique<detail::VideoSegmenter>(other.state())) {}

FASTGMM_API Segmenter::Segmenter(Segmenter&& other) noexcept = default;

FASTGMM_API Segmenter& Segmenter::operator=(Segmenter other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

FASTGMM_API Segmenter::~Segmenter() = default;

FASTGMM_API const Segmentation& Segmenter::update(const ImageView& frame) {
  return state().update(frame);
}

FASTGMM_API Label Segmenter::teach(const ImageView& frame, const ImageView& mask) {
  return state().teach(frame, mask);
}

FASTGMM_API void Segmenter::teach(const ImageView& frame, const ImageView& mask, Label label) {
  state().teach(frame, mask, label);
}

FASTGMM_API void Segmenter::exclude(const ImageView& frame, const ImageView& mask, Label label) {
  state().exclude(frame, mask, label);
}

FASTGMM_API void Segmenter::forget(Label label) { state().forget(label); }
FASTGMM_API void Segmenter::freeze(bool frozen) { state().is_frozen = frozen; }
FASTGMM_API bool Segmenter::frozen() const { return state().is_frozen; }
FASTGMM_API void Segmenter::reset() { state().reset(); }
FASTGMM_API const ColorModel& Segmenter::model() const { return state().model(); }

FASTGMM_API detail::VideoSegmenter& Segmenter::state() const {
  if (!state_) detail::throw_invalid_argument("the Segmenter was moved from, and has no state");
  return *state_;
}

}  // namespace fastgmm
