// Scans with hundreds of components, and how time and memory grow with the points.
// Usage: bench/run.sh clouds
#include <malloc.h>

#include "bench/support/harness.hpp"
#include "fastgmm/fastgmm.hpp"

namespace {

using Gmm = fastgmm::FastGMM<float, 3>;

/// Simulates a depth camera's view, row by row, of balls in a room, with 3 mm of noise.
Eigen::Matrix3Xf scan(int count, std::uint64_t seed = 1) {
  support::Random layout(5);
  std::vector<Eigen::Vector4d> balls(30);
  for (auto& ball : balls) {
    ball << layout.uniform(-2, 2), layout.uniform(-1, 1.2), layout.uniform(2, 5),
        layout.uniform(0.1, 0.4);
  }
  support::Random random(seed);
  const int width = cvRound(std::sqrt(count * 4 / 3.0));
  Eigen::Matrix3Xf points(3, count);
  for (int i = 0; i < count; ++i) {
    const int row = i / width;
    const Eigen::Vector3d ray = Eigen::Vector3d((i % width + random.uniform()) / width - 0.5,
                                                (row + random.uniform()) / width - 0.375, 0.8)
                                    .normalized();
    double range = std::min({2.5 / std::abs(ray.x()), 1.3 / std::abs(ray.y()), 6 / ray.z()});
    for (const auto& ball : balls) {
      const double along = ray.dot(ball.head<3>());
      const double inside = ball(3) * ball(3) - ball.head<3>().squaredNorm() + along * along;
      if (inside > 0) range = std::min(range, along - std::sqrt(inside));
    }
    points.col(i) = (ray * (range + 0.003 * random.normal())).cast<float>();
  }
  return points;
}

fastgmm::Options sized(int most, int threads = 1) {
  fastgmm::Options options;
  options.max_components = most;
  options.threads = threads;
  return options;
}

double heap_megabytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

void time_fit(benchmark::State& state, int count, const fastgmm::Options& options) {
  const Eigen::Matrix3Xf points = scan(count);
  fastgmm::Mixture<float, 3> mixture;
  bench::time(state, [&] {
    const double before = heap_megabytes();
    Gmm gmm(options);
    gmm.fit(points);
    // A learner never gives memory back, so this is its peak.
    state.counters["extra_MB"] = heap_megabytes() - before;
    mixture = gmm.mixture();
  });
  state.counters["input_MB"] = 12e-6 * count;
  bench::report_fit(state, support::to_blobs(mixture), scan(20000, 2).cast<double>());
}

void add_at_size(int size) {
  constexpr int count = 300000;
  const auto add = [size](const std::string& job, double repeats, auto work) {
    bench::add(cv::format("%s/K=%d", job.c_str(), size), [=](benchmark::State& state) {
      const Eigen::Matrix3Xf points = scan(count);
      Gmm gmm(sized(size));
      gmm.fit(points);
      bench::time(state, [&] { return work(gmm.mixture(), points); });
      bench::report_each(state, "each", repeats * count);
      state.counters["K"] = gmm.mixture().size();
    });
  };
  add("em", 10, [](auto mixture, const auto& points) {
    return fastgmm::refine(mixture, points, {10, 0});
  });
  add("predict", 1,
      [](const auto& mixture, const auto& points) { return mixture.predict(points); });
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(argc, argv, [](const auto&) {
    bench::add("fit/N=300000/K=100/fastgmm",
               [](auto& state) { time_fit(state, 300000, sized(100)); });
    bench::add("fit/N=300000/K=100/armadillo_on_30000", [](benchmark::State& state) {
      const Eigen::Matrix3Xf points = scan(30000);
      const auto peer = bench::Peer::make(bench::Peer::Library::armadillo);
      bench::time(state, [&] { peer->fit(points.data(), 30000, 3, 100, 20); });
      bench::report_fit(state, bench::blobs_of(*peer, 3), scan(20000, 2).cast<double>());
    });
    // On so few points, BIC only just favors `max_components`, which makes the longest search.
    bench::add("fit/N=30000/default", [](auto& state) { time_fit(state, 30000, {}); });
    for (const int count : {1000000, 10000000}) {
      for (const int threads : {1, 2}) {
        bench::add(cv::format("fit/N=%d/K=256/threads=%d", count, threads),
                   [=](auto& state) { time_fit(state, count, sized(256, threads)); });
      }
    }
    for (const int size : {16, 256}) add_at_size(size);
  });
}
