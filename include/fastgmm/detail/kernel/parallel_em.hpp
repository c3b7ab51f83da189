// Runs the EM pass over a range of tiles, with the same bits on any number of threads.
#pragma once

#include <algorithm>

#include "fastgmm/detail/kernel/em_pass.hpp"
#include "fastgmm/detail/support/per_worker.hpp"
#include "fastgmm/detail/support/thread_pool.hpp"

namespace fastgmm::detail {

/// The threads and the instruction set that work runs on.
struct Executor {
  ThreadPool workers;
  SimdLevel simd = widest_simd();

  explicit Executor(int threads = 1) : workers(threads) {}
};

/// Estimates the multiplications in an EM pass, to decide whether threads are worthwhile.
template <class T>
double pass_operations(const PackedMixture<T>& mixture, Index points) {
  constexpr double exponential = 20;
  const double per_pair = exponential + 2 * static_cast<double>(mixture.record_length());
  return static_cast<double>(points) * mixture.size * per_pair;
}

/// Sums EmPass over tiles, and owns the scratch memory for that.
template <class T, int Dim>
class EmReduction {
 public:
  /// Returns the sums of EmPass over all the tiles. They are valid until the next call.
  const double* sum(Executor& executor, const PackedMixture<T>& mixture, const TileRange<T>& tiles,
                    bool wants_moments) {
    // The chunks depend on the input alone, and their sums are added in order.
    constexpr Index most_chunks = 32;
    constexpr Index fewest_tiles = 4;
    const Index chunk_tiles = std::max(fewest_tiles, (tiles.size + most_chunks - 1) / most_chunks);
    const Index chunks = (tiles.size + chunk_tiles - 1) / chunk_tiles;
    const Index size =
        moments_offset + (wants_moments ? mixture.size * mixture.record_length() : 0);
    const Index stride = (size / lane_group + 1) * lane_group;
    const bool parallel =
        executor.workers.should_parallelize(pass_operations(mixture, tiles.size * tile_points));
    prepare(parallel ? executor.workers.threads() : 1);
    double* total = sums_.resize(stride * (parallel ? std::max<Index>(chunks, 1) : 2));
    const Index flags = padded(mixture.size) + lane_group;
    bool* active = active_.resize(flags * (parallel ? chunks : 1));
    const auto add_to_total = [&](const double* sums, const bool* has_moments) {
      const auto add = [&](Index first, Index count) {
        for (Index i = first; i < first + count; ++i) total[i] += sums[i];
      };
      add(0, moments_offset);
      const Index record = may_have_many_axes(Dim) ? mixture.record_length() : record_size(Dim);
      for (int k = 0; wants_moments && k < mixture.size; ++k) {
        if (has_moments[k]) add(moments_offset + k * record, record);
      }
    };
    std::fill_n(total, size, 0);
    executor.workers.for_each(chunks, parallel, [&](Index chunk, int worker) {
      double* sums = total + stride * (parallel ? chunk : std::min<Index>(chunk, 1));
      bool* has_moments = active + (parallel ? chunk * flags : 0);
      if (chunk > 0) {
        std::fill_n(sums, size, 0);
        std::fill_n(has_moments, mixture.size, false);
      }
      Posterior<T>& scratch = posterior(worker, mixture);
      const Index last = std::min(tiles.size, (chunk + 1) * chunk_tiles);
      for (Index tile = chunk * chunk_tiles; tile < last; ++tile) {
        EmPass<T, Dim> pass{mixture, tiles.rows(tile), tiles.counts[tile], scratch,
                            sums,    wants_moments};
        dispatch(executor.simd, pass);
        for (int j = 0; j < scratch.active; ++j) has_moments[scratch.component(j)] = true;
      }
      if (!parallel && chunk > 0) add_to_total(sums, has_moments);
    });
    for (Index chunk = 1; parallel && chunk < chunks; ++chunk) {
      add_to_total(total + stride * chunk, active + chunk * flags);
    }
    return total;
  }

  /// Allocates for this many workers. Call it before several of them call `e_step`.
  void prepare(int workers) { posteriors_.prepare(workers); }

  /// Runs the E step alone on one tile. The result is valid until this worker's next call.
  Posterior<T>& e_step(SimdLevel simd, const PackedMixture<T>& mixture, const T* rows, int count,
                       int worker = 0) {
    EmPass<T, Dim> pass{mixture, rows, count, posterior(worker, mixture), nullptr, false};
    dispatch(simd, pass);
    return pass.posterior;
  }

  /// Sizes the buffers for passes on one thread.
  void reserve(int components, int dim) {
    posteriors_[0].resize(components, dim);
    sums_.reserve(2 * (moments_offset + components * record_size(dim) + lane_group));
    active_.reserve(padded(components) + lane_group);
  }

 private:
  Posterior<T>& posterior(int worker, const PackedMixture<T>& mixture) {
    Posterior<T>& scratch = posteriors_[worker];
    scratch.resize(mixture.size, mixture.dim);
    return scratch;
  }

  PerWorker<Posterior<T>> posteriors_;
  Buffer<double> sums_;
  /// Flags the components that have moments in each chunk. Under culling they are few, and the
  /// reduction skips the others.
  Buffer<bool> active_;
};

}  // namespace fastgmm::detail
