// An object as it is seen in one frame: a window, and its cells that are on the object.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/objects/window.hpp"
#include "fastgmm/detail/pixels/label_moments.hpp"

namespace fastgmm::detail {

/// An object's centroid and the root of its area, in the pixels of Bounds.
struct Placement {
  float x = 0;
  float y = 0;
  float size = 1;

  /// These take a pixel's coordinates to the object's own, which do not change as it moves or
  /// nears.
  AxisMap to_own_x() const { return AxisMap{size, x}.inverse(); }
  AxisMap to_own_y() const { return AxisMap{size, y}.inverse(); }
};

struct Sighting {
  Window window;
  /// It is above 1/2 on the object.
  Plane object;
  // `measure` sets the rest. Without any area, it leaves the placement and the box.
  float area = 0;
  Placement placement;
  Bounds box;

  bool has(Index cell) const { return object[cell] > 0.5F; }

  void reserve(const ImageView& frame, double cells) {
    window.reserve(frame, cells);
    object.reserve(Window::room_for(cells));
  }

  /// Takes the object from a mask of the window's image.
  void mark(SimdLevel simd, const Channel& mask) {
    const Plane marked = marked_fractions(simd, window, mask);
    // An object that is thinner than a cell fills none.
    float fullest = 1e-9F;
    marked.for_each_cell([&](Index i) { fullest = std::max(fullest, marked[i]); });
    const auto scale = [&](const auto& at)
                           FASTGMM_INLINE_LAMBDA { at.set(object, at(marked) * (1 / fullest)); };
    compute_planes(simd, window.coverage(), scale, object);
    measure();
  }

  void measure() {
    LabelMoments moments;
    for (int y = 0; y < object.height(); ++y) {
      const float* row = object.row(y);
      const float* coverage = window.coverage().row(y);
      for (int x = 0; x < object.width(); ++x) {
        const int begin = x;
        while (x < object.width() && row[x] > 0.5F && coverage[x] > 0) ++x;
        if (x > begin) moments.add_run(begin, x, y);
      }
    }
    area = static_cast<float>(moments.area) * square(window.cell_side());
    if (moments.area == 0) return;
    placement = {window.to_x(moments.centroid().x()), window.to_y(moments.centroid().y()),
                 std::sqrt(area)};
    const auto edge = [](int cell) { return static_cast<float>(cell) - 0.5F; };
    box = {window.to_x(edge(moments.left)), window.to_y(edge(moments.top)),
           window.to_x(edge(moments.right)), window.to_y(edge(moments.bottom))};
  }

  /// Changes the unit of pixels, for frames of another resolution.
  void rescale(float across, float down) {
    window.to_x = AxisMap{across, 0}.after(window.to_x);
    window.to_y = AxisMap{down, 0}.after(window.to_y);
    area *= across * down;
    placement = {placement.x * across, placement.y * down,
                 placement.size * std::sqrt(across * down)};
    box = box.scaled(across, down);
  }
};

}  // namespace fastgmm::detail
