// Color classes for video.
#pragma once

#include <memory>

#include "fastgmm/detail/support/compiler.hpp"
#include "fastgmm/vision/segmentation.hpp"

namespace fastgmm {
namespace detail {
class VideoSegmenter;
}  // namespace detail

/// Follows color classes through video. It keeps one mixture, adapts it to each frame, and gives
/// each class a label that lasts, also through a change of exposure or white balance.
class Segmenter {
 public:
  /// Makes a Segmenter with the default options, which learns its classes from the first frame.
  FASTGMM_API Segmenter();

  /// Makes a Segmenter that learns its classes from the first frame.
  /// @param options The settings, which are copied.
  /// @throws std::invalid_argument If an option is out of range.
  FASTGMM_API explicit Segmenter(const SegmentOptions& options);

  /// Makes a Segmenter that resumes from a model, with its labels and what it was taught.
  /// @param model The classes. Its color space replaces that of the options.
  /// @param options The settings, which are copied.
  /// @throws std::invalid_argument If an option is out of range, or the model does not have one
  /// valid label for each component.
  FASTGMM_API explicit Segmenter(const ColorModel& model, const SegmentOptions& options = {});

  /// Makes an independent copy, which shares no thread.
  /// @param other The Segmenter to copy.
  FASTGMM_API Segmenter(const Segmenter& other);

  /// Takes over another's state.
  /// @param other Afterward, it can only be assigned to or destroyed. Any other use throws.
  FASTGMM_API Segmenter(Segmenter&& other) noexcept;

  /// Replaces the state with a copy of another's, or with that of one that is moved.
  /// @param other The new state.
  /// @return This Segmenter.
  FASTGMM_API Segmenter& operator=(Segmenter other) noexcept;

  /// Ends the threads, if any were started.
  FASTGMM_API ~Segmenter();

  /// Adapts the classes to a frame, unless frozen, and labels it. After the second frame this
  /// allocates nothing, on one thread, with up to 48 classes and frames of one size.
  /// @param frame The pixels. Its size and format may change from call to call.
  /// @return The labels and the model. They live in the Segmenter, and hold until the next call of
  /// a member that is not const.
  FASTGMM_API const Segmentation& update(const ImageView& frame);

  /// Learns the colors of an object, against those of the rest of the frame. The other classes
  /// adapt to make room, also while frozen.
  /// @param frame A frame that shows the object.
  /// @param mask A mono8 image of the frame's size, not zero on the object. It may be loose, or a
  /// box.
  /// @return A new label. From the next `update`, it marks the colors that are likelier on the
  /// object than elsewhere, wherever they are.
  /// @throws std::invalid_argument If the mask has another size or format, or marks no usable
  /// pixel, or if the taught colors and `max_components` would together pass `component_limit`.
  FASTGMM_API Label teach(const ImageView& frame, const ImageView& mask);

  /// Adds another view of an object to its label, such as its other side, or the object in shadow.
  /// @param frame A frame that shows the object.
  /// @param mask A mono8 image of the frame's size, not zero on the object.
  /// @param label A label that `teach` returned.
  /// @throws std::invalid_argument Where the first `teach` does, and if it is not such a label.
  FASTGMM_API void teach(const ImageView& frame, const ImageView& mask, Label label);

  /// Takes the colors of some pixels away from a taught label.
  /// @param frame A frame in which the label marks what it should not.
  /// @param mask A mono8 image of the frame's size, not zero at pixels that are not the object.
  /// @param label A label that `teach` returned.
  /// @throws std::invalid_argument Where `teach` does, and if it is not such a label.
  FASTGMM_API void exclude(const ImageView& frame, const ImageView& mask, Label label);

  /// Drops a taught label and its colors.
  /// @param label A label that `teach` returned.
  /// @throws std::invalid_argument If it is not such a label.
  FASTGMM_API void forget(Label label);

  /// Stops `update` from learning, or lets it learn again.
  /// @param frozen While this is true, frames are labeled with the model as it is.
  FASTGMM_API void freeze(bool frozen = true);

  /// Tells whether `update` has stopped learning.
  /// @return What `freeze` was last given, and at first false.
  FASTGMM_API bool frozen() const;

  /// Forgets the scene, but not what was taught. The next frame's classes get new labels.
  FASTGMM_API void reset();

  /// The present classes, for saving or for `segment`.
  /// @return A reference whose value changes with each call that learns or forgets.
  FASTGMM_API const ColorModel& model() const;

 private:
  FASTGMM_API detail::VideoSegmenter& state() const;

  std::unique_ptr<detail::VideoSegmenter> state_;
};

}  // namespace fastgmm

#ifndef FASTGMM_COMPILED
#include "fastgmm/detail/video/segmenter_impl.hpp"
#endif
