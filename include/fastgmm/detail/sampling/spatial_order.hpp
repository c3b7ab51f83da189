// Orders a sample in space once the mixture is large enough for tiles to skip components.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/kernel/spatial_sort.hpp"
#include "fastgmm/detail/model/gaussians.hpp"
#include "fastgmm/detail/sampling/sample.hpp"

namespace fastgmm::detail {

template <class Scalar, int Dim>
class Arrangement {
 public:
  void apply(Sample<Scalar>& sample, const Gaussians<Dim>& gaussians, ThreadPool& workers) {
    const int dim = sample.tiles.dim();
    constexpr Index fewest_tiles = 12;
    if (sample.arranged || !uses_culling(gaussians.count(), dim) ||
        sample.tiles.size() < fewest_tiles) {
      return;
    }
    // An axis's unit is the typical deviation of a component on it.
    units_.assign(dim, 0);
    for (const Gaussian<Dim>& gaussian : gaussians) {
      for (int axis = 0; axis < dim; ++axis) {
        units_[axis] += gaussian.weight * std::log(gaussian.covariance(axis, axis));
      }
    }
    for (double& unit : units_) unit = std::exp(unit / 2);
    spatial_sort_.sort(sample.tiles, units_.data(), workers);
    sample.arranged = true;
  }

  void reserve(int dim, Index tiles) {
    units_.reserve(dim);
    spatial_sort_.reserve(dim, tiles);
  }

 private:
  SpatialSort<Scalar> spatial_sort_;
  Buffer<double> units_;
};

}  // namespace fastgmm::detail
