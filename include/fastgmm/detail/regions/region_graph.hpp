// Greedy agglomerative merging on a region adjacency graph, cheapest edge first.
#pragma once

#include <algorithm>
#include <utility>

#include "fastgmm/detail/imgproc/plane.hpp"
#include "fastgmm/detail/regions/blob_runs.hpp"

namespace fastgmm::detail {

/// The regions start as the superpixels. `Cue` keeps their appearance, and provides:
/// - `Border`, which holds sums along the border of two regions, and has `+=`;
/// - `contact(a, b, cell, other_cell)`, the Border between two adjacent cells of regions a and b;
/// - `cost(a, b, border)`, the cost of merging the two regions;
/// - `absorb(a, b, border)`, which merges region b into region a.
template <class Cue>
class RegionGraph {
 public:
  RegionGraph(const BlobRuns<Label>& superpixels, const Plane& shape, Cue& cue)
      : cue_(cue),
        sets_(superpixels.blob_count()),
        areas_(superpixels.areas()),
        areas_at_update_(areas_) {
    edges_of_.resize(superpixels.blob_count());
    edge_to_.assign(superpixels.blob_count(), -1);
    superpixels.for_each_contact([&](const Contact& contact) {
      auto& border = edge_between(contact.a, contact.b).border;
      const Index first = shape.offset(contact.x, contact.y);
      for (Index cell = first; cell < first + contact.length; ++cell) {
        border += cue_.contact(contact.a, contact.b, cell, cell - contact.step(shape.stride()));
      }
    });
  }

  /// Merges until every pair costs more than `max_cost`, and renumbers `superpixels` as the
  /// regions.
  void merge(double max_cost, BlobRuns<Label>& superpixels) {
    max_cost_ = max_cost;
    for (int edge = 0; edge < edges_.count(); ++edge) update_cost(edge);
    while (!heap_.empty()) {
      std::pop_heap(heap_.begin(), heap_.end());
      const HeapEntry entry = heap_.back();
      heap_.pop_back();
      Edge& edge = edges_[entry.edge];
      if (entry.version != edge.version) continue;
      if (edge.area_at_update == areas_[edge.a] + areas_[edge.b]) {
        contract(edge);
      } else {
        update_cost(entry.edge);
      }
    }
    superpixels.unite(sets_);
  }

 private:
  static constexpr int removed = -1;
  /// All of a region's costs are updated only once it has grown by this factor. Doing so after each
  /// small neighbor that it absorbs would take quadratic time.
  static constexpr float update_growth = 1.3F;

  struct Edge {
    int a;
    int b;
    /// The number of updates of the cost, or `removed`. A heap entry of another version is stale.
    int version;
    /// The two regions' total area at the last update, or 0 if the border has changed since.
    int area_at_update;
    typename Cue::Border border;

    int other(int region) const { return a == region ? b : a; }
  };

  struct HeapEntry {
    float cost;
    int edge;
    int version;

    /// The cheapest is on top. Ties are broken, so every standard library merges in the same order.
    bool operator<(const HeapEntry& other) const {
      return cost != other.cost ? cost > other.cost : edge > other.edge;
    }
  };

  Edge& edge_between(int a, int b) {
    if (edges_of_[a].size() > edges_of_[b].size()) std::swap(a, b);
    // The edge is most likely a recent one.
    for (int i = edges_of_[a].count() - 1; i >= 0; --i) {
      Edge& edge = edges_[edges_of_[a][i]];
      if (edge.other(a) == b) return edge;
    }
    edges_of_[a].push_back(edges_.count());
    edges_of_[b].push_back(edges_.count());
    return edges_.emplace_back(Edge{a, b, 0, 0, {}});
  }

  void update_cost(int index) {
    Edge& edge = edges_[index];
    const double cost = cue_.cost(edge.a, edge.b, edge.border);
    ++edge.version;
    edge.area_at_update = areas_[edge.a] + areas_[edge.b];
    if (cost > max_cost_) return;
    heap_.push_back({static_cast<float>(cost), index, edge.version});
    std::push_heap(heap_.begin(), heap_.end());
  }

  void contract(Edge& joined) {
    joined.version = removed;
    const int kept = sets_.join(joined.a, joined.b);
    const int absorbed = joined.other(kept);
    cue_.absorb(kept, absorbed, joined.border);
    // A region that grew little keeps its old costs until they reach the top of the heap.
    const int larger = areas_[kept] >= areas_[absorbed] ? kept : absorbed;
    areas_[kept] += areas_[absorbed];
    const bool grew = static_cast<float>(areas_[kept]) >
                      update_growth * static_cast<float>(areas_at_update_[larger]);
    areas_at_update_[kept] = grew ? areas_[kept] : areas_at_update_[larger];
    merged_edges_.clear();
    for (const int region : {larger, joined.other(larger)}) {
      for (const int index : edges_of_[region]) {
        Edge& edge = edges_[index];
        if (edge.version == removed) continue;
        const int neighbor = edge.other(region);
        if (edge_to_[neighbor] >= 0) {
          edges_[edge_to_[neighbor]].border += edge.border;
          edges_[edge_to_[neighbor]].area_at_update = 0;
          edge.version = removed;
        } else {
          if (region != larger) edge.area_at_update = 0;
          edge.a = kept;
          edge.b = neighbor;
          edge_to_[neighbor] = index;
          merged_edges_.push_back(index);
        }
      }
    }
    std::swap(edges_of_[kept], merged_edges_);
    for (const int index : edges_of_[kept]) {
      edge_to_[edges_[index].b] = -1;
      if (grew || edges_[index].area_at_update == 0) update_cost(index);
    }
  }

  Cue& cue_;
  UnionFind sets_;
  /// Each region's number of cells.
  Buffer<int> areas_;
  /// The same, when all of the region's costs were last updated.
  Buffer<int> areas_at_update_;
  double max_cost_ = 0;
  Buffer<Edge> edges_;
  Buffer<Buffer<int>> edges_of_;
  Buffer<HeapEntry> heap_;
  // During a merge, these hold the new region's edges, and its edge to each neighbor or -1.
  Buffer<int> merged_edges_;
  Buffer<int> edge_to_;
};

}  // namespace fastgmm::detail
