// The density of the points at the components' means and on the lines between them. A mixture's own
// density will not do: it ripples where the points lie flat.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/kernel/density_sum.hpp"
#include "fastgmm/detail/model/moment_match.hpp"
#include "fastgmm/detail/search/state.hpp"

namespace fastgmm::detail {

struct Height {
  double log_density;
  /// The variance of that estimate.
  double variance;
};

template <class Scalar, int Dim>
class Terrain {
 public:
  /// The lowest of `steps` places on the ridge between two means, or with a == b the height at one.
  Height lowest_between(Workbench<Scalar, Dim>& bench, const Gaussian<Dim>& a,
                        const Gaussian<Dim>& b, int steps) {
    const int dim = a.dim();
    // The window is a share of the components' covariance: wider where points are sparse.
    const double window = 0.2 * std::max(1.0, dim / 3.0);
    const double size_ratio = std::exp((cost_.log_det(a) - cost_.log_det(b)) / dim);
    packer_.begin(windows_, steps, dim);
    log_peaks_.resize(steps);
    for (int step = 0; step < steps; ++step) {
      const double t = (step + 1.0) / (steps + 1);
      find_ridge(a, b, t, size_ratio);
      blend(window * (1 - t), a, window * t, b);
      whitening_.template compute_regularized<Scalar>(place_.covariance);
      log_peaks_[step] = whitening_.log_peak();
      packer_.set(step, 1, 0, place_.mean, whitening_);
    }
    packer_.end();
    sums_.assign(steps, 0);
    const auto tiles = bench.tiles();
    for (Index tile = 0; tile < tiles.size; ++tile) {
      DensitySum<Scalar, Dim> job{windows_, tiles.rows(tile), tiles.counts[tile], sums_.data()};
      dispatch(bench.em.executor.simd, job);
    }
    Height lowest{std::numeric_limits<double>::max(), 0};
    for (int step = 0; step < steps; ++step) {
      // A Gaussian window that sums to s over even points is as noisy as a count of 2^(D/2) s.
      const double points = sums_[step] / bench.sample.weight * bench.sample.count;
      const double log_density = std::log(points + 1e-3) + log_peaks_[step];
      if (log_density < lowest.log_density) {
        lowest = {log_density, 1 / (points * std::exp2(dim / 2.0) + 1)};
      }
    }
    return lowest;
  }

 private:
  /// The curve that holds a pair's peaks and its saddle (Ray and Lindsay, "The topography of
  /// multivariate normal mixtures"): μa + t Σa (t Σa + (1 - t) Σb)⁻¹ (μb - μa). It follows a bent
  /// group. Σb is scaled to Σa's volume, so that steps of t are even.
  void find_ridge(const Gaussian<Dim>& a, const Gaussian<Dim>& b, double t, double size_ratio) {
    blend(t, a, (1 - t) * size_ratio, b);
    whitening_.template compute_regularized<double>(place_.covariance);
    pull_ = place_.mean = a.mean;
    for (int i = 0; i < a.dim(); ++i) pull_(i) = t * (b.mean(i) - a.mean(i));
    whitening_.solve(pull_);
    for (int i = 0; i < a.dim(); ++i) {
      for (int j = 0; j < a.dim(); ++j) place_.mean(i) += a.covariance(j, i) * pull_(j);
    }
  }

  /// In plain loops, as Eigen's expressions would cost every user's build a tenth of a second.
  void blend(double a_share, const Gaussian<Dim>& a, double b_share, const Gaussian<Dim>& b) {
    place_.covariance.resize(a.dim(), a.dim());
    for (Index i = 0; i < a.covariance.size(); ++i) {
      place_.covariance.data()[i] =
          a_share * a.covariance.data()[i] + b_share * b.covariance.data()[i];
    }
  }

  MergeCost<Dim> cost_;
  Vector<double, Dim> pull_;
  Gaussian<Dim> place_;
  Whitening<Dim> whitening_;
  Packer<Scalar, Dim> packer_;
  PackedMixture<Scalar> windows_;
  Buffer<double> log_peaks_;
  Buffer<double> sums_;
};

}  // namespace fastgmm::detail
