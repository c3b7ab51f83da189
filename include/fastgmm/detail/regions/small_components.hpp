// Merges connected components that are too small into their neighbors.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "fastgmm/detail/regions/blob_runs.hpp"

namespace fastgmm::detail {

/// A union-find of blobs that joins two sets only while one of them is under `min_area`.
class SmallComponentMerger {
 public:
  SmallComponentMerger(Buffer<int> areas, int min_area)
      : areas_(std::move(areas)), sets_(areas_.size()), min_area_(min_area) {}

  /// Areas only grow, so a pair that fails this before any merge can be skipped.
  bool either_is_small(int a, int b) const { return std::min(areas_[a], areas_[b]) < min_area_; }

  void merge_if_small(int a, int b) {
    a = sets_.find(a);
    b = sets_.find(b);
    if (a == b || !either_is_small(a, b)) return;
    const int area = areas_[a] + areas_[b];
    areas_[sets_.join(a, b)] = area;
  }

  const UnionFind& sets() const { return sets_; }

 private:
  Buffer<int> areas_;
  UnionFind sets_;
  int min_area_;
};

/// Estimates each blob's area after an erosion by half a cell, which leaves nothing of a sliver
/// along a border. The largest blob of each label keeps its full area.
template <class Value>
Buffer<int> eroded_areas(const BlobRuns<Value>& runs, double cell_side) {
  Buffer<int> areas = runs.areas();
  Buffer<int> perimeters;
  perimeters.assign(areas.size(), 0);
  runs.for_each_contact([&](const Contact& contact) {
    perimeters[contact.a] += contact.length;
    perimeters[contact.b] += contact.length;
  });
  Buffer<int> largest;
  runs.for_each([&](const auto& run) {
    while (largest.size() <= static_cast<Index>(run.label)) largest.push_back(-1);
    int& blob = largest[run.label];
    if (blob < 0 || areas[run.blob] > areas[blob]) blob = run.blob;
  });
  for (const int blob : largest) {
    if (blob >= 0) perimeters[blob] = 0;
  }
  for (int blob = 0; blob < areas.size(); ++blob) {
    areas[blob] = static_cast<int>(std::max(areas[blob] - perimeters[blob] * cell_side / 2, 0.0));
  }
  return areas;
}

/// Merges each blob whose eroded area is under `min_cells` cells into one that it touches. A cell
/// has `cell_area` pixels.
template <class Value>
void merge_small_components(BlobRuns<Value>& runs, int min_cells, double cell_area) {
  SmallComponentMerger merger(eroded_areas(runs, std::sqrt(cell_area)),
                              static_cast<int>(min_cells * cell_area));
  runs.for_each_contact(
      [&](const Contact& contact) { merger.merge_if_small(contact.a, contact.b); });
  runs.unite(merger.sets());
}

}  // namespace fastgmm::detail
