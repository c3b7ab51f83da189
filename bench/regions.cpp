// Times each stage of segment_regions beside OpenCV's graph segmentation, and connected_regions
// beside OpenCV's connected components.
// Usage: bench/run.sh regions [PHOTO or FOLDER...]
// A folder is scored against its ground truth. It holds NAME.jpg, and human segmentations as
// NAME_gt0.png, NAME_gt1.png, ...
#include <chrono>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/ximgproc/segmentation.hpp>

#include "bench/support/harness.hpp"
#include "bench/support/region_scores.hpp"
#include "fastgmm/detail/regions/region_finder.hpp"
#include "fastgmm/fastgmm.hpp"
#include "fastgmm/interop/opencv.hpp"
#include "tests/support/tabletop.hpp"

namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

double milliseconds(Clock::duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

/// Runs Felzenszwalb and Huttenlocher's method.
cv::Mat graph_segmentation(const cv::Mat& photo) {
  constexpr double sigma = 0.8;
  constexpr float scale = 500;
  constexpr int min_area = 1000;
  cv::Mat labels;
  cv::ximgproc::segmentation::createGraphSegmentation(sigma, scale, min_area)
      ->processImage(photo, labels);
  return labels;
}

/// Each stage's counter is in milliseconds.
template <bool WithDepth>
void time_stages(benchmark::State& state, const fastgmm::ImageView& image,
                 const fastgmm::DepthView* depth, const fastgmm::RegionOptions& options = {},
                 const fastgmm::RegionModel& start = {}) {
  static constexpr const char* names[] = {"1_grid",   "2_classes", "3_superpixels",
                                          "4_merges", "5_borders", "6_statistics"};
  const fastgmm::detail::RegionFinder<WithDepth> finder(image, depth, options.fineness,
                                                        options.threads);
  std::array<Clock::duration, std::size(names)> totals{};
  bench::time(state, [&] {
    Clock::time_point last = Clock::now();
    fastgmm::RegionModel model = start;
    return finder.find(model.colors, model.normals, [&](auto stage) {
      const Clock::time_point now = Clock::now();
      totals[static_cast<std::size_t>(stage)] += now - std::exchange(last, now);
    });
  });
  for (std::size_t i = 0; i < totals.size(); ++i) {
    state.counters[names[i]] = {milliseconds(totals[i]), benchmark::Counter::kAvgIterations};
  }
}

void add_blobs(const std::string& name, const cv::Mat& photo) {
  const fastgmm::Segmentation classes = fastgmm::segment(fastgmm::image_view(photo));
  bench::add(name + "fastgmm", [=](benchmark::State& state) {
    bench::time(state, [&] { return fastgmm::connected_regions(classes.labels); });
  });
  bench::add(name + "opencv", [=](benchmark::State& state) {
    const cv::Mat labels = fastgmm::to_mat(classes.labels);
    cv::Mat blobs;
    cv::Mat statistics;
    cv::Mat centroids;
    bench::time(state, [&] {
      for (int k = 0; k < classes.model.mixture.size(); ++k) {
        cv::connectedComponentsWithStats(labels == k, blobs, statistics, centroids, 4);
      }
    });
  });
}

void add_photo(const fs::path& path) {
  const std::string name = "regions/" + path.stem().string() + "/";
  const cv::Mat photo = bench::read_photo(path);
  bench::add(name + "fastgmm", [=](benchmark::State& state) {
    time_stages<false>(state, fastgmm::image_view(photo), nullptr);
  });
  bench::add(name + "fastgmm_next_frame", [=](benchmark::State& state) {
    const fastgmm::ImageView image = fastgmm::image_view(photo);
    time_stages<false>(state, image, nullptr, {}, fastgmm::segment_regions(image).model);
  });
  for (const int threads : {1, 2}) {
    bench::add(name + "fastgmm_4k/threads:" + std::to_string(threads),
               [=](benchmark::State& state) {
                 const cv::Mat large = bench::read_photo(path, {3840, 2160});
                 fastgmm::RegionOptions options;
                 options.threads = threads;
                 time_stages<false>(state, fastgmm::image_view(large), nullptr, options);
               });
  }
  bench::add(name + "fastgmm_with_depth", [=](benchmark::State& state) {
    // The photo is unrelated to this synthetic depth, which makes more superpixels than a real
    // scene.
    const support::Tabletop scene;
    const fastgmm::DepthView depth = scene.depth();
    time_stages<true>(state, fastgmm::image_view(photo), &depth);
  });
  bench::add(name + "opencv", [=](benchmark::State& state) {
    bench::time(state, [&] { return graph_segmentation(photo); });
  });
  add_blobs("blobs/" + path.stem().string() + "/", photo);
}

/// Returns the mean scores over the photo's human segmentations.
Eigen::Array3d score(const fs::path& photo, const cv::Mat& labels) {
  Eigen::Array3d sum = Eigen::Array3d::Zero();
  for (int person = 0;; ++person) {
    const fs::path path =
        photo.parent_path() / (photo.stem().string() + "_gt" + std::to_string(person) + ".png");
    if (person > 0 && !fs::exists(path)) return sum / person;
    cv::Mat truth = cv::imread(path.string(), cv::IMREAD_UNCHANGED);
    if (truth.size() != labels.size() || truth.channels() != 1) {
      throw std::runtime_error(path.string() + " must be a gray image of its photo's size");
    }
    truth.convertTo(truth, CV_32S);
    sum += bench::region_scores(labels, truth);
  }
}

/// The time shown is the mean for a photo.
template <class Method>
void add_scores(const std::string& name, const std::vector<fs::path>& photos, Method method) {
  const auto body = [=](benchmark::State& state) {
    Eigen::Array3d sum = Eigen::Array3d::Zero();
    auto path = photos.begin();
    for ([[maybe_unused]] auto iteration : state) {
      const cv::Mat photo = examples::read_image(*path);
      const Clock::time_point start = Clock::now();
      const cv::Mat labels = method(photo);
      state.SetIterationTime(milliseconds(Clock::now() - start) / 1000);
      sum += score(*path++, labels);
    }
    sum /= static_cast<double>(photos.size());
    state.counters = {{"covering", sum(0)}, {"rand_index", sum(1)}, {"variation", sum(2)}};
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Unit(benchmark::kMillisecond)
      ->UseManualTime()
      ->Iterations(static_cast<benchmark::IterationCount>(photos.size()));
}

void add_folder(const fs::path& folder) {
  std::vector<fs::path> photos;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (path.extension() == ".jpg") photos.push_back(path);
  }
  if (photos.empty()) throw std::runtime_error("there is no .jpg in " + folder.string());
  std::sort(photos.begin(), photos.end());
  add_scores("scores/fastgmm_regions", photos, [](const cv::Mat& photo) {
    return fastgmm::to_mat(fastgmm::segment_regions(fastgmm::image_view(photo)).labels);
  });
  add_scores("scores/fastgmm_classes", photos, [](const cv::Mat& photo) {
    return cv::Mat_<int>(fastgmm::to_mat(fastgmm::segment(fastgmm::image_view(photo)).labels));
  });
  add_scores("scores/opencv", photos, graph_segmentation);
}

}  // namespace

int main(int argc, char** argv) {
  cv::setNumThreads(1);
  return bench::run(argc, argv, [](std::vector<fs::path> paths) {
    if (paths.empty()) paths.push_back(bench::bundled_photo);
    for (const auto& path : paths) (fs::is_directory(path) ? add_folder : add_photo)(path);
  });
}
