// The first step to regions: the connected superpixels of a mixture's classes.
#pragma once

#include "fastgmm/detail/regions/cell_classes.hpp"
#include "fastgmm/detail/regions/small_components.hpp"

namespace fastgmm::detail {

// Classes that alternate like a chessboard, so that each such cell starts as a superpixel of its
// own. A blend also has no area, or the blends along a sharp edge would make a region.
inline constexpr Label lone_class = no_label - 4;
inline constexpr Label blend_class = no_label - 2;

inline Label alternating(Label first, int x, int y) {
  return static_cast<Label>(first + (x + y) % 2);
}

inline void mark_blends(const Plane& blends, Image<Label>& classes) {
  for (int y = 0; y < blends.height(); ++y) {
    Label* row = classes.data() + Index{y} * blends.width();
    for (int x = 0; x < blends.width(); ++x) {
      if (blends.row(y)[x] > 0 && row[x] != no_label) row[x] = alternating(blend_class, x, y);
    }
  }
}

/// The connected superpixels of `classes`. Those under `min_area` are joined to their neighbors,
/// across the weakest contrast first. `contrast(a, b)` compares the cells at two offsets of
/// `shape`, and counts in steps of 1, up to about a thousand.
template <class Contrast>
BlobRuns<Label> find_superpixels(const Image<Label>& classes, int min_area, const Plane& shape,
                                 const Contrast& contrast) {
  struct Link {
    int a;
    int b;
    int level;
  };
  constexpr int levels = 1024;
  BlobRuns<Label> superpixels(classes);
  Buffer<int> areas;
  areas.assign(superpixels.blob_count(), 0);
  superpixels.for_each(
      [&](const auto& run) { areas[run.blob] += run.label < blend_class ? run.length() : 0; });
  SmallComponents small(std::move(areas), min_area);
  Buffer<Link> links;
  links.reserve(2 * classes.size());
  int starts[levels + 1] = {};
  superpixels.for_each_contact([&](const Contact& contact) {
    if (!small.concerns(contact.a, contact.b)) return;
    const Index cell = shape.offset(contact.x + contact.length / 2, contact.y);
    const float value = contrast(cell, cell - contact.step(shape.stride()));
    const auto level = static_cast<int>(std::min<float>(value, levels - 1));
    links.push_back({contact.a, contact.b, level});
    ++starts[level + 1];
  });
  // Kruskal's algorithm, after a counting sort.
  std::partial_sum(starts, starts + levels, starts);
  Buffer<int> order;
  order.resize(links.size());
  for (int i = 0; i < links.size(); ++i) order[starts[links[i].level]++] = i;
  for (const int i : order) small.offer(links[i].a, links[i].b);
  superpixels.unite(small.sets());
  return superpixels;
}

}  // namespace fastgmm::detail
