// Sets up the parts of a search by hand, on points that a test chooses.
#pragma once

#include <utility>

#include "fastgmm/detail/em/search_state.hpp"
#include "fastgmm/detail/moves/runner.hpp"
#include "tests/support/textbook.hpp"

namespace support {

inline constexpr int any_dim = Eigen::Dynamic;
using Gaussian = fastgmm::detail::Gaussian<any_dim>;
using Gaussians = fastgmm::detail::Gaussians<any_dim>;
using Population = fastgmm::detail::Population<any_dim>;

/// A round Gaussian in the plane.
inline Blob round_blob(double weight, double x, double y = 0, double variance = 1) {
  return {weight, Eigen::Vector2d(x, y), variance * Eigen::Matrix2d::Identity()};
}

inline Eigen::MatrixXd points_from(const Blobs& blobs, Eigen::Index count, std::uint64_t seed = 1) {
  Random random(seed);
  return draw(random, blobs, count).points;
}

inline Gaussians to_gaussians(const Blobs& blobs) {
  Gaussians gaussians;
  for (const Blob& blob : blobs) gaussians.push_back({blob.weight, blob.mean, blob.covariance});
  return gaussians;
}

inline Population to_population(const Blobs& blobs) {
  Population population{to_gaussians(blobs), {}};
  population.reset_states();
  return population;
}

/// BIC's penalty for one component with a full covariance, in nats per point.
inline double bic_penalty(int dim, double count) {
  return (1 + dim + dim * (dim + 1) / 2.0) * std::log(count) / 2 / count;
}

/// A search on all of `points`, whose population is `start` after `em_steps` steps of EM.
struct Search {
  Eigen::MatrixXd points;
  fastgmm::Options options;
  fastgmm::detail::Objective<double, any_dim> objective{options, {}};
  Population population;
  fastgmm::detail::SearchState<double, any_dim> state{options, objective, population};
  fastgmm::detail::MoveRunner<double, any_dim> runner;

  Search(Eigen::MatrixXd all, const Blobs& start, int em_steps = 5, fastgmm::Options settings = {})
      : points(std::move(all)), options(std::move(settings)), population(to_population(start)) {
    fastgmm::detail::with_input<double>(points, [this](const auto& input) {
      return objective.begin_fit(input, objective.schedule().largest(), population.gaussians);
    });
    run_em(em_steps);
  }

  void run_em(int steps) {
    for (int i = 0; i < steps; ++i) state.em_step();
  }

  const fastgmm::detail::SoftPartition<double, any_dim>& partition() {
    return runner.begin_round(objective, population);
  }

  /// Makes one round of this move, within these bounds on the size.
  template <class Move>
  fastgmm::detail::Changes run(Move&& move, const fastgmm::detail::SizeBounds& bounds = {}) {
    return runner.run(move, bounds, objective, population);
  }

  Blobs blobs() const { return to_blobs(population.gaussians); }
  /// The textbook log-likelihood of the population, in nats per point.
  double log_likelihood() const { return log_densities(blobs(), points).mean(); }
};

}  // namespace support
