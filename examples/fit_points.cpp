// Fits the points of a CSV file or a generated set, prints the mixture, and plots it.
#include <cstdio>
#include <map>

#include "examples/common/csv.hpp"
#include "examples/common/files.hpp"
#include "examples/common/plot.hpp"
#include "examples/common/program.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "tests/support/synthetic.hpp"

namespace {

using examples::Axis;
using examples::Plot;
using Mixture = fastgmm::Mixture<double, Eigen::Dynamic>;
using fastgmm::Options;

const std::map<std::string, Options> presets = {
    {"default", Options{}},
    {"clusters", Options::clusters()},
    {"paper_greedy", Options::paper_greedy()},
    {"paper_segmentation", Options::paper_segmentation()}};

struct Arguments {
  examples::Path input;
  examples::Path output;
  examples::Path save;
  examples::Path load;
  std::vector<int> columns;
  int generated_size = 8;
  std::uint64_t seed = 1;
  std::string preset = "default";
  int max_components = Options{}.max_components;
};

struct Data {
  std::vector<std::string> names;
  Eigen::MatrixXd points;
  /// Empty unless the points were generated.
  Mixture truth;

  Axis axis(int i) const { return Axis::around(*(names.begin() + i), points.row(i)); }
};

Data get_data(const Arguments& arguments) {
  if (arguments.input.empty()) {
    constexpr int papers_count = 2000;
    constexpr double separation = 4;
    support::Random random(arguments.seed);
    const auto blobs = support::random_blobs(random, arguments.generated_size, 2, separation);
    return {{"x", "y"},
            support::draw(random, blobs, papers_count).points,
            support::to_mixture<Mixture>(blobs)};
  }
  const auto [names, values] = examples::read_csv(arguments.input, arguments.columns);
  return {names,
          Eigen::MatrixXd::Map(values.data(), static_cast<Eigen::Index>(names.size()),
                               static_cast<Eigen::Index>(values.size() / names.size())),
          {}};
}

const cv::Scalar red(0, 0, 200);
const cv::Scalar blue(220, 80, 0);

/// On the first two axes. Points of one axis are spread out by their order.
cv::Mat plot_points(const Data& data, const Mixture& mixture) {
  const bool flat = mixture.dim() == 1;
  const auto count = static_cast<double>(data.points.cols());
  Plot plot(std::to_string(mixture.size()) + " components" +
                (data.truth.empty() ? "" : " (red), and the truth (blue)"),
            data.axis(0), flat ? Axis::around("point", std::array{1.0, count}) : data.axis(1));
  const auto labels = mixture.predict(data.points);
  for (Eigen::Index i = 0; i < labels.size(); ++i) {
    if (labels(i) < 0) continue;
    plot.dot(data.points(0, i), flat ? static_cast<double>(i + 1) : data.points(1, i),
             examples::color_of(labels(i)), count < 10000 ? 1.5 : 0);
  }
  if (flat) return plot.image();
  for (const auto& component : data.truth) plot.ellipse(component, 0, 1, blue);
  for (const auto& component : mixture) plot.ellipse(component, 0, 1, red);
  return plot.image();
}

/// The centers of a plot's pixels along an axis.
Eigen::RowVectorXd pixel_values(const Axis& axis) {
  return Eigen::RowVectorXd::LinSpaced(Plot::side, axis.at(0.5 / Plot::side),
                                       axis.at(1 - 0.5 / Plot::side));
}

cv::Mat plot_curve(const Data& data, const Mixture& mixture) {
  const Eigen::MatrixXd x = pixel_values(data.axis(0));
  const Eigen::VectorXd density = mixture.log_density(x).array().exp();
  std::vector<cv::Point2d> curve(Plot::side);
  for (int i = 0; i < Plot::side; ++i) *(curve.begin() + i) = {x(i), density(i)};
  Plot plot("Density", data.axis(0), Axis::around("", density));
  plot.line(curve, red, 2);
  return plot.image();
}

cv::Mat plot_density(const Data& data, const Mixture& mixture) {
  if (mixture.dim() == 1) return plot_curve(data, mixture);
  const Eigen::RowVectorXd y = pixel_values(data.axis(1)).reverse();
  const Mixture plane = fastgmm::marginal(mixture, std::vector{0, 1});
  Eigen::MatrixXd row = pixel_values(data.axis(0)).replicate(2, 1);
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
  Plot plot("Square root of the density", data.axis(0), data.axis(1));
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
    if (history[i].components != history[i - 1].components)
      plot.dot(curve[i].x, curve[i].y, red, 3);
  }
  return plot.image();
}

void print(const Data& data, const Mixture& mixture) {
  const Eigen::IOFormat one_line(7, Eigen::DontAlignCols, " ", "; ", "", "", "[", "]");
  for (const auto& [weight, mean, covariance] : mixture) {
    std::cout << "weight " << weight << "  mean " << mean.transpose().format(one_line)
              << "  covariance " << covariance.format(one_line) << '\n';
  }
  std::printf("%td points in %d-D: %d components, BIC %.2f\n", data.points.cols(), mixture.dim(),
              mixture.size(), fastgmm::bic(mixture, data.points));
  if (data.truth.empty()) return;
  std::printf("The truth has %d components, at a normalized L2 distance of %.4f\n",
              data.truth.size(), fastgmm::normalized_l2_distance(mixture, data.truth));
}

Mixture fit(const Arguments& arguments, const Data& data, std::vector<fastgmm::Progress>& history) {
  Options options = presets.at(arguments.preset);
  options.max_components = arguments.max_components;
  options.callback = [&](const fastgmm::Progress& progress) {
    history.push_back(progress);
    return true;
  };
  fastgmm::FastGMM<double, Eigen::Dynamic> gmm(options);
  const examples::Stopwatch stopwatch;
  const fastgmm::Report report = gmm.fit(data.points);
  std::printf("%d iterations in %.2f ms, to %.5f nats per point; %td points skipped\n",
              report.iterations, stopwatch.milliseconds(), report.log_likelihood, report.skipped);
  return gmm.mixture();
}

void fit_file(Arguments arguments) {
  if (arguments.output.empty()) {
    arguments.output = (arguments.input.empty() ? "generated" : arguments.input.stem()) +=
        "_fit.png";
  }
  examples::require_safe_outputs({arguments.input, arguments.load},
                                 {arguments.output, arguments.save});
  const Data data = get_data(arguments);
  std::vector<fastgmm::Progress> history;
  const Mixture mixture = arguments.load.empty()
                              ? fit(arguments, data, history)
                              : fastgmm::load_mixture<double, Eigen::Dynamic>(arguments.load);
  if (mixture.dim() != data.points.rows()) {
    throw std::runtime_error("the loaded mixture has " + std::to_string(mixture.dim()) +
                             " axes, but the points have " + std::to_string(data.points.rows()));
  }
  print(data, mixture);
  if (!arguments.save.empty()) fastgmm::save(arguments.save, mixture);

  std::vector<cv::Mat> plots = {plot_points(data, mixture), plot_density(data, mixture)};
  if (!history.empty()) plots.push_back(plot_likelihood(history));
  cv::Mat sheet;
  cv::hconcat(plots, sheet);
  examples::write_image(arguments.output, sheet);
  std::printf("Wrote %s\n", arguments.output.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Fits points, prints the mixture, and plots it on the first two axes.",
               "fit_points");
  auto* csv =
      app.add_option("csv", arguments.input, "One point a row; without it, a generated set");
  app.add_option("--columns", arguments.columns, "The columns to fit, such as 2,3; by default all")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 1 << 20))
      ->needs(csv);
  app.add_option("-o,--output", arguments.output, "The plots; by default NAME_fit.png, here");
  app.add_option("--save", arguments.save, "Write the mixture, as JSON");
  auto* load = app.add_option("--load", arguments.load, "Use this saved mixture, and fit nothing");
  app.option_defaults()->always_capture_default();
  app.add_option("--generate", arguments.generated_size, "Components of the generated set")
      ->check(CLI::Range(1, 256))
      ->excludes(csv);
  app.add_option("--seed", arguments.seed, "Of the generated set")->excludes(csv);
  app.add_option("--preset", arguments.preset, "The learner's options")
      ->check(CLI::IsMember(presets))
      ->excludes(load);
  app.add_option("--max-components", arguments.max_components, "The most components")
      ->excludes(load);
  return examples::run_program(app, argc, argv, [&] { fit_file(arguments); });
}
