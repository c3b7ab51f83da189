// A region as a joint Gaussian over its cells' positions and values, and the log-likelihood that a
// merge of two such regions loses.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/regions/blob_runs.hpp"
#include "fastgmm/detail/regions/grid.hpp"

namespace fastgmm::detail {

inline constexpr int position_axes = 2;

/// The axes are x, y and then the values, and the weight is the number of cells. Only the values
/// given the position are scored, so a linear trend, such as shading or the inverse depth of a
/// plane, costs nothing.
template <int Values>
struct RegionGaussian {
  static constexpr int dim = position_axes + Values;

  Gaussian<dim> gaussian;
  /// The log-determinant of the values' covariance, given the position.
  double log_det = 0;

  void absorb(const RegionGaussian& other) {
    merge(gaussian, other.gaussian, gaussian);
    log_det = conditional_log_det(gaussian);
  }

  /// Returns the log-likelihood that a merge loses, in nats.
  double loss(const RegionGaussian& other) const {
    if (gaussian.weight == 0 || other.gaussian.weight == 0) return 0;
    Gaussian<dim> both;
    merge(gaussian, other.gaussian, both);
    const double merged = conditional_log_det(both);
    return std::max(0.0, (gaussian.weight * (merged - log_det) +
                          other.gaussian.weight * (merged - other.log_det)) /
                             2);
  }

  /// After elimination of the position, the pivots multiply to the determinant.
  static double conditional_log_det(const Gaussian<dim>& gaussian) {
    double rest[dim][dim];
    std::memcpy(rest, gaussian.covariance.data(), sizeof rest);
    double determinant = 1;
    FASTGMM_UNROLL
    for (int k = 0; k < dim; ++k) {
      // Rounding could take the pivot of values far beyond their noise to zero.
      const double pivot = std::max(rest[k][k], 1e-12);
      if (k >= position_axes) determinant *= pivot;
      const double inverse = 1 / pivot;
      FASTGMM_UNROLL
      for (int i = k + 1; i < dim; ++i) {
        FASTGMM_UNROLL
        for (int j = k + 1; j <= i; ++j) rest[i][j] -= rest[i][k] * inverse * rest[j][k];
      }
    }
    return std::log(determinant);
  }
};

/// Fits each superpixel's Gaussian to its cells where `known` is positive. `noise` holds the
/// standard deviation that is added to each value.
template <int Values>
Buffer<RegionGaussian<Values>> fit_region_gaussians(const BlobRuns<Label>& superpixels,
                                                    const std::array<const Plane*, Values>& planes,
                                                    const Plane& known,
                                                    const std::array<float, Values>& noise) {
  // Products of 1, x, y and the values.
  constexpr int terms = 1 + RegionGaussian<Values>::dim;
  struct Sums {
    double products[terms][terms] = {};
  };
  Buffer<Sums> sums;
  sums.resize(superpixels.blob_count());
  superpixels.for_each([&](const auto& run) {
    auto& products = sums[run.blob].products;
    for (int x = run.begin; x < run.end; ++x) {
      const Index cell = known.offset(x, run.y);
      if (known[cell] <= 0) continue;
      double term[terms] = {1, static_cast<double>(x), static_cast<double>(run.y)};
      FASTGMM_UNROLL
      for (std::size_t i = 0; i < Values; ++i) term[1 + position_axes + i] = (*planes[i])[cell];
      FASTGMM_UNROLL
      for (int i = 0; i < terms; ++i) {
        FASTGMM_UNROLL
        for (int j = 0; j <= i; ++j) products[i][j] += term[i] * term[j];
      }
    }
  });

  // This regularizes the slope of a superpixel that has only a few cells.
  constexpr float position_noise = 2;
  Buffer<RegionGaussian<Values>> gaussians;
  gaussians.resize(sums.size());
  for (int superpixel = 0; superpixel < sums.size(); ++superpixel) {
    const auto& products = sums[superpixel].products;
    auto& [weight, mean, covariance] = gaussians[superpixel].gaussian;
    weight = products[0][0];
    const double scale = 1 / std::max(weight, 1.0);
    for (int i = 0; i < terms - 1; ++i) {
      mean(i) = products[i + 1][0] * scale;
      for (int j = 0; j <= i; ++j) {
        covariance(i, j) = covariance(j, i) = products[i + 1][j + 1] * scale - mean(i) * mean(j);
      }
      const double added =
          i < position_axes ? position_noise : noise[static_cast<std::size_t>(i - position_axes)];
      covariance(i, i) += added * added;
    }
    gaussians[superpixel].log_det =
        RegionGaussian<Values>::conditional_log_det(gaussians[superpixel].gaussian);
  }
  return gaussians;
}

}  // namespace fastgmm::detail
