// Merges adjacent regions, the cheapest pair first.
#pragma once

#include <algorithm>

#include "fastgmm/detail/regions/blob_runs.hpp"
#include "fastgmm/detail/regions/grid.hpp"

namespace fastgmm::detail {

/// `Cue` knows the regions, which start as the superpixels. It has:
/// - `Border`: sums along a border, with `+=`;
/// - `contact(a, b, cell, other_cell)`: the border of two adjacent cells, in superpixels a and b;
/// - `cost(a, b, border)` of a merge, and `absorb(a, b, border)`, which makes it.
template <class Cue>
class RegionGraph {
 public:
  RegionGraph(const BlobRuns<Label>& superpixels, const Plane& shape, Cue& cue)
      : cue_(cue),
        sets_(superpixels.blob_count()),
        areas_(superpixels.areas()),
        priced_areas_(areas_) {
    links_of_.resize(superpixels.blob_count());
    link_to_.assign(superpixels.blob_count(), -1);
    superpixels.for_each_contact([&](const Contact& contact) {
      auto& border = link_between(contact.a, contact.b).border;
      const Index first = shape.offset(contact.x, contact.y);
      for (Index cell = first; cell < first + contact.length; ++cell) {
        border += cue_.contact(contact.a, contact.b, cell, cell - contact.step(shape.stride()));
      }
    });
  }

  /// Merges until every pair costs more than `limit`, and renumbers `superpixels` as the regions.
  void merge(double limit, BlobRuns<Label>& superpixels) {
    limit_ = limit;
    for (int link = 0; link < links_.count(); ++link) price(link);
    while (!offers_.empty()) {
      std::pop_heap(offers_.begin(), offers_.end());
      const Offer offer = offers_.back();
      offers_.pop_back();
      Link& link = links_[offer.link];
      if (offer.version != link.version) continue;
      if (link.priced_area == areas_[link.a] + areas_[link.b]) {
        contract(link);
      } else {
        price(offer.link);
      }
    }
    superpixels.unite(sets_);
  }

 private:
  static constexpr int gone = -1;
  /// Pricing all of a large region's links after each crumb that it takes would be quadratic.
  static constexpr float repricing_growth = 1.3F;

  struct Link {
    int a;
    int b;
    /// Of its price; or `gone`.
    int version;
    /// Of both regions at the last pricing, or 0 if the border has changed since.
    int priced_area;
    typename Cue::Border border;

    int other(int region) const { return a == region ? b : a; }
  };

  struct Offer {
    float cost;
    int link;
    int version;

    /// The cheapest is on top of the heap. Ties have an order, so every library's heap agrees.
    bool operator<(const Offer& other) const {
      return cost != other.cost ? cost > other.cost : link > other.link;
    }
  };

  Link& link_between(int a, int b) {
    if (links_of_[a].size() > links_of_[b].size()) std::swap(a, b);
    // A recent link is the likeliest.
    for (int i = links_of_[a].count() - 1; i >= 0; --i) {
      Link& link = links_[links_of_[a][i]];
      if (link.other(a) == b) return link;
    }
    links_of_[a].push_back(links_.count());
    links_of_[b].push_back(links_.count());
    return links_.emplace_back(Link{a, b, 0, 0, {}});
  }

  void price(int index) {
    Link& link = links_[index];
    const double cost = cue_.cost(link.a, link.b, link.border);
    ++link.version;
    link.priced_area = areas_[link.a] + areas_[link.b];
    if (cost > limit_) return;
    offers_.push_back({static_cast<float>(cost), index, link.version});
    std::push_heap(offers_.begin(), offers_.end());
  }

  void contract(Link& joined) {
    joined.version = gone;
    const int kept = sets_.join(joined.a, joined.b);
    const int lost = joined.other(kept);
    cue_.absorb(kept, lost, joined.border);
    // A region that grew little keeps its other prices until they come up.
    const int larger = areas_[kept] >= areas_[lost] ? kept : lost;
    areas_[kept] += areas_[lost];
    const bool grew = static_cast<float>(areas_[kept]) >
                      repricing_growth * static_cast<float>(priced_areas_[larger]);
    priced_areas_[kept] = grew ? areas_[kept] : priced_areas_[larger];
    united_.clear();
    for (const int region : {larger, joined.other(larger)}) {
      for (const int index : links_of_[region]) {
        Link& link = links_[index];
        if (link.version == gone) continue;
        const int neighbor = link.other(region);
        if (link_to_[neighbor] >= 0) {
          links_[link_to_[neighbor]].border += link.border;
          links_[link_to_[neighbor]].priced_area = 0;
          link.version = gone;
        } else {
          if (region != larger) link.priced_area = 0;
          link.a = kept;
          link.b = neighbor;
          link_to_[neighbor] = index;
          united_.push_back(index);
        }
      }
    }
    std::swap(links_of_[kept], united_);
    for (const int index : links_of_[kept]) {
      link_to_[links_[index].b] = -1;
      if (grew || links_[index].priced_area == 0) price(index);
    }
  }

  Cue& cue_;
  UnionFind sets_;
  /// In cells: now, and when all of the region's links were last priced.
  Buffer<int> areas_;
  Buffer<int> priced_areas_;
  double limit_ = 0;
  Buffer<Link> links_;
  Buffer<Buffer<int>> links_of_;
  Buffer<Offer> offers_;
  // While a merge is made: the new region's links, and its link to each neighbor or -1.
  Buffer<int> united_;
  Buffer<int> link_to_;
};

}  // namespace fastgmm::detail
