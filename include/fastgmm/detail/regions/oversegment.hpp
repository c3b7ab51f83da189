// Oversegmentation: the connected components of a mixture's classes become superpixels.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include "fastgmm/detail/imgproc/plane.hpp"
#include "fastgmm/detail/regions/small_components.hpp"

namespace fastgmm::detail {

// Each of these starts a pair of classes that alternate like a checkerboard, so that such a cell is
// a component of its own, and joins the neighbor that it is most like. A mixed pixel also adds
// nothing to a component's area, or those along a sharp edge would form a superpixel.
inline constexpr Label isolated_class = no_label - 4;
inline constexpr Label mixed_class = no_label - 2;

inline Label checkerboard(Label first, int x, int y) {
  return static_cast<Label>(first + (x + y) % 2);
}

inline void mark_mixed_pixels(const Plane& mixed, Image<Label>& classes) {
  for (int y = 0; y < mixed.height(); ++y) {
    Label* row = classes.data() + Index{y} * mixed.width();
    for (int x = 0; x < mixed.width(); ++x) {
      if (mixed.row(y)[x] > 0 && row[x] != no_label) row[x] = checkerboard(mixed_class, x, y);
    }
  }
}

/// Returns the connected components of `classes`, after those under `min_area` have joined their
/// neighbors, across the weakest contrast first. `contrast(a, b)` compares the cells at two offsets
/// of `shape`. Its result is truncated to an integer, and saturates at about a thousand.
template <class Contrast>
BlobRuns<Label> find_superpixels(const Image<Label>& classes, int min_area, const Plane& shape,
                                 const Contrast& contrast) {
  struct Edge {
    int a;
    int b;
    int level;
  };
  constexpr int levels = 1024;
  BlobRuns<Label> superpixels(classes);
  Buffer<int> areas;
  areas.assign(superpixels.blob_count(), 0);
  superpixels.for_each(
      [&](const auto& run) { areas[run.blob] += run.label < mixed_class ? run.length() : 0; });
  SmallComponentMerger merger(std::move(areas), min_area);
  Buffer<Edge> edges;
  edges.reserve(2 * classes.size());
  int starts[levels + 1] = {};
  superpixels.for_each_contact([&](const Contact& contact) {
    if (!merger.either_is_small(contact.a, contact.b)) return;
    const Index cell = shape.offset(contact.x + contact.length / 2, contact.y);
    const float value = contrast(cell, cell - contact.step(shape.stride()));
    const auto level = static_cast<int>(std::min<float>(value, levels - 1));
    edges.push_back({contact.a, contact.b, level});
    ++starts[level + 1];
  });
  // A counting sort orders the edges for Kruskal's algorithm.
  std::partial_sum(starts, starts + levels, starts);
  Buffer<int> order;
  order.resize(edges.size());
  for (int i = 0; i < edges.size(); ++i) order[starts[edges[i].level]++] = i;
  for (const int i : order) merger.merge_if_small(edges[i].a, edges[i].b);
  superpixels.unite(merger.sets());
  return superpixels;
}

}  // namespace fastgmm::detail
