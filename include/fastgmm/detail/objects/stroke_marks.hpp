// Applies a user's strokes: to the cells before the cut, and to the pixels after it.
#pragma once

#include <optional>

#include "fastgmm/detail/objects/box_prior.hpp"
#include "fastgmm/vision/strokes.hpp"

namespace fastgmm::detail {

class StrokeMarks {
 public:
  /// Throws unless each stroke's image can be a mask of `image`.
  StrokeMarks(const ImageView& image, const Strokes& strokes) {
    if (strokes.background) background_ = ImageAccess::mask_channel(image, *strokes.background);
    if (!strokes.object) return;
    object_ = ImageAccess::mask_channel(image, *strokes.object);
    object_box_ = marked_box(image, *object_);
  }

  /// It holds the object's strokes, and is all zero if there are none.
  const Rect& object_box() const { return object_box_; }

  /// Makes the side of every cell that a stroke touches certain.
  void mark_cells(SimdLevel simd, const Window& window, Plane& prior) const {
    const auto mark = [&](const Channel& strokes, float evidence) {
      const Plane marked = marked_fractions(simd, window, strokes);
      marked.for_each_cell([&](Index i) {
        if (marked[i] > 0) prior[i] = evidence;
      });
    };
    if (object_) mark(*object_, certain);
    if (background_) mark(*background_, -certain);
  }

  void mark_pixels(const ImageView& image, const Rect& box, Image<std::uint8_t>& mask) const {
    if (object_) {
      paint_marked(*object_, box, 255, mask);
      erase_ignored(image, box, mask);
    }
    if (background_) paint_marked(*background_, box, 0, mask);
  }

 private:
  std::optional<Channel> object_;
  std::optional<Channel> background_;
  Rect object_box_;
};

}  // namespace fastgmm::detail
