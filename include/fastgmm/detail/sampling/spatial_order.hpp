// Sorts a sample in space once the mixture is large enough for each tile to cull components.
#pragma once

#include <cmath>

#include "fastgmm/detail/kernel/packed_mixture.hpp"
#include "fastgmm/detail/kernel/spatial_sort.hpp"
#include "fastgmm/detail/model/gaussians.hpp"
#include "fastgmm/detail/sampling/sample.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class SpatialOrder {
 public:
  /// Does nothing if the sample is sorted already, or if sorting would not repay its time.
  void apply(ThreadPool& workers, const Gaussians<Dim>& gaussians, Sample<Scalar>& sample) {
    const int dim = sample.dim();
    constexpr Index fewest_tiles = 12;
    if (sample.is_sorted || !uses_culling(gaussians.count(), dim) ||
        sample.tiles.size() < fewest_tiles) {
      return;
    }
    // An axis's unit is the weighted geometric mean of the components' deviations on it.
    units_.assign(dim, 0);
    for (const Gaussian<Dim>& gaussian : gaussians) {
      for (int axis = 0; axis < dim; ++axis) {
        units_[axis] += gaussian.weight * std::log(gaussian.covariance(axis, axis));
      }
    }
    for (double& unit : units_) unit = std::exp(unit / 2);
    spatial_sort_.sort(sample.tiles, units_.data(), workers);
    sample.is_sorted = true;
  }

  void reserve(const Capacity& capacity) {
    units_.reserve(capacity.dim);
    spatial_sort_.reserve(capacity.dim, capacity.tiles());
  }

 private:
  SpatialSort<Scalar> spatial_sort_;
  Buffer<double> units_;
};

}  // namespace fastgmm::detail
