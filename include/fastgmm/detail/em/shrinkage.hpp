// Shrinks covariances that rest on few points, by as much as best predicts a point left out.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/em/objective.hpp"

namespace fastgmm::detail {

/// Each scatter matrix is averaged with the pooled one, and its correlations are then damped
/// (Friedman, "Regularized discriminant analysis"). Full, tied and diagonal covariances are the
/// extremes. The leave-one-out likelihood has a closed form, by the Sherman-Morrison formula.
template <class Scalar, int Dim>
class Shrinkage {
 public:
  /// The components keep the points that `gaussians` give them.
  Shrinkage(Objective<Scalar, Dim>& objective, Gaussians<Dim>& gaussians)
      : count_(objective.sample().count), dim_(objective.sample().dim()) {
    Em<Scalar, Dim>& em = objective.em();
    em.pack(gaussians);
    label_points(em, objective.points());
    // The prior takes the place of the floor's widening.
    const EmSettings<Scalar> settings = em.settings;
    em.settings.shape = Covariance::full;
    em.settings.count = std::numeric_limits<double>::max();
    set_columns(scatters_ = gaussians, false);
    em.step(scatters_, objective.points());
    em.settings = settings;
    pooled_.setZero(dim_, dim_);
    for (const Gaussian<Dim>& own : scatters_) add_scaled(own.weight, own.covariance, pooled_);
  }

  /// Writes the best Gaussians, and returns their effective number of parameters.
  double apply(Gaussians<Dim>& gaussians) {
    Amounts best{1, static_cast<double>(dim_)};
    double best_score = score(best);
    const auto improves = [&](const Amounts& tried) {
      const double now = score(tried);
      // A gain under one nat in all is within the score's own noise.
      if (!(now > best_score + 1 / count_)) return false;
      best = tried;
      best_score = now;
      return true;
    };
    while (improves({best.damping / 2, best.prior_count})) {
    }
    for (const double factor : {4.0, 0.25}) {
      while (scatters_.size() > 1 && improves({best.damping, factor * best.prior_count})) {
      }
    }

    double covariances = 0;
    gaussians = scatters_;
    for (int k = 0; k < gaussians.size(); ++k) {
      shrink(k, best, gaussians[k].covariance);
      covariances += influence(k, best) * scatters_[k].weight * count_;
    }
    const double each = dim_ + (1 - best.damping) * dim_ * (dim_ - 1) / 2;
    return gaussians.count() * (dim_ + 1) - 1 +
           std::min<double>(covariances, gaussians.count()) * each;
  }

 private:
  struct Amounts {
    /// The share of each correlation that is dropped.
    double damping;
    /// How many points the pooled covariance counts for.
    double prior_count;
  };

  struct Point {
    /// Its axes, and then its weight, lie `row_stride` apart.
    const Scalar* values;
    int component;

    Scalar operator()(Index axis) const { return values[axis * row_stride]; }
  };

  /// Takes every so many points, each with its likeliest component.
  void label_points(Em<Scalar, Dim>& em, const TileRange<Scalar>& tiles) {
    const auto step = static_cast<int>(tiles.point_count() / tuning::floor::points + 1);
    for (Index tile = 0; tile < tiles.size; ++tile) {
      Posterior<Scalar>& posterior = em.e_step(tiles, tile);
      for (auto lane = static_cast<int>(tile % step); lane < tiles.counts[tile]; lane += step) {
        int best = 0;
        for (int i = 1; i < posterior.active; ++i) {
          if (posterior.unnormalized(i)[lane] > posterior.unnormalized(best)[lane]) best = i;
        }
        points_.push_back({tiles.rows(tile) + lane, posterior.component(best)});
      }
    }
  }

  double own_share(int k, const Amounts& amounts) const {
    const double own = scatters_[k].weight * count_;
    return own / (own + amounts.prior_count);
  }

  /// The weight in component k's covariance of one of its points' outer products.
  double influence(int k, const Amounts& amounts) const {
    const double own = scatters_[k].weight * count_;
    return 1 / (own + amounts.prior_count) + (1 - own_share(k, amounts)) / count_;
  }

  void shrink(int k, const Amounts& amounts, Matrix<double, Dim>& covariance) const {
    const double own = own_share(k, amounts);
    covariance.resize(dim_, dim_);
    for (int i = 0; i < dim_; ++i) {
      for (int j = 0; j < dim_; ++j) {
        const double mean = own * scatters_[k].covariance(j, i) + (1 - own) * pooled_(j, i);
        covariance(j, i) = i == j ? mean : (1 - amounts.damping) * mean;
      }
    }
  }

  /// The mean log density of each point under its component as fitted without it, up to a constant.
  double score(const Amounts& amounts) {
    double sum = 0;
    double total = 0;
    for (int k = 0; k < scatters_.size(); ++k) {
      const double own = scatters_[k].weight * count_;
      // A lone point leaves no component behind.
      if (own < 2) continue;
      shrink(k, amounts, covariance_);
      whitening_.template compute_regularized<Scalar>(covariance_);
      const double farther = own / (own - 1);
      const double pull = std::min(influence(k, amounts), 0.5);
      // The rest is scaled up to take the point's place.
      const double rescaled = 1 / (1 - (1 - amounts.damping) * pull);
      for (const Point& point : points_) {
        if (point.component != k) continue;
        const double squared = whitening_.squared_distance(point, scatters_[k].mean);
        const double shrunk = std::max(1 - (1 - amounts.damping) * pull * farther * squared, 1e-6);
        // A variance that is estimated alone is too good for its own points by one nat in all.
        const double optimism = amounts.damping * pull * dim_;
        sum -= point(dim_) *
               (optimism + (whitening_.log_determinant() + dim_ * std::log(rescaled) +
                            std::log(shrunk) + farther * farther * squared / shrunk / rescaled) /
                               2);
        total += point(dim_);
      }
    }
    return total > 0 ? sum / total : 0;
  }

  double count_;
  int dim_;
  Buffer<Point> points_;
  Gaussians<Dim> scatters_;
  Matrix<double, Dim> pooled_;
  Matrix<double, Dim> covariance_;
  Whitening<Dim> whitening_;
};

}  // namespace fastgmm::detail
