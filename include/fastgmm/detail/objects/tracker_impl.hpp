// The definitions for vision/tracker.hpp. The work is in ObjectTracker.
#pragma once

#include <memory>
#include <utility>

#include "fastgmm/detail/objects/object_tracker.hpp"
#include "fastgmm/vision/cut_out.hpp"
#include "fastgmm/vision/tracker.hpp"

namespace fastgmm {

FASTGMM_API Tracker::Tracker(const ImageView& frame, const ImageView& mask)
    : state_(std::make_unique<detail::ObjectTracker>(frame, mask, false)) {}

FASTGMM_API Tracker::Tracker(const ImageView& frame, const Rect& box) {
  Image<std::uint8_t> mask = cut_out(frame, box).mask;
  const Rect inside = detail::intersection(box, frame);
  if (inside.width == 0) detail::throw_invalid_argument("the box holds no pixel of the frame");
  const auto marks = detail::ImageAccess::mask_channel(frame, detail::mask_view(mask));
  if (detail::marked_box(frame, marks).width == 0) detail::paint_box(inside, 255, mask);
  state_ = std::make_unique<detail::ObjectTracker>(frame, detail::mask_view(mask), true);
}

FASTGMM_API Tracker::Tracker(const Tracker& other)
    : state_(std::make_unique<detail::ObjectTracker>(other.state())) {}

FASTGMM_API Tracker::Tracker(Tracker&& other) noexcept = default;

FASTGMM_API Tracker& Tracker::operator=(Tracker other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

FASTGMM_API Tracker::~Tracker() = default;

FASTGMM_API const Track& Tracker::update(const ImageView& frame) { return state().update(frame); }

FASTGMM_API const Track& Tracker::track() const { return state().track(); }

FASTGMM_API detail::ObjectTracker& Tracker::state() const {
  if (!state_) detail::throw_invalid_argument("the Tracker was moved from, and has no state");
  return *state_;
}

}  // namespace fastgmm
