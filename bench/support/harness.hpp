// Registration, timing, scoring and input photos for the benchmark programs.
#pragma once

#include <benchmark/benchmark.h>

#include <opencv2/imgproc.hpp>
#include <string>
#include <utility>
#include <vector>

#include "bench/support/peers.hpp"
#include "examples/common/files.hpp"
#include "tests/support/textbook.hpp"

namespace bench {

inline constexpr std::pair<const char*, Peer::Library> peers[] = {
    {"armadillo", Peer::Library::armadillo}, {"opencv", Peer::Library::opencv}};

/// `body(state)` holds the timed loop. Times are by the wall clock.
template <class Body>
auto* add(const std::string& name, Body body, benchmark::TimeUnit unit = benchmark::kMillisecond) {
  return benchmark::RegisterBenchmark(name.c_str(), std::move(body))->Unit(unit)->UseRealTime();
}

template <class Work>
void time(benchmark::State& state, const Work& work) {
  for ([[maybe_unused]] auto iteration : state) {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
    } else {
      auto result = work();
      benchmark::DoNotOptimize(result);
    }
  }
}

/// Shows the time for each of `count` things done in one iteration.
inline void report_each(benchmark::State& state, const char* name, double count) {
  state.counters[name] = {
      count, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

inline support::Blobs blobs_of(const Peer& peer, int dim) {
  const std::vector<double> values = peer.parameters();
  support::Blobs blobs;
  for (const double* at = values.data(); at != values.data() + values.size();
       at += 1 + dim + dim * dim) {
    blobs.push_back({*at, Eigen::Map<const Eigen::VectorXd>(at + 1, dim),
                     Eigen::Map<const Eigen::MatrixXd>(at + 1 + dim, dim, dim)});
  }
  return blobs;
}

/// Every library's fit is scored by the same textbook code, in nats per point.
inline void report_fit(benchmark::State& state, const support::Blobs& fit,
                       const Eigen::MatrixXd& points) {
  state.counters["K"] = static_cast<double>(fit.size());
  state.counters["log_likelihood"] = support::log_densities(fit, points).mean();
}

inline const examples::Path bundled_photo = FASTGMM_SOURCE_DIR "/examples/data/coffee.png";

/// Returns 8-bit BGR of the given size.
inline cv::Mat read_photo(const examples::Path& path, const cv::Size& size = {640, 480}) {
  cv::Mat photo = examples::with_bit_depth(examples::read_image(path), CV_8U);
  cv::resize(photo, photo, size, 0, 0,
             size.width > 2 * photo.cols ? cv::INTER_CUBIC : cv::INTER_AREA);
  return photo;
}

/// Returns R, G and B plus uniform noise of one quantization step, so that a fit gains no
/// likelihood by collapsing onto one color.
inline Eigen::MatrixXd dithered_colors(const cv::Mat& bgr) {
  support::Random random(1);
  Eigen::MatrixXd colors(3, bgr.total());
  for (Eigen::Index i = 0; i < colors.cols(); ++i) {
    for (int c = 0; c < 3; ++c) colors(c, i) = bgr.data[3 * i + 2 - c] + random.uniform(-0.5, 0.5);
  }
  return colors;
}

/// Takes Google Benchmark's options, calls `register_all(other arguments)`, and runs.
template <class Register>
int run(int argc, char** argv, const Register& register_all) try {
  benchmark::Initialize(&argc, argv);
  register_all(std::vector<examples::Path>(argv + 1, argv + argc));
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace bench
