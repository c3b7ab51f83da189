// Blobs too small to stand alone join their neighbors.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "fastgmm/detail/regions/blob_runs.hpp"

namespace fastgmm::detail {

/// Joins blobs under `min_area` to blobs that they touch, until they are no longer under it.
class SmallComponents {
 public:
  SmallComponents(Buffer<int> areas, int min_area)
      : areas_(std::move(areas)), sets_(areas_.size()), min_area_(min_area) {}

  /// Judged before any `offer`, this is whether one could join the pair.
  bool concerns(int a, int b) const { return std::min(areas_[a], areas_[b]) < min_area_; }

  void offer(int a, int b) {
    a = sets_.find(a);
    b = sets_.find(b);
    if (a == b || !concerns(a, b)) return;
    const int area = areas_[a] + areas_[b];
    areas_[sets_.join(a, b)] = area;
  }

  const UnionFind& sets() const { return sets_; }

 private:
  Buffer<int> areas_;
  UnionFind sets_;
  int min_area_;
};

/// The blobs' areas. Of the blobs that share a label, all but the largest first lose half a cell
/// all around, so that nothing is left of a streak along a border.
template <class Value>
Buffer<int> solid_areas(const BlobRuns<Value>& runs, double cell_side) {
  Buffer<int> areas = runs.areas();
  Buffer<int> perimeters;
  perimeters.assign(areas.size(), 0);
  runs.for_each_contact([&](const Contact& contact) {
    perimeters[contact.a] += contact.length;
    perimeters[contact.b] += contact.length;
  });
  Buffer<int> largest;
  runs.for_each([&](const auto& run) {
    while (largest.size() <= run.label) largest.push_back(-1);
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

/// Each blob of fewer than `min_cells` solid cells, of `cell_area` pixels, joins one that it
/// touches.
template <class Value>
void merge_small_components(BlobRuns<Value>& runs, int min_cells, double cell_area) {
  SmallComponents specks(solid_areas(runs, std::sqrt(cell_area)),
                         static_cast<int>(min_cells * cell_area));
  runs.for_each_contact([&](const Contact& contact) { specks.offer(contact.a, contact.b); });
  runs.unite(specks.sets());
}

}  // namespace fastgmm::detail
