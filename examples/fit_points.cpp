// Fits the points of a CSV file or a generated set, prints the mixture, and plots it.
#include <cstdio>
#include <map>

#include "examples/common/csv.hpp"
#include "examples/common/files.hpp"
#include "examples/common/fit_plots.hpp"
#include "examples/common/program.hpp"
#include "examples/common/stopwatch.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/json.hpp"
#include "tests/support/synthetic.hpp"

namespace {

using Data = examples::NamedPoints;
using Mixture = examples::AnyMixture;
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
  examples::require_image_name(arguments.output);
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

  examples::write_image(arguments.output, examples::plot_fit(data, mixture, history));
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
