// The plots of a fit.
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
  /// Empty unless the points were generated.
  AnyMixture truth;
};

/// Side by side: the points with the components, the density, and any history of the likelihood.
cv::Mat plot_fit(const NamedPoints& data, const AnyMixture& mixture,
                 const std::vector<fastgmm::Progress>& history);

}  // namespace examples
