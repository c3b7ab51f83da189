// Labels, densities and responsibilities of points under a packed mixture.
#pragma once

#include <cmath>
#include <limits>

#include "fastgmm/detail/model/scanner.hpp"

namespace fastgmm::detail {

/// Converts a log density from the kernel's form, in base 2 and less the offset, to nats.
template <class Scalar>
Scalar natural_log(const PackedMixture<Scalar>& mixture, Scalar value) {
  return (value + static_cast<Scalar>(mixture.offset)) * static_cast<Scalar>(ln_2);
}

template <int Dim, class Scalar>
void predict(Executor& executor, const PackedMixture<Scalar>& mixture,
             const PointSource<Scalar>& points, int* labels) {
  const double operations = pass_operations(mixture, points.size()) / 3;
  Scanner<Scalar>().scan(executor, points, operations, [&](ScannedTile<Scalar>& tile) {
    tile.template label<Dim>(executor.simd, mixture);
    std::copy_n(tile.argmax.component, tile.count, labels + tile.first);
    tile.mark_unusable(labels + tile.first, -1);
  });
}

/// Calls `visit(tile, posterior)` for every tile of the source.
template <int Dim, class Scalar, class Visit>
void for_each_posterior(Executor& executor, const PackedMixture<Scalar>& mixture,
                        const PointSource<Scalar>& points, const Visit& visit) {
  EmReduction<Scalar, Dim> reduction;
  const double operations = pass_operations(mixture, points.size()) / 2;
  if (executor.workers.should_parallelize(operations)) {
    reduction.prepare(executor.workers.threads());
  }
  Scanner<Scalar>().scan(executor, points, operations, [&](ScannedTile<Scalar>& tile) {
    visit(tile,
          reduction.e_step(executor.simd, mixture, tile.rows.data(), tile.count, tile.worker));
  });
}

template <int Dim, class Scalar>
void log_density(Executor& executor, const PackedMixture<Scalar>& mixture,
                 const PointSource<Scalar>& points, Scalar* values) {
  for_each_posterior<Dim>(executor, mixture, points, [&](const auto& tile, auto& posterior) {
    Scalar* row = posterior.log_density();
    // A constant count lets -O2 vectorize.
    for (int group = 0; group < tile.count; group += lane_group) {
      Scalar result[lane_group];
      for (int i = 0; i < lane_group; ++i) result[i] = natural_log(mixture, row[group + i]);
      std::copy_n(result, lane_group, row + group);
    }
    std::copy_n(row, tile.count, values + tile.first);
    tile.mark_unusable(values + tile.first, std::numeric_limits<Scalar>::quiet_NaN());
  });
}

/// Point i's responsibilities start at `values[i * stride]`.
template <int Dim, class Scalar>
void responsibilities(Executor& executor, const PackedMixture<Scalar>& mixture,
                      const PointSource<Scalar>& points, Scalar* values, Index stride) {
  for_each_posterior<Dim>(executor, mixture, points, [&](const auto& tile, auto& posterior) {
    Scalar* out = values + tile.first * stride;
    const Scalar* scale = posterior.scale();
    const Scalar* unnormalized = posterior.unnormalized(0);
    const int* components = posterior.culling.visited.data();
    const int active = posterior.active;
    for (int i = 0; i < tile.count; ++i, out += stride) {
      if (active < mixture.size) std::fill_n(out, mixture.size, Scalar{0});
      const Scalar factor = scale[i];
      for (int j = 0; j < active; ++j) {
        out[components[j]] = unnormalized[j * row_stride + i] * factor;
      }
    }
  });
}

}  // namespace fastgmm::detail
