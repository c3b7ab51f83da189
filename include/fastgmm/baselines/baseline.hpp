// What the baselines share: FastGMM's kernel and covariance floor, on all of the points.
#pragma once

#include <algorithm>
#include <cstdint>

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

  /// Equal Gaussians with `share` of the data's variances. As in k-means++, each is put on a point
  /// drawn in proportion to its squared distance from those before.
  void start(int size, double share, Gaussians<Dim>& gaussians) {
    gaussians.resize(size);
    distances_.assign(sample.size, 1);
    for (int k = 0; k < size; ++k) {
      Gaussian<Dim>& gaussian = gaussians[k] = data_[0];
      gaussian.weight = 1.0 / size;
      gaussian.covariance = (share * data_[0].covariance.diagonal()).asDiagonal();
      draw_point(gaussian.mean);
      for_each_point([&](Index i, const Scalar* point) {
        double distance = 0;
        for (int axis = 0; axis < gaussian.dim(); ++axis) {
          const double gap = point[axis * kernel::row_stride] - gaussian.mean(axis);
          distance += gap * gap / gaussian.covariance(axis, axis);
        }
        distances_[i] = k == 0 ? distance : std::min(distances_[i], distance);
      });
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

  void draw_point(Vector<double, Dim>& mean) {
    double total = 0;
    for (const double distance : distances_) total += distance;
    double left = total * scatter(key_++);
    const Scalar* drawn = tiles().rows(0);
    for_each_point([&](Index i, const Scalar* point) {
      if (left >= 0) drawn = point;
      left -= distances_[i];
    });
    for (Index axis = 0; axis < mean.size(); ++axis) mean(axis) = drawn[axis * kernel::row_stride];
  }

  Gaussians<Dim> data_;
  kernel::Buffer<double> distances_;
  std::uint64_t key_;
};

}  // namespace detail
}  // namespace fastgmm
