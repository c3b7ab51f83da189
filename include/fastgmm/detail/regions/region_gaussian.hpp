// A region as a joint Gaussian over its cells' positions and values, and the log-likelihood that a
// merge of two such regions loses.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "fastgmm/detail/imgproc/plane.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/model/sufficient_statistics.hpp"
#include "fastgmm/detail/regions/blob_runs.hpp"

namespace fastgmm::detail {

inline constexpr int position_axes = 2;

/// The axes are x, y and then the values, and the weight is the number of cells. Only the values
/// given the position are scored, so a linear trend, such as shading or the inverse depth of a
/// plane, costs nothing.
template <int Values>
struct RegionGaussian {
  static constexpr int dim = position_axes + Values;

  Gaussian<dim> gaussian{0, Vector<double, dim>::Zero(), Matrix<double, dim>::Zero()};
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
    return std::max(0.0, runnalls_cost(gaussian.weight, log_det, other.gaussian.weight,
                                       other.log_det, conditional_log_det(both)));
  }

  /// After elimination of the position, the pivots multiply to the determinant. Eigen's fixed-size
  /// blocks would add most of a second to every file that includes the library.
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
  constexpr int dim = RegionGaussian<Values>::dim;
  // The layout is that of `fit_to_sums`.
  using Sums = std::array<double, 1 + dim + dim*(dim + 1) / 2>;
  Buffer<Sums> sums;
  sums.assign(superpixels.blob_count(), {});
  superpixels.for_each([&](const auto& run) {
    for (int x = run.begin; x < run.end; ++x) {
      const Index cell = known.offset(x, run.y);
      if (known[cell] <= 0) continue;
      double point[dim] = {static_cast<double>(x), static_cast<double>(run.y)};
      FASTGMM_UNROLL
      for (std::size_t i = 0; i < Values; ++i) point[position_axes + i] = (*planes[i])[cell];
      double* first = sums[run.blob].data() + 1;
      double* second = first + dim;
      ++sums[run.blob][0];
      FASTGMM_UNROLL
      for (int i = 0; i < dim; ++i) {
        first[i] += point[i];
        FASTGMM_UNROLL
        for (int j = 0; j <= i; ++j) *second++ += point[i] * point[j];
      }
    }
  });

  // This regularizes the slope of a superpixel that has only a few cells.
  constexpr float position_noise = 2;
  Buffer<RegionGaussian<Values>> regions;
  regions.resize(sums.size());
  for (int superpixel = 0; superpixel < sums.size(); ++superpixel) {
    auto& [gaussian, log_det] = regions[superpixel];
    if (sums[superpixel][0] > 0) fit_to_sums(sums[superpixel].data(), gaussian);
    for (int i = 0; i < dim; ++i) {
      const double added =
          i < position_axes ? position_noise : noise[static_cast<std::size_t>(i - position_axes)];
      gaussian.covariance(i, i) += added * added;
    }
    log_det = RegionGaussian<Values>::conditional_log_det(gaussian);
  }
  return regions;
}

}  // namespace fastgmm::detail
