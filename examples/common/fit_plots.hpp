// Plots a fit, for the fit_points example.
#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "fastgmm/learn/report.hpp"
#include "fastgmm/model/mixture.hpp"

namespace examples {

using AnyMixture = fastgmm::Mixture<double, Eigen::Dynamic>;

struct NamedPoints {
  std::vector<std::string> names;
  Eigen::MatrixXd points;
  /// The mixture that generated the points. It is empty if they came from a file.
  AnyMixture truth;
};

/// Plots the points with the components, the density, and the likelihood's history, side by side.
cv::Mat plot_fit(const NamedPoints& data, const AnyMixture& mixture,
                 const std::vector<fastgmm::Progress>& history);

}  // namespace examples
