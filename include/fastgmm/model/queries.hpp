// Labels, densities and responsibilities of points under a packed mixture.
#pragma once

#include <cmath>
#include <limits>

#include "fastgmm/model/scanner.hpp"

namespace fastgmm::detail {

/// In nats, from the kernel's value.
template <class Scalar>
Scalar natural_log(const kernel::PackedMixture<Scalar>& mixture, Scalar value) {
  return (value + static_cast<Scalar>(mixture.offset)) * static_cast<Scalar>(kernel::ln_2);
}

template <int Dim, class Scalar>
void predict(kernel::Executor& executor, const kernel::PackedMixture<Scalar>& mixture,
             const PointSource<Scalar>& points, int* labels) {
  const double operations = kernel::operations(mixture, points.size()) / 3;
  Scanner<Scalar>().scan(executor, points, operations, [&](ScannedTile<Scalar>& tile) {
    tile.template label<Dim>(executor.path, mixture);
    std::copy_n(tile.winners.component, tile.count, labels + tile.first);
    tile.mark_unusable(labels + tile.first, -1);
  });
}

/// Calls `visit(tile, posterior)` for every tile of the source.
template <int Dim, class Scalar, class Visit>
void for_each_posterior(kernel::Executor& executor, const kernel::PackedMixture<Scalar>& mixture,
                        const PointSource<Scalar>& points, const Visit& visit) {
  kernel::Sweep<Scalar, Dim> sweep;
  sweep.prepare(executor.workers.threads());
  const double operations = kernel::operations(mixture, points.size()) / 2;
  Scanner<Scalar>().scan(executor, points, operations, [&](ScannedTile<Scalar>& tile) {
    visit(tile, sweep.expect(executor.path, mixture, tile.rows.data(), tile.count, tile.worker));
  });
}

template <int Dim, class Scalar>
void log_density(kernel::Executor& executor, const kernel::PackedMixture<Scalar>& mixture,
                 const PointSource<Scalar>& points, Scalar* values) {
  for_each_posterior<Dim>(executor, mixture, points, [&](const auto& tile, auto& posterior) {
    Scalar* row = posterior.log_density();
    // A constant count lets -O2 vectorize.
    for (int group = 0; group < tile.count; group += kernel::lane_group) {
      Scalar result[kernel::lane_group];
      for (int i = 0; i < kernel::lane_group; ++i) result[i] = natural_log(mixture, row[group + i]);
      std::copy_n(result, kernel::lane_group, row + group);
    }
    std::copy_n(row, tile.count, values + tile.first);
    tile.mark_unusable(values + tile.first, std::numeric_limits<Scalar>::quiet_NaN());
  });
}

/// Point i's responsibilities start at `values[i * stride]`.
template <int Dim, class Scalar>
void responsibilities(kernel::Executor& executor, const kernel::PackedMixture<Scalar>& mixture,
                      const PointSource<Scalar>& points, Scalar* values, Index stride) {
  for_each_posterior<Dim>(executor, mixture, points, [&](const auto& tile, auto& posterior) {
    Scalar* out = values + tile.first * stride;
    const Scalar* scale = posterior.scale();
    const Scalar* shares = posterior.share(0);
    const int* components = posterior.reach.visited.data();
    const int turns = posterior.turns;
    for (int i = 0; i < tile.count; ++i, out += stride) {
      if (turns < mixture.size) std::fill_n(out, mixture.size, Scalar{0});
      const Scalar factor = scale[i];
      for (int turn = 0; turn < turns; ++turn)
        out[components[turn]] = shares[turn * kernel::row_stride + i] * factor;
    }
  });
}

/// Calls `take(component, log joint)` for one point, without allocating. False if the point is
/// not finite.
template <int Dim, class Scalar, class Derived, class Take>
bool for_each_component(const kernel::PackedMixture<Scalar>& mixture,
                        const Eigen::DenseBase<Derived>& point, const Take& take) {
  require_equal("the point's dimension", point.size(), mixture.dim);
  require_equal("the point's shorter side", std::min(point.rows(), point.cols()), 1);
  Scalar values[Dim > 0 ? Dim : dimension_limit];
  // So that the compiler sees that no block of axes reads an unset value.
  if constexpr (Dim < 0) std::fill_n(values, 8, Scalar{0});
  // A column of a matrix is read in place, as a copy of dynamic size would allocate.
  constexpr bool in_memory = (Derived::Flags & Eigen::DirectAccessBit) != 0;
  const std::conditional_t<in_memory, const Derived&, typename Derived::PlainObject> evaluated =
      point.derived();
  const bool is_row = point.rows() == 1;
  for (int axis = 0; axis < kernel::fixed_or<Dim>(mixture.dim); ++axis) {
    values[axis] = static_cast<Scalar>(evaluated.coeff(is_row ? 0 : axis, is_row ? axis : 0));
    if (!kernel::is_finite(values[axis])) return false;
  }
  using One = kernel::Pack<Scalar, 1>;
  for (int k = 0; k < mixture.size; ++k) {
    kernel::for_each_log_joint<One, Dim>(mixture, k, values, 1, 1, [&](int, const One& value) {
      take(k, kernel::larger(value, One{kernel::log_of_zero<Scalar>}).lanes);
    });
  }
  return true;
}

/// The logarithm of a sum of powers of two, a term at a time.
template <class Scalar>
class Log2Sum {
 public:
  void add(Scalar exponent) {
    constexpr Scalar lowest = -kernel::exact_cutoff<Scalar>;
    const Scalar gap = std::max(-std::abs(exponent - largest_), lowest);
    const Scalar ratio = kernel::exp2(kernel::Pack<Scalar, 1>{gap}).lanes;
    sum_ = exponent > largest_ ? sum_ * ratio + 1 : sum_ + ratio;
    largest_ = std::max(largest_, exponent);
  }
  Scalar value() const { return largest_ + std::log2(sum_); }

 private:
  Scalar largest_ = kernel::log_of_zero<Scalar>;
  Scalar sum_ = 0;
};

}  // namespace fastgmm::detail
