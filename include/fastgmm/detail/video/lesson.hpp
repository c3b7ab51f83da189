// What a Segmenter has been taught about one label.
#pragma once

#include <algorithm>
#include <cmath>

#include "fastgmm/detail/model/greedy_reduction.hpp"
#include "fastgmm/detail/objects/figure_ground.hpp"
#include "fastgmm/detail/pixels/label_rules.hpp"
#include "fastgmm/detail/video/relight.hpp"

namespace fastgmm::detail {

/// A Gaussian's weight is the share of the frame that had its color when it was taught.
struct Lesson {
  /// The most colors that a label keeps, and the most rivals.
  static constexpr int most_colors = 2 * side_components;

  Label label = no_label;
  Gaussians<3> colors;
  Gaussians<3> rivals;

  /// Takes in another view's colors and rivals. Past the limit, the most alike are merged.
  void add(const Lesson& view) {
    const auto join = [](const Gaussians<3>& more, Gaussians<3>& all) {
      for (const Gaussian<3>& color : more) all.push_back(color);
      GreedyReduction<3> reduction(all);
      while (all.size() > most_colors) reduction.merge_cheapest();
    };
    yield_to(view);
    join(view.colors, colors);
    join(view.rivals, rivals);
  }

  void relight(ColorSpace space, const Color& gains) {
    if (gains == Color::Ones()) return;
    for (Gaussian<3>& color : colors) detail::relight(space, gains, color);
    for (Gaussian<3>& rival : rivals) detail::relight(space, gains, rival);
  }

 private:
  static double log_joint(const Gaussian<3>& gaussian, const Color& color) {
    Whitening<3> whitening;
    Matrix<double, 3> covariance = gaussian.covariance;
    whitening.compute_regularized<double>(covariance);
    return std::log(std::max(gaussian.weight, 1e-300)) + whitening.log_peak() -
           whitening.squared_distance(color, gaussian.mean) / 2;
  }

  /// The latest instruction holds, so earlier rivals give up the colors that a new view has won.
  void yield_to(const Lesson& view) {
    // With this many nats in hand at its mean, a color keeps its pixels up to 3 standard
    // deviations.
    constexpr double lead = 4.5;
    for (const Gaussian<3>& color : view.colors) {
      double allowed = log_joint(color, color.mean) - lead;
      for (const Gaussian<3>& own : view.rivals) {
        allowed = std::max(allowed, log_joint(own, color.mean));
      }
      for (Gaussian<3>& rival : rivals) {
        rival.weight *= std::exp(std::min(allowed - log_joint(rival, color.mean), 0.0));
      }
    }
  }
};

/// Removes the classes that had formed on colors that are now taught.
inline void remove_overlapping(const Gaussians<3>& colors, Population<3>& classes) {
  // A class that is much wider or heavier holds other things too.
  constexpr double most_extra_log_det = 3;
  constexpr double most_weight_ratio = 3;
  MergeCost<3> cost;
  Whitening<3> whitening;
  for (Gaussian<3> color : colors) {
    whitening.compute_regularized<double>(color.covariance);
    for (Gaussian<3>& learned : classes.gaussians) {
      const bool inside =
          whitening.squared_distance(learned.mean, color.mean) < taught_reach * taught_reach;
      if (inside && cost.log_det(learned) < whitening.log_determinant() + most_extra_log_det &&
          learned.weight < most_weight_ratio * color.weight) {
        learned.weight = 0;
      }
    }
  }
  classes.remove_dead();
}

}  // namespace fastgmm::detail
