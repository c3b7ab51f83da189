// Reads and writes masks of pixels.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/detail/imgproc/elementwise.hpp"
#include "fastgmm/vision/image_view.hpp"

namespace fastgmm::detail {

inline ImageView mask_view(const Image<std::uint8_t>& mask) {
  return {mask.data(), static_cast<int>(mask.cols()), static_cast<int>(mask.rows()),
          PixelFormat::mono8};
}

/// The smallest rectangle that holds every pixel at which a mask of the image is not zero. It is
/// empty if there is none.
inline Rect marked_box(const ImageView& image, const Channel& mask) {
  int left = image.width();
  int right = 0;
  int top = image.height();
  int bottom = 0;
  for (int y = 0; y < image.height(); ++y) {
    const std::uint8_t* row = mask.row(y);
    const std::uint8_t* first =
        std::find_if(row, row + image.width(), [](int v) { return v != 0; });
    if (first == row + image.width()) continue;
    int end = image.width();
    while (end > right && row[end - 1] == 0) --end;
    left = std::min(left, static_cast<int>(first - row));
    right = end;
    top = std::min(top, y);
    bottom = y + 1;
  }
  return right == 0 ? Rect{} : Rect{left, top, right - left, bottom - top};
}

inline void paint_box(const Rect& box, std::uint8_t value, Image<std::uint8_t>& mask) {
  for (int y = box.y; y < box.y + box.height; ++y) {
    std::fill_n(&mask(y, 0) + box.x, box.width, value);
  }
}

/// Sets the pixels of a box at which `marks` is not zero.
inline void paint_marked(const Channel& marks, const Rect& box, std::uint8_t value,
                         Image<std::uint8_t>& mask) {
  for (int y = box.y; y < box.y + box.height; ++y) {
    std::uint8_t* row = &mask(y, box.x);
    set_elementwise(row, box.width, [row, value, marked = marks.row(y) + box.x](Index x) {
      return marked[x] != 0 ? value : row[x];
    });
  }
}

/// Clears the pixels of a box that the image's view ignores.
inline void erase_ignored(const ImageView& image, const Rect& box, Image<std::uint8_t>& mask) {
  const PixelLayout& layout = ImageAccess::layout(image);
  if (layout.has_mask()) paint_marked(layout.mask, box, 0, mask);
}

}  // namespace fastgmm::detail
