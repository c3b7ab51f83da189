// The papers' experiments: known 2-D mixtures and photos, for the presets, the default and every
// baseline. Usage: bench/run.sh papers [PHOTO...] [OPTION...]
#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>

#include "bench/support/harness.hpp"
#include "examples/common/program.hpp"
#include "fastgmm/baselines/criterion_sweep.hpp"
#include "fastgmm/baselines/figueiredo_jain.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/opencv.hpp"

namespace {

using fastgmm::Options;

struct Arguments {
  std::vector<examples::Path> photos;
  examples::Path folder = ".";
  std::vector<int> sizes = {3, 4, 8, 12, 16};
  int draws = 20;
  int points = 2000;
  double separation = 4;
  /// Negative: each preset's own.
  double area_rate = -1;
  double likelihood_rate = -1;
  std::string only;
};

template <int Dim>
using Fit = std::function<fastgmm::BaselineFit<float, Dim>(const Eigen::MatrixXf&)>;

template <int Dim>
struct Method {
  std::string name;
  /// If there are several, the one that comes closest to the true size, and then density, counts.
  std::vector<Fit<Dim>> fits;
};

template <int Dim>
Fit<Dim> fit_with(const Options& options) {
  return [options](const Eigen::MatrixXf& points) {
    fastgmm::FastGMM<float, Dim> gmm(options);
    const fastgmm::Report report = gmm.fit(points);
    return fastgmm::BaselineFit<float, Dim>{gmm.mixture(), report};
  };
}

/// The authors chose the area rate for each data set. These are 1 / 256 to 256 times the preset's.
template <int Dim>
std::vector<Fit<Dim>> at_many_rates(Options options) {
  const double preset = options.area_rate;
  std::vector<Fit<Dim>> fits;
  for (int step = -32; step <= 32; ++step) {
    options.area_rate = preset * std::exp2(step / 4.0);
    fits.push_back(fit_with<Dim>(options));
  }
  return fits;
}

template <int Dim>
std::vector<Method<Dim>> methods(const Arguments& arguments, const Options& defaults) {
  std::vector<Method<Dim>> all;
  const auto add_best_of = [&](const std::string& name, const std::vector<Fit<Dim>>& fits) {
    if (name.find(arguments.only) != std::string::npos) all.push_back({name, fits});
  };
  const auto add = [&](const std::string& name, const Fit<Dim>& fit) { add_best_of(name, {fit}); };
  add("default", fit_with<Dim>(defaults));
  for (auto [name, options] : {std::pair{"paper_segmentation", Options::paper_segmentation()},
                               std::pair{"paper_greedy", Options::paper_greedy()}}) {
    if (arguments.area_rate >= 0) options.area_rate = arguments.area_rate;
    if (arguments.likelihood_rate >= 0) options.likelihood_rate = arguments.likelihood_rate;
    const auto tuned = at_many_rates<Dim>(options);
    for (const bool final_em : {false, true}) {
      options.final_em = final_em;
      add(name + std::string(final_em ? " + EM" : ""), fit_with<Dim>(options));
    }
    add_best_of(name + std::string(", tuned"), tuned);
  }
  for (const auto& [name, criterion] : {std::pair{"AIC sweep", fastgmm::Criterion::aic},
                                        std::pair{"BIC sweep", fastgmm::Criterion::bic},
                                        std::pair{"MDL sweep", fastgmm::Criterion::mdl}}) {
    fastgmm::SweepOptions options;
    options.criterion = criterion;
    add(name, [options](const Eigen::MatrixXf& points) {
      return fastgmm::criterion_sweep<float, Dim>(points, options);
    });
  }
  add("Figueiredo-Jain",
      [](const Eigen::MatrixXf& points) { return fastgmm::figueiredo_jain<float, Dim>(points); });
  if (all.empty()) throw std::runtime_error("no method's name contains '" + arguments.only + "'");
  return all;
}

/// Every method gets the same draws. The log-likelihood is the textbook's, on the fitted points.
void compare_on_mixtures(const Arguments& arguments, int size) {
  for (const auto& method : methods<2>(arguments, {})) {
    // In the order of the table's columns.
    using Scores = Eigen::Array<double, 6, 1>;
    Scores sums = Scores::Zero();
    support::Random random(static_cast<std::uint64_t>(size));
    for (int draw = 0; draw < arguments.draws; ++draw) {
      const support::Blobs truth = support::random_blobs(random, size, 2, arguments.separation);
      const Eigen::MatrixXd points = support::draw(random, truth, arguments.points).points;
      const Eigen::MatrixXf rounded = points.cast<float>();
      const auto true_mixture = support::to_mixture<fastgmm::Mixture<float, 2>>(truth);
      Scores best = Scores::Constant(std::numeric_limits<double>::max());
      for (const auto& fit : method.fits) {
        const examples::Stopwatch stopwatch;
        const auto [mixture, report] = fit(rounded);
        const double milliseconds = stopwatch.milliseconds();
        const double distance = normalized_l2_distance(mixture, true_mixture);
        const double excess = mixture.size() - size;
        if (std::pair{std::abs(excess), distance} >= std::pair{std::abs(best(1) - size), best(4)}) {
          continue;
        }
        best = Scores(mixture.size() == size ? 100 : 0, mixture.size(), report.iterations,
                      support::log_densities(support::to_blobs(mixture), points).mean(), distance,
                      milliseconds);
      }
      sums += best;
    }
    sums /= arguments.draws;
    std::printf("| %2d | %-25s | %3.0f%% | %5.1f | %5.0f | %7.4f | %6.4f | %7.2f |\n", size,
                method.name.c_str(), sums(0), sums(1), sums(2), sums(3), sums(4), sums(5));
    std::fflush(stdout);
  }
}

cv::Mat captioned(const cv::Mat& picture, const std::string& caption) {
  constexpr int band = 28;
  cv::Mat panel;
  cv::resize(picture, panel, {}, 0.5, 0.5, cv::INTER_AREA);
  cv::copyMakeBorder(panel, panel, band, 2, 2, 2, cv::BORDER_CONSTANT, cv::Scalar::all(255));
  cv::putText(panel, caption, {4, band - 9}, cv::FONT_HERSHEY_SIMPLEX, 0.5, {}, 1, cv::LINE_AA);
  return panel;
}

cv::Mat side_by_side(const std::vector<cv::Mat>& panels) {
  const int count = static_cast<int>(panels.size());
  const int columns = std::min(count, 5);
  const cv::Size size = panels[0].size();
  cv::Mat sheet(size.height * ((count + columns - 1) / columns), size.width * columns, CV_8UC3,
                cv::Scalar::all(255));
  int i = 0;
  for (const cv::Mat& panel : panels) {
    panel.copyTo(sheet({{i % columns * size.width, i / columns * size.height}, size}));
    ++i;
  }
  return sheet;
}

/// Every method fits the same pixels, as many as `segment` searches on, and is scored on them all.
cv::Mat compare_on_photo(const Arguments& arguments, const examples::Path& path) {
  const cv::Mat photo = bench::read_photo(path);
  const fastgmm::ImageView image = fastgmm::image_view(photo);
  const fastgmm::SegmentOptions defaults;
  const Eigen::MatrixXd colors = bench::dithered_colors(photo);
  Eigen::MatrixXf sample(3, defaults.sample_size);
  support::Random random(1);
  for (auto pixel : sample.colwise()) {
    pixel = colors.col(random.below(static_cast<int>(colors.cols()))).array().round().cast<float>();
  }

  std::vector<cv::Mat> panels = {captioned(photo, "photo")};
  for (const auto& method : methods<3>(arguments, defaults.learner)) {
    // A photo has no true mixture to tune a rate by.
    if (method.fits.size() > 1) continue;
    const examples::Stopwatch stopwatch;
    const auto [mixture, report] = method.fits[0](sample);
    const double milliseconds = stopwatch.milliseconds();
    fastgmm::ColorModel model{fastgmm::ColorSpace::rgb, mixture, {}, {}};
    for (int k = 0; k < mixture.size(); ++k) model.labels.push_back(static_cast<fastgmm::Label>(k));
    const auto labels = fastgmm::segment(image, model).labels;
    panels.push_back(captioned(fastgmm::to_mat(fastgmm::paint(labels, image)),
                               method.name + ": " + std::to_string(mixture.size())));
    std::printf("| %s | %-25s | %3d | %5d | %8.4f | %7.2f |\n", path.stem().c_str(),
                method.name.c_str(), mixture.size(), report.iterations,
                support::log_densities(support::to_blobs(mixture), colors).mean(), milliseconds);
    std::fflush(stdout);
  }
  return side_by_side(panels);
}

void compare(Arguments arguments) {
  if (arguments.photos.empty()) arguments.photos.push_back(bench::bundled_photo);
  std::vector<examples::Path> sheets;
  for (const auto& photo : arguments.photos) {
    bench::read_photo(photo);  // Refuses a bad file before the long runs.
    sheets.push_back(arguments.folder / (photo.stem().string() + "_methods.png"));
  }
  examples::require_safe_outputs(arguments.photos, sheets);

  std::printf("Means over %d draws of %d points; log-likelihoods in nats per point.\n\n",
              arguments.draws, arguments.points);
  std::puts(
      "| True size | Method | Exact | Size | Iterations | Log-likelihood | L2 distance | ms |");
  std::puts("| --- | --- | --- | --- | --- | --- | --- | --- |");
  for (const int size : arguments.sizes) compare_on_mixtures(arguments, size);

  std::puts("\n| Photo | Method | Size | Iterations | Log-likelihood | ms |");
  std::puts("| --- | --- | --- | --- | --- | --- |");
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    examples::write_image(sheets[i], compare_on_photo(arguments, arguments.photos[i]));
  }
  std::puts("");
  for (const auto& sheet : sheets) std::printf("Wrote %s\n", sheet.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Redoes the papers' experiments, and prints them as Markdown tables.", "papers");
  app.add_option("photos", arguments.photos, "By default, the bundled photo");
  app.add_option("--area-rate", arguments.area_rate, "For both presets")
      ->check(CLI::NonNegativeNumber);
  app.add_option("--likelihood-rate", arguments.likelihood_rate, "For both presets")
      ->check(CLI::Range(0., 1.));
  app.add_option("--only", arguments.only, "Only the methods whose name contains this");
  app.option_defaults()->always_capture_default();
  app.add_option("-o,--output", arguments.folder, "The folder for NAME_methods.png");
  app.add_option("--sizes", arguments.sizes, "Of the generated mixtures")
      ->delimiter(',')
      ->check(CLI::Range(1, 256));
  app.add_option("--draws", arguments.draws, "Mixtures of each size")->check(CLI::Range(1, 10000));
  app.add_option("--points", arguments.points, "In each draw")->check(CLI::Range(1, 1000000));
  app.add_option("--separation", arguments.separation,
                 "The least distance between true means, in standard deviations")
      ->check(CLI::Range(0., 100.));
  return examples::run_program(app, argc, argv, [&] { compare(arguments); });
}
