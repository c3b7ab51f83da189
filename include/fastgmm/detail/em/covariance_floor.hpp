// The variance that is added to every component, which keeps it from collapsing onto a few values.
#pragma once

#include <algorithm>

#include "fastgmm/detail/search/tuning.hpp"
#include "fastgmm/detail/support/buffer.hpp"

namespace fastgmm::detail {

/// Each point stands for a cell, which is its rounding step or its bin. A few points always lie
/// near some plane, so a component that has few is widened further.
struct CovarianceFloor {
  struct Bin {
    int axis;
    double center;
    double variance;

    bool operator<(const Bin& other) const {
      return axis < other.axis || (axis == other.axis && center < other.center);
    }
  };

  /// For each axis, step² / 12. The step is the values' rounding, or else their spacing.
  Buffer<double> quantization_variance;
  /// The bins of the axes whose step changes from place to place, in order.
  Buffer<Bin> uneven_bins;
  /// The length that the values fill on each axis, without the gaps between groups. It serves as
  /// the axis's unit wherever axes are compared.
  Buffer<double> extent;
  /// For each axis, the variance that widens a component with the fewest possible points.
  Buffer<double> widening;
  /// If not empty, a D × D matrix that takes its place where covariances have correlations.
  Buffer<double> flat_widening;

  /// Sets everything to zero, which is no floor.
  void reset(int dim) {
    quantization_variance.assign(dim, 0);
    uneven_bins.clear();
    extent.assign(dim, 0);
    widening.assign(dim, 0);
    flat_widening.clear();
  }

  /// Scales the widening to the components' mean variance on an axis. While they still span
  /// several groups, the extent is the better guess at a group's size. The result is at least
  /// `least_share` of that guess.
  void set_usual_variance(Index axis, double variance, double least_share) {
    const double most = extent[axis] * extent[axis] / 12;
    widening[axis] = tuning::floor::widening * std::clamp(variance, least_share * most, most);
  }

  /// Rounding keeps a Gaussian from being thinner than some `share` of its `variance`, so on an
  /// exact plane every split would gain. Once a component meets that limit, it holds for all.
  void cover_rounding(Index axis, double variance, double share) {
    const double limit = share * std::min(variance, extent[axis] * extent[axis]);
    quantization_variance[axis] = std::max(quantization_variance[axis], limit);
  }

  /// The share of the widening for `count` points, if a covariance needs at least `fewest`. It
  /// falls so steeply that a thin surface of many points stays thin.
  static double small_sample_share(double count, double fewest) {
    const double ratio = fewest / std::max(count, fewest);
    return (ratio * ratio * ratio) * (ratio * ratio * ratio);
  }

  /// The whole floor on one axis, for a component at `place` with this `small_sample_share`.
  double variance(Index axis, double place, double share) const {
    const double cell = uneven_bins.empty() ? 0 : bin_variance(static_cast<int>(axis), place);
    return std::max(quantization_variance[axis], cell) + share * widening[axis];
  }

 private:
  /// That of the wider of the two bins around `place`, or 0 if the axis has none.
  double bin_variance(int axis, double place) const {
    const Bin* above =
        std::lower_bound(uneven_bins.begin(), uneven_bins.end(), Bin{axis, place, 0});
    const double below =
        above != uneven_bins.begin() && above[-1].axis == axis ? above[-1].variance : 0;
    return above != uneven_bins.end() && above->axis == axis ? std::max(above->variance, below)
                                                             : below;
  }
};

}  // namespace fastgmm::detail
