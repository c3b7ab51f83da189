// What a Segmenter has been taught about one label.
#pragma once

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
    join(view.colors, colors);
    join(view.rivals, rivals);
  }

  void relight(ColorSpace space, const Color& gains) {
    if (gains == Color::Ones()) return;
    for (Gaussian<3>& color : colors) detail::relight(space, gains, color);
    for (Gaussian<3>& rival : rivals) detail::relight(space, gains, rival);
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
    for (Gaussian<3>& rival : classes.gaussians) {
      const bool inside =
          whitening.squared_distance(rival.mean, color.mean) < taught_reach * taught_reach;
      if (inside && cost.log_det(rival) < whitening.log_determinant() + most_extra_log_det &&
          rival.weight < most_weight_ratio * color.weight) {
        rival.weight = 0;
      }
    }
  }
  classes.remove_dead();
}

}  // namespace fastgmm::detail
