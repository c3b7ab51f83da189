#include "examples/common/fit_plots.hpp"

#include "examples/common/plot.hpp"
#include "fastgmm/model/marginal.hpp"

namespace examples {
namespace {

const cv::Scalar red(0, 0, 200);
const cv::Scalar blue(220, 80, 0);

Axis axis_of(const NamedPoints& data, int i) {
  return Axis::around(*(data.names.begin() + i), data.points.row(i));
}

/// Plots the first two axes. One-dimensional points are spread out by their index.
cv::Mat plot_points(const NamedPoints& data, const AnyMixture& mixture) {
  const bool flat = mixture.dim() == 1;
  const auto count = static_cast<double>(data.points.cols());
  Plot plot(std::to_string(mixture.size()) + " components" +
                (data.truth.empty() ? "" : " (red), and the truth (blue)"),
            axis_of(data, 0),
            flat ? Axis::around("point", std::array{1.0, count}) : axis_of(data, 1));
  const auto labels = mixture.predict(data.points);
  for (Eigen::Index i = 0; i < labels.size(); ++i) {
    if (labels(i) < 0) continue;
    plot.dot(data.points(0, i), flat ? static_cast<double>(i + 1) : data.points(1, i),
             color_of(labels(i)), count < 10000 ? 1.5 : 0);
  }
  if (flat) return plot.image();
  for (const auto& component : data.truth) plot.ellipse(component, 0, 1, blue);
  for (const auto& component : mixture) plot.ellipse(component, 0, 1, red);
  return plot.image();
}

/// Returns the centers of a plot's pixels along an axis.
Eigen::RowVectorXd pixel_values(const Axis& axis) {
  return Eigen::RowVectorXd::LinSpaced(Plot::side, axis.at(0.5 / Plot::side),
                                       axis.at(1 - 0.5 / Plot::side));
}

cv::Mat plot_curve(const NamedPoints& data, const AnyMixture& mixture) {
  const Eigen::MatrixXd x = pixel_values(axis_of(data, 0));
  const Eigen::VectorXd density = mixture.log_density(x).array().exp();
  std::vector<cv::Point2d> curve(Plot::side);
  for (int i = 0; i < Plot::side; ++i) *(curve.begin() + i) = {x(i), density(i)};
  Plot plot("Density", axis_of(data, 0), Axis::around("", density));
  plot.line(curve, red, 2);
  return plot.image();
}

cv::Mat plot_density(const NamedPoints& data, const AnyMixture& mixture) {
  if (mixture.dim() == 1) return plot_curve(data, mixture);
  const Eigen::RowVectorXd y = pixel_values(axis_of(data, 1)).reverse();
  const AnyMixture plane = fastgmm::marginal(mixture, std::vector{0, 1});
  Eigen::MatrixXd row = pixel_values(axis_of(data, 0)).replicate(2, 1);
  cv::Mat1d shades(Plot::side, Plot::side);
  for (int i = 0; i < Plot::side; ++i) {
    row.row(1).setConstant(y(i));
    plane.log_density_into(row, Eigen::VectorXd::Map(shades[i], Plot::side));
  }
  // The square root lets low components show beside sharp ones.
  double highest = 0;
  cv::minMaxLoc(shades, nullptr, &highest);
  for (double& shade : shades) shade = 255 * std::exp((shade - highest) / 2);
  cv::Mat colors;
  shades.convertTo(colors, CV_8U);
  cv::applyColorMap(colors, colors, cv::COLORMAP_VIRIDIS);
  Plot plot("Square root of the density", axis_of(data, 0), axis_of(data, 1));
  colors.copyTo(plot.area());
  return plot.image();
}

cv::Mat plot_likelihood(const std::vector<fastgmm::Progress>& history) {
  std::vector<double> values;
  std::vector<cv::Point2d> curve;
  for (const auto& progress : history) {
    values.push_back(progress.log_likelihood);
    curve.emplace_back(progress.iteration, progress.log_likelihood);
  }
  Plot plot("Log-likelihood; dots mark a change of size",
            Axis::around("iteration", std::array{0.0, curve.back().x}),
            Axis::around("nats per point", values));
  plot.line(curve, blue, 2);
  for (std::size_t i = 1; i < history.size(); ++i) {
    if (history[i].components != history[i - 1].components) {
      plot.dot(curve[i].x, curve[i].y, red, 3);
    }
  }
  return plot.image();
}

}  // namespace

cv::Mat plot_fit(const NamedPoints& data, const AnyMixture& mixture,
                 const std::vector<fastgmm::Progress>& history) {
  std::vector<cv::Mat> plots = {plot_points(data, mixture), plot_density(data, mixture)};
  if (!history.empty()) plots.push_back(plot_likelihood(history));
  cv::Mat sheet;
  cv::hconcat(plots, sheet);
  return sheet;
}

}  // namespace examples
