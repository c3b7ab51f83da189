// What the baselines share: FastGMM's kernel and covariance floor, on all of the points.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "fastgmm/learn/em.hpp"
#include "fastgmm/learn/options.hpp"
#include "fastgmm/model/mixture.hpp"

namespace fastgmm {

struct BaselineOptions {
  int min_components = 1;
  int max_components = 25;
  Covariance covariance = Covariance::full;
  /// For each run of EM: the most iterations, and the gain in nats per point below which it stops.
  int max_iterations = 200;
  double tolerance = 1e-4;
  /// Chooses the starts. The same seed gives the same bits.
  std::uint32_t seed = 0;
  int threads = 1;
};

template <class Scalar, int Dim>
struct BaselineFit {
  Mixture<Scalar, Dim> mixture;
  /// Its iterations are those of all the runs together.
  Report report;
};

namespace detail {

template <class Scalar, int Dim>
class Baseline {
 public:
  Baseline(const PointSource<Scalar>& points, const BaselineOptions& options)
      : key_(std::uint64_t{options.seed} << 32U) {
    require_between("max_components", options.max_components, 1, component_limit);
    require_between("min_components", options.min_components, 1, options.max_components);
    require_enum("covariance", options.covariance, Covariance::spherical);
    require_at_least("max_iterations", options.max_iterations, 1);
    require_at_least("tolerance", options.tolerance, 0);
    require_between("threads", options.threads, 1, thread_limit);
    if (Dim > 0) require_dimension(points, Dim);

    const Input<Scalar> input(points);
    Sampler<Scalar, Dim>().draw(em.executor.path, input, points.size(), points.size(), nullptr,
                                sample);
    require_usable(input, sample);
    em.executor = kernel::Executor(options.threads);
    em.shape = options.covariance;
    em.count = sample.count;
    em.use(sample);
    FloorEstimator<Scalar, Dim>().estimate(sample, {}, em.floor);
    em.fit_one(data_, tiles());
  }

  Sample<Scalar> sample;
  Em<Scalar, Dim> em;
  Report report;

  kernel::TileRange<Scalar> tiles() const { return sample.tiles.range(); }

  /// Greedy k-means++, in units of each axis's deviation: a seed is the best of a few points, drawn
  /// in proportion to their squared distance from the seeds before it.
  void draw_seeds(int count) {
    const int candidates = 2 + static_cast<int>(std::log(count));
    seeds_.resize(count);
    distances_.assign(sample.size, 1);
    for (int k = 0; k < count; ++k) {
      double least = std::numeric_limits<double>::max();
      for (int candidate = 0; candidate < (k == 0 ? 1 : candidates); ++candidate) {
        const Scalar* point = draw_point();
        const double total = try_seed(point, k == 0);
        if (candidate > 0 && total >= least) continue;
        least = total;
        seeds_[k] = point;
        std::swap(tried_, best_);
      }
      std::swap(distances_, best_);
    }
  }

  /// Equal Gaussians on the first `size` seeds, with `share` of the data's variances.
  void start(int size, double share, Gaussians<Dim>& gaussians) const {
    gaussians.resize(size);
    for (int k = 0; k < size; ++k) {
      Gaussian<Dim>& gaussian = gaussians[k] = data_[0];
      gaussian.weight = 1.0 / size;
      gaussian.covariance = (share * data_[0].covariance.diagonal()).asDiagonal();
      for (int axis = 0; axis < gaussian.dim(); ++axis) {
        gaussian.mean(axis) = seeds_[k][axis * kernel::row_stride];
      }
    }
  }

  BaselineFit<Scalar, Dim> finish(Gaussians<Dim>& gaussians) {
    BaselineFit<Scalar, Dim> fit{{}, report};
    Packer<Scalar, Dim> packer;
    em.finish(gaussians);
    fit.mixture.assign(gaussians, packer);
    fit.report.log_likelihood = em.evaluate(fit.mixture.packed(), tiles());
    fit.report.skipped = sample.skipped;
    return fit;
  }

 private:
  template <class Visit>
  void for_each_point(const Visit& visit) const {
    const auto range = tiles();
    for (Index tile = 0, i = 0; tile < range.size; ++tile) {
      for (int lane = 0; lane < range.counts[tile]; ++lane) visit(i++, range.rows(tile) + lane);
    }
  }

  const Scalar* draw_point() {
    double total = 0;
    for (const double distance : distances_) total += distance;
    double left = total * scatter(key_++);
    const Scalar* drawn = tiles().rows(0);
    for_each_point([&](Index i, const Scalar* point) {
      if (left >= 0) drawn = point;
      left -= distances_[i];
    });
    return drawn;
  }

  /// Fills `tried_` with each point's squared distance from its nearest seed, and returns the sum.
  double try_seed(const Scalar* seed, bool is_first) {
    const Vector<double, Dim> precision = data_[0].covariance.diagonal().cwiseInverse();
    tried_.resize(sample.size);
    double total = 0;
    for_each_point([&](Index i, const Scalar* point) {
      double distance = 0;
      for (Index axis = 0; axis < precision.size(); ++axis) {
        const double gap = point[axis * kernel::row_stride] - seed[axis * kernel::row_stride];
        distance += gap * gap * precision(axis);
      }
      total += tried_[i] = is_first ? distance : std::min(distances_[i], distance);
    });
    return total;
  }

  Gaussians<Dim> data_;
  /// Points within the sample's tiles.
  List<const Scalar*> seeds_;
  kernel::Buffer<double> distances_;
  kernel::Buffer<double> tried_;
  kernel::Buffer<double> best_;
  std::uint64_t key_;
};

}  // namespace detail
}  // namespace fastgmm
