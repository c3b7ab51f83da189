// Tells a mask that was drawn along an object's outline from a loose one.
#pragma once

#include <array>
#include <cmath>

#include "fastgmm/detail/objects/geometry.hpp"
#include "fastgmm/detail/objects/tuning.hpp"
#include "fastgmm/detail/pixels/pixel_source.hpp"

namespace fastgmm::detail {

/// Whether colors change more across the mask's border than they do just outside it. `box` holds
/// the mask.
inline bool follows_edges(const ImageView& image, const Channel& mask, const Rect& box) {
  const PixelSource pixels(image, ColorSpace::rgb);
  // A drawn outline is off by about this many pixels.
  const int slack = 2 + static_cast<int>(Bounds::of(box).size() / 200);
  Index area = 0;
  const auto is_inside = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < image.width() && y < image.height();
  };
  int sharper = 0;
  int compared = 0;
  const auto compare = [&](int x, int y, int dx, int dy) {
    if (!is_inside(x + 3 * slack * dx, y + 3 * slack * dy) ||
        !is_inside(x - slack * dx, y - slack * dy) || mask.row(y + dy)[x + dx] != 0) {
      return;
    }
    Index line[3];
    for (int i = 0; i < 3; ++i) {
      const int steps = (2 * i - 1) * slack;
      line[i] = Index{y + steps * dy} * image.width() + x + Index{steps} * dx;
    }
    alignas(64) float rows[3 * row_stride];
    pixels.gather(line, 3, rows);
    float across = 0;
    float outside = 0;
    for (const float* row = rows; row < rows + 3 * row_stride; row += row_stride) {
      across += std::abs(row[1] - row[0]);
      outside += std::abs(row[2] - row[1]);
    }
    sharper += static_cast<int>(across > outside);
    ++compared;
  };
  for (int y = box.y; y < box.y + box.height; ++y) {
    const std::uint8_t* row = mask.row(y);
    for (int x = box.x; x < box.x + box.width; ++x) {
      if (row[x] == 0) continue;
      ++area;
      for (const int step : {-1, 1}) {
        compare(x, y, step, 0);
        compare(x, y, 0, step);
      }
    }
  }
  // A tight box touches the object, and so has a few sharp stretches.
  if (area == Index{box.width} * box.height) return false;
  // Along a border that follows nothing, either is the larger half of the time.
  return sharper > object_tuning::teaching::sharp_share * compared;
}

}  // namespace fastgmm::detail
