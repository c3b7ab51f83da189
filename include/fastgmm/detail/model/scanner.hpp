// Decodes a PointSource tile by tile, on several threads where that pays.
#pragma once

#include "fastgmm/detail/kernel/label_pass.hpp"
#include "fastgmm/detail/kernel/parallel_em.hpp"
#include "fastgmm/detail/kernel/valid_mask.hpp"
#include "fastgmm/detail/model/as_source.hpp"

namespace fastgmm::detail {

/// One worker's decoded tile.
template <class Scalar>
struct ScannedTile {
  Buffer<Scalar> rows;
  /// The rows that LabelRule::rival_row refers to.
  Buffer<Scalar> rivals;
  Argmax<Scalar> argmax;
  Index first = 0;
  int count = 0;
  int usable = 0;
  int worker = 0;
  int dim = 0;

  void resize(int axes) {
    dim = axes;
    rows.resize((dim + 1) * row_stride);
  }
  void reserve(int components, int axes) {
    rows.reserve((axes + 1) * row_stride);
    argmax.culling.resize(components, axes);
  }
  bool is_usable(int lane) const { return rows[dim * row_stride + lane] != 0; }

  void gather(SimdLevel simd, const PointSource<Scalar>& points, const Index* indices, int size) {
    resize(points.dim());
    count = size;
    points.gather(indices, count, rows.data());
    usable = mask_invalid(simd, rows.data(), dim, count);
  }

  /// Fills `argmax`.
  template <int Dim>
  void label(SimdLevel simd, const PackedMixture<Scalar>& mixture,
             const LabelRules<Scalar>* rules = nullptr) {
    argmax.culling.resize(mixture);
    LabelPass<Scalar, Dim> pass{mixture, rows.data(), count, argmax, rules, rivals.data()};
    dispatch(simd, pass);
  }

  /// Overwrites the results of the points that are not usable.
  template <class Value>
  void mark_unusable(Value* results, Value mark) const {
    for (int lane = 0; usable < count && lane < count; ++lane) {
      if (!is_usable(lane)) results[lane] = mark;
    }
  }
};

template <class Scalar>
class Scanner {
 public:
  /// Calls `visit(ScannedTile&)` for every tile of the source, in no fixed order.
  template <class Visit>
  void scan(Executor& executor, const PointSource<Scalar>& points, double operations,
            const Visit& visit) {
    constexpr Index chunk_points = 16 * Index{tile_points};
    const bool all_usable = !points.may_have_gaps();
    const bool parallel = executor.workers.should_parallelize(operations);
    if (parallel) tiles_.prepare(executor.workers.threads());
    const Index chunks = (points.size() + chunk_points - 1) / chunk_points;
    executor.workers.for_each(chunks, parallel, [&](Index chunk, int worker) {
      ScannedTile<Scalar>& tile = tiles_[worker];
      tile.worker = worker;
      tile.resize(points.dim());
      const Index last = std::min(points.size(), (chunk + 1) * chunk_points);
      for (tile.first = chunk * chunk_points; tile.first < last; tile.first += tile.count) {
        tile.count = static_cast<int>(std::min<Index>(tile_points, last - tile.first));
        points.decode(tile.first, tile.count, tile.rows.data());
        // The weights of a whole tile without gaps are those of the tile before.
        const bool keeps_weights =
            all_usable && tile.count == tile_points && tile.first > chunk * chunk_points;
        if (!keeps_weights) {
          tile.usable = mask_invalid(executor.simd, tile.rows.data(), tile.dim, tile.count);
        }
        visit(tile);
      }
    });
  }

 private:
  PerWorker<ScannedTile<Scalar>> tiles_;
};

}  // namespace fastgmm::detail
