// What a component must add to the log-likelihood to be worth keeping.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/em/covariance_floor.hpp"
#include "fastgmm/detail/model/parameter_count.hpp"
#include "fastgmm/detail/model/whitening.hpp"
#include "fastgmm/detail/sampling/sample.hpp"
#include "fastgmm/learn/options.hpp"

namespace fastgmm::detail {

/// In nats per point. The usual price is the criterion's on the sample, or `min_gain`. That would
/// hide a small object, so a group that stands clear of the rest pays only the criterion's price on
/// all the points seen.
template <int Dim>
class Price {
 public:
  /// The share of its price that a component must go on earning. Below 1, one that barely pays
  /// does not come and go from batch to batch.
  double hysteresis = 1;

  template <class Scalar>
  void set(const Options& options, const Sample<Scalar>& sample, const Floor& floor) {
    floor_ = &floor;
    const int dim = sample.tiles.dim();
    const auto on = [&](double count) {
      // With very few points, ln N would make a component nearly free.
      const double each = parameter_penalty(options.criterion, std::max(count, 8.0), dim);
      return parameter_count(dim, options.covariance) * each / count;
    };
    usual_ = std::max(options.min_gain, on(sample.count));
    is_criterion_ = usual_ > options.min_gain;
    lowest_ = std::min(usual_, on(sample.seen_count));
    lightest_ = 3 * (dim + 1) / sample.seen_count;
  }

  double usual() const { return usual_; }
  /// Whether the criterion sets it, and not `min_gain`.
  bool is_criterion() const { return is_criterion_; }
  double lowest() const { return lowest_; }

  /// Of `gaussian`, if it took the place of `all[k]`, perhaps with a sibling.
  double of(const Gaussian<Dim>& gaussian, const Gaussians<Dim>& all, int k,
            const Gaussian<Dim>* sibling = nullptr) {
    if (lowest_ == usual_ || gaussian.weight < lightest_ || !is_light(gaussian)) return usual_;
    // Blurred, so that being merely narrow, as clipped or gray colors are, does not count.
    blurred_ = gaussian;
    for (Index i = 0; i < gaussian.mean.size(); ++i) {
      const double blur = floor_->extent[i] / 24;
      blurred_.covariance(i, i) += blur * blur;
    }
    const double peak = log_joint(blurred_, gaussian.mean);
    const auto crowds = [&](const Gaussian<Dim>& other) {
      // A light neighbor is mostly a catch-all for stray points, and may come closer.
      const double needed = is_light(other) ? light_contrast : contrast;
      return log_joint(other, gaussian.mean) > peak - needed;
    };
    if (sibling != nullptr && crowds(*sibling)) return usual_;
    for (int other = 0; other < all.size(); ++other) {
      if (other != k && crowds(all[other])) return usual_;
    }
    return lowest_;
  }

  double of(const Gaussians<Dim>& all) {
    double total = 0;
    for (int k = 0; k < all.size(); ++k) total += of(all[k], all, k);
    return total;
  }

  /// Of a second component, when `all[k]` becomes `a` and `b`.
  double of_split(const Gaussians<Dim>& all, int k, const Gaussian<Dim>& a,
                  const Gaussian<Dim>& b) {
    return std::min(of(a, all, k, &b), of(b, all, k, &a));
  }

 private:
  /// In nats: how far a group's peak must rise above every other component there.
  static constexpr double contrast = 10;
  static constexpr double light_contrast = 4;

  /// A heavier group that stands clear gains the usual price anyway.
  bool is_light(const Gaussian<Dim>& gaussian) const {
    return gaussian.weight * light_contrast < usual_;
  }

  double log_joint(const Gaussian<Dim>& gaussian, const Vector<double, Dim>& at) {
    if (gaussian.weight == 0 || !whitening_.factor(gaussian.covariance)) {
      return std::numeric_limits<double>::lowest() / 2;
    }
    return std::log(gaussian.weight) + whitening_.log_peak() -
           whitening_.squared_distance(at, gaussian.mean) / 2;
  }

  bool is_criterion_ = true;
  double usual_ = 0;
  double lowest_ = 0;
  double lightest_ = 0;
  const Floor* floor_ = nullptr;
  Gaussian<Dim> blurred_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
