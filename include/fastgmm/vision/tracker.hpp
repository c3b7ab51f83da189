// Follows one object's mask through video.
#pragma once

#include <memory>

#include "fastgmm/detail/support/compiler.hpp"
#include "fastgmm/vision/image_view.hpp"
#include "fastgmm/vision/track.hpp"

namespace fastgmm {
namespace detail {
class ObjectTracker;
}  // namespace detail

/// Follows an object from a mask or a box in one frame. Mixtures over position and color, for the
/// object and its surroundings, adapt to each frame. Trackers share nothing, so several can run on
/// one frame, each on its own thread if you like.
class Tracker {
 public:
  /// Starts from a mask.
  /// @param frame The first frame, in any format. It is not kept.
  /// @param mask A mono8 image of the frame's size, not zero on the object.
  /// @throws std::invalid_argument If the mask has another size or format, or marks no usable
  /// pixel.
  FASTGMM_API Tracker(const ImageView& frame, const ImageView& mask);

  /// Starts from the object that cut_out() finds in a box, or from all of the box if it finds none.
  /// @param frame The first frame, in any format. It is not kept.
  /// @param box Holds the whole object, with little to spare. It may pass the frame's edge.
  /// @throws std::invalid_argument If the box holds no usable pixel of the frame.
  FASTGMM_API Tracker(const ImageView& frame, const Rect& box);

  /// Makes an independent copy.
  /// @param other The Tracker to copy.
  FASTGMM_API Tracker(const Tracker& other);

  /// Takes over another's state.
  /// @param other Afterward, it can only be assigned to or destroyed. Any other use throws.
  FASTGMM_API Tracker(Tracker&& other) noexcept;

  /// Replaces the state with a copy of another's, or with that of one that is moved.
  /// @param other The new state.
  /// @return This Tracker.
  FASTGMM_API Tracker& operator=(Tracker other) noexcept;

  /// Frees the state.
  FASTGMM_API ~Tracker();

  /// Finds the object in the next frame. While it is lost, the whole frame is searched. After the
  /// object has been followed for two frames, this allocates nothing, with frames of one size.
  /// @param frame The pixels. The format may change from call to call, and so may the size, which
  /// is taken as another resolution of the same view.
  /// @return The result. It lives in the Tracker, and holds until the next call.
  FASTGMM_API const Track& update(const ImageView& frame);

  /// The latest result.
  /// @return What `update` last returned, and before that the object in the first frame.
  FASTGMM_API const Track& track() const;

 private:
  FASTGMM_API detail::ObjectTracker& state() const;

  std::unique_ptr<detail::ObjectTracker> state_;
};

}  // namespace fastgmm

#ifndef FASTGMM_COMPILED
#include "fastgmm/detail/objects/tracker_impl.hpp"
#endif
