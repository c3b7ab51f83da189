// The cells of a window as points, with one plane for each axis.
#pragma once

#include <algorithm>
#include <array>

#include "fastgmm/detail/imgproc/plane.hpp"
#include "fastgmm/detail/objects/figure_ground.hpp"

namespace fastgmm::detail {

template <int Dim>
using Axes = std::array<const Plane*, static_cast<std::size_t>(Dim)>;

/// The offsets of some cells.
class CellList {
 public:
  /// Lists the cells with data, as `coverage` tells, for which `passes(offset)` holds.
  template <class Passes>
  void select(const Plane& coverage, const Passes& passes) {
    offsets_.reserve(coverage.room());
    int* offsets = offsets_.resize(coverage.offset(0, coverage.height()));
    Index count = 0;
    coverage.for_each_cell([&](Index i) {
      offsets[count] = static_cast<int>(i);
      count += static_cast<Index>(passes(i)) & static_cast<Index>(coverage[i] > 0);
    });
    offsets_.resize(count);
  }

  /// Keeps at most a tile of cells, which are spread evenly over the list.
  void thin() {
    const Index total = offsets_.size();
    if (total <= tile_points) return;
    for (Index i = 0; i < tile_points; ++i) {
      offsets_[i] = offsets_[jittered_index(i, tile_points, total)];
    }
    offsets_.resize(tile_points);
  }

  /// A quantile, below 1, of `value_at(offset)` over a thinned list. It is 0 for an empty one.
  template <class ValueAt>
  float quantile(float share, const ValueAt& value_at) const {
    float values[tile_points] = {};
    std::transform(begin(), end(), values, value_at);
    float* place = values + static_cast<int>(share * static_cast<float>(size()));
    std::nth_element(values, place, values + size());
    return *place;
  }

  void reserve(Index room) { offsets_.reserve(room); }
  Index size() const { return offsets_.size(); }
  int operator[](Index i) const { return offsets_[i]; }
  const int* begin() const { return offsets_.begin(); }
  const int* end() const { return offsets_.end(); }

 private:
  Buffer<int> offsets_;
};

template <int Dim>
class CellPoints final : public PointSource<float> {
 public:
  CellPoints(const Axes<Dim>& axes, const CellList& cells)
      : PointSource(cells.size(), Dim), axes_(axes), cells_(cells) {}

  bool may_have_gaps() const override { return false; }

  void decode(Index first, int count, float* rows) const override {
    for (int lane = 0; lane < count; ++lane) write(first + lane, rows + lane);
  }
  void gather(const Index* indices, int count, float* rows) const override {
    for (int lane = 0; lane < count; ++lane) write(indices[lane], rows + lane);
  }

 private:
  void write(Index point, float* to) const {
    for (const Plane* axis : axes_) {
      *to = (*axis)[cells_[point]];
      to += row_stride;
    }
  }

  Axes<Dim> axes_;
  const CellList& cells_;
};

/// Adds `weight` × the log ratio of each cell, limited to ±`limit`, to `evidence`. The limit keeps
/// one model from overruling all else.
template <int Dim>
void add_log_ratios(SimdLevel simd, const LikelihoodRatio<Dim>& ratio, const Axes<Dim>& axes,
                    float weight, float limit, ScannedTile<float>& tile, Plane& evidence) {
  tile.resize(Dim);
  // A plane's stride is a whole number of lane groups, so no tile needs padding.
  const Index end = evidence.offset(0, evidence.height());
  for (Index first = 0; first < end; first += tile_points) {
    tile.count = static_cast<int>(std::min<Index>(tile_points, end - first));
    float* row = tile.rows.data();
    for (const Plane* axis : axes) {
      std::copy_n(axis->row(0) + first, tile.count, row);
      row += row_stride;
    }
    alignas(64) float ratios[tile_points];
    ratio.evaluate(simd, tile, ratios);
    float* sums = evidence.row(0) + first;
    set_elementwise(sums, tile.count, [&ratios, sums, weight, limit](Index i) {
      return sums[i] + weight * clamped(Pack<float, 1>{ratios[i]}, -limit, limit).lanes;
    });
  }
}

}  // namespace fastgmm::detail
