// Kernel estimates of the points' density along the line between two components. The
// mixture's own density will not do, as it ripples where the points lie evenly.
#pragma once

#include <algorithm>
#include <cmath>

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

/// The density at the two means, and its lowest value from one to the other.
struct RidgeProfile {
  LogDensity ends[2];
  LogDensity saddle;
};

/// The kernel is narrow along the ridge, where it follows the components' sizes. Across the ridge
/// it has one wide blur for the whole pair. Pieces of a thin curve then compare by the points along
/// them, and not by how thin each happens to be. So only values of one profile are comparable.
template <class Scalar, int Dim>
class RidgelineDensity {
 public:
  RidgeProfile profile(SimdLevel simd, const Sample<Scalar>& sample, const Gaussian<Dim>& a,
                       const Gaussian<Dim>& b) {
    set_blur(a, b);
    const double bandwidth = tuning::clusters::bandwidth;
    double log_peaks[places] = {};
    packer_.begin(kernels_, places, a.dim());
    for (int i = 0; i < places; ++i) {
      const double t = i / (places - 1.0);
      kernel_.mean = a.mean;
      for (int axis = 0; axis < a.dim(); ++axis) {
        kernel_.mean(axis) += t * (b.mean(axis) - a.mean(axis));
      }
      kernel_.covariance = blur_;
      add_scaled(bandwidth * (1 - t), a.covariance, kernel_.covariance);
      add_scaled(bandwidth * t, b.covariance, kernel_.covariance);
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
    const auto at = [&](int i) {
      // A Gaussian kernel that sums to s over even points is as noisy as a count of 2^(D/2) s. The
      // small term keeps the logarithm finite where there are none.
      const double points = sums[i] / sample.weight * sample.count;
      return LogDensity{std::log(points + 1e-3) + log_peaks[i],
                        1 / (points * std::exp2(a.dim() / 2.0) + 1)};
    };
    RidgeProfile result{{at(0), at(places - 1)}, at(0)};
    for (int i = 1; i < places; ++i) {
      if (at(i).value < result.saddle.value) result.saddle = at(i);
    }
    return result;
  }

  void reserve(int dim) {
    packer_.reserve(places);
    kernels_.reserve(places, dim);
  }

 private:
  static constexpr int places = 9;

  /// The blur is the mean of the two shapes at the smaller one's size, less its part along the line
  /// between the means.
  void set_blur(const Gaussian<Dim>& a, const Gaussian<Dim>& b) {
    const int dim = a.dim();
    const double ratio = std::exp((cost_.log_det(a) - cost_.log_det(b)) / dim);
    blur_ = a.covariance;
    blur_ *= tuning::clusters::blur * std::min(1.0, 1 / ratio) / 2;
    add_scaled(tuning::clusters::blur * std::min(1.0, ratio) / 2, b.covariance, blur_);
    whitening_.template compute_regularized<double>(blur_);
    const double squared = whitening_.squared_distance(a.mean, b.mean);
    for (int i = 0; i < dim && squared > 0; ++i) {
      for (int j = 0; j < dim; ++j) {
        blur_(j, i) -= (b.mean(i) - a.mean(i)) * (b.mean(j) - a.mean(j)) / squared;
      }
    }
  }

  MergeCost<Dim> cost_;
  Matrix<double, Dim> blur_;
  Gaussian<Dim> kernel_;
  Whitening<Dim> whitening_;
  Packer<Scalar, Dim> packer_;
  PackedMixture<Scalar> kernels_;
};

}  // namespace fastgmm::detail
