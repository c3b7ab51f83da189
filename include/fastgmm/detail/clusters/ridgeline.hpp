// Kernel estimates of the points' density, at a component's mean and on the ridgeline between two.
// The mixture's own density will not do, as it ripples where the points lie evenly.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "fastgmm/detail/kernel/density_sum.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/model/packing.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/detail/search/tuning.hpp"

namespace fastgmm::detail {

/// An estimate, up to a constant, and its variance.
struct LogDensity {
  double value;
  double variance;
};

template <class Scalar, int Dim>
class RidgelineDensity {
 public:
  LogDensity at_mean(SimdLevel simd, const Sample<Scalar>& sample, const Gaussian<Dim>& gaussian) {
    return lowest(simd, sample, gaussian, gaussian, 1);
  }

  LogDensity at_saddle(SimdLevel simd, const Sample<Scalar>& sample, const Gaussian<Dim>& a,
                       const Gaussian<Dim>& b) {
    return lowest(simd, sample, a, b, places);
  }

  void reserve(int dim) {
    packer_.reserve(places);
    kernels_.reserve(places, dim);
  }

 private:
  static constexpr int places = tuning::clusters::ridge_points;

  /// The lowest density among `count` places between the two means.
  LogDensity lowest(SimdLevel simd, const Sample<Scalar>& sample, const Gaussian<Dim>& a,
                    const Gaussian<Dim>& b, int count) {
    const int dim = a.dim();
    const double bandwidth =
        tuning::clusters::bandwidth * std::max(1.0, dim / tuning::clusters::bandwidth_axes);
    const double size_ratio = std::exp((cost_.log_det(a) - cost_.log_det(b)) / dim);
    double log_peaks[places] = {};
    packer_.begin(kernels_, count, dim);
    for (int i = 0; i < count; ++i) {
      const double t = (i + 1.0) / (count + 1);
      move_to_ridge(a, b, t, size_ratio);
      kernel_.covariance = bandwidth * (1 - t) * a.covariance + bandwidth * t * b.covariance;
      whitening_.template compute_regularized<Scalar>(kernel_.covariance);
      log_peaks[i] = whitening_.log_peak();
      packer_.set(i, 1, 0, kernel_.mean, whitening_);
    }
    packer_.end();
    double sums[places] = {};
    const auto tiles = sample.tiles.range();
    for (Index tile = 0; tile < tiles.size; ++tile) {
      DensitySum<Scalar, Dim> job{kernels_, tiles.rows(tile), tiles.counts[tile], sums};
      dispatch(simd, job);
    }
    LogDensity result{std::numeric_limits<double>::max(), 0};
    for (int i = 0; i < count; ++i) {
      // A Gaussian kernel that sums to s over even points is as noisy as a count of 2^(D/2) s. The
      // small term keeps the logarithm finite where there are none.
      const double points = sums[i] / sample.weight * sample.count;
      const double value = std::log(points + 1e-3) + log_peaks[i];
      if (value < result.value) result = {value, 1 / (points * std::exp2(dim / 2.0) + 1)};
    }
    return result;
  }

  /// The ridgeline holds a pair's modes and its saddle (Ray and Lindsay, "The topography of
  /// multivariate normal mixtures"): μa + t Σa (t Σa + (1 - t) Σb)⁻¹ (μb - μa). It follows a bent
  /// group. Σb is scaled to Σa's volume, so that equal steps of t are about equally long.
  void move_to_ridge(const Gaussian<Dim>& a, const Gaussian<Dim>& b, double t, double size_ratio) {
    kernel_.covariance = t * a.covariance + (1 - t) * size_ratio * b.covariance;
    whitening_.template compute_regularized<double>(kernel_.covariance);
    pull_ = t * (b.mean - a.mean);
    whitening_.solve(pull_);
    kernel_.mean = a.mean;
    for (int i = 0; i < a.dim(); ++i) {
      for (int j = 0; j < a.dim(); ++j) kernel_.mean(i) += a.covariance(j, i) * pull_(j);
    }
  }

  MergeCost<Dim> cost_;
  Vector<double, Dim> pull_;
  Gaussian<Dim> kernel_;
  Whitening<Dim> whitening_;
  Packer<Scalar, Dim> packer_;
  PackedMixture<Scalar> kernels_;
};

}  // namespace fastgmm::detail
