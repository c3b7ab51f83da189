// How often the default finds the right groups in many kinds of input, how well it fits densities
// that have no groups, and how long it takes. Each iteration draws a new input.
// Usage: bench/run.sh families [SEED [DRAWS]]
#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <string>

#include "fastgmm/vision/segment.hpp"
#include "fastgmm/vision/segmenter.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/finds.hpp"

namespace {

using namespace families;
using Gmm = support::AnyGmm<float>;

/// Draws an input, passes the work that is to be timed to `timed`, and returns its score.
using Timed = std::function<void(const std::function<void()>&)>;
using Trial = std::function<double(Random&, const Timed& timed)>;

std::uint64_t first_seed = 1;

void add(const std::string& name, const char* counter, int draws, const Trial& trial) {
  const auto body = [=](benchmark::State& state) {
    double total = 0;
    std::uint64_t seed = first_seed << 20U;
    for ([[maybe_unused]] auto iteration : state) {
      Random random(seed++);
      total += trial(random, [&](const std::function<void()>& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        state.SetIterationTime(
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
      });
    }
    state.counters[counter] = total / draws;
  };
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Iterations(draws)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

template <class Scalar>
bool finds(const Case& input, const Timed& timed) {
  support::AnyMixture<Scalar> mixture;
  try {
    timed([&] { mixture = fit<Scalar>(input); });
  } catch (const std::invalid_argument&) {
    // No input here is a misuse, so a refusal is a wrong answer.
    return false;
  }
  return is_right(mixture, input);
}

/// One input in four is fitted in double.
void add_groups(const Family& family, int draws) {
  add(std::string("groups/") + family.name, "right", draws, [family](Random& random, auto& timed) {
    const Case input = family.draw(random);
    return random.below(4) == 0 ? finds<double>(input, timed) : finds<float>(input, timed);
  });
}

/// The input arrives in this many batches, and is all remembered.
void add_stream(const Family& family, int batches, int draws) {
  add(std::string("stream/") + family.name, "right", draws, [=](Random& random, auto& timed) {
    Case input = family.draw(random);
    input.options.forgetting = 0;
    Gmm gmm(input.options);
    timed([&] {
      for (Index i = 0, count = input.points.cols(); i < batches; ++i) {
        const Index first = count * i / batches;
        gmm.update(input.points.middleCols(first, count * (i + 1) / batches - first));
      }
    });
    return is_right(gmm.mixture(), input);
  });
}

/// A small ball of a saturated color lies in a photo, or `enters` a video. It must get its own
/// label.
void add_ball(const char* name, bool enters, int draws) {
  add(std::string("colors/") + name, "right", draws, [enters](Random& random, auto& timed) {
    // As in a photo, the colors vary more in brightness than in hue.
    const MatrixXd blocks = 14 * random.normal(3, 1200);
    support::Canvas frame(320, 240, 2, 1, [&](int column, int row) {
      const auto block = blocks.col(column / 8 + row / 8 * 40);
      return support::Color{120 + 2 * block(1) + block(0), 120 + 2 * block(1),
                            120 + 2 * block(1) + block(2)};
    });
    fastgmm::Segmenter segmenter;
    if (enters) segmenter.update(frame.view());
    const int x = between(random, 10, 310);
    const support::Color color{random.uniform(170, 200), random.uniform(70, 90),
                               random.uniform(150, 200)};
    const auto mask = frame.add_disc(x, 100, between(random, 4, 6), color, random.uniform(2, 6));
    fastgmm::Image<fastgmm::Label> labels;
    timed([&] {
      labels =
          enters ? segmenter.update(frame.view()).labels : fastgmm::segment(frame.view()).labels;
    });
    return support::overlap(labels, labels(100, x), mask) > 0.8;
  });
}

/// The score is the log-likelihood of new points, in nats each.
void add_density(const char* name, int dim, int count, int cap, int draws,
                 void (*shape)(Random&, Eigen::Ref<VectorXd>)) {
  add(std::string("density/") + name, "held_out", draws, [=](Random& random, auto& timed) {
    constexpr int held_out = 20000;
    MatrixXd points = random.normal(dim, count + held_out);
    for (auto point : points.colwise()) shape(random, point);
    fastgmm::Options options;
    options.max_components = cap;
    Gmm gmm(options);
    timed([&] { gmm.fit(points.leftCols(count)); });
    return gmm.mixture().log_density(points.rightCols(held_out)).mean();
  });
}

void uniform(Random& random, Eigen::Ref<VectorXd> point) {
  for (double& value : point) value = random.uniform();
}

void skewed(Random& random, Eigen::Ref<VectorXd> point) {
  for (double& value : point) value = -std::log(random.uniform());
}

void heavy_tailed(Random& random, Eigen::Ref<VectorXd> point) {
  point /= random.normal(4, 1).norm();
}

void sphere(Random& random, Eigen::Ref<VectorXd> point) {
  point *= (1 + 0.002 * random.normal()) / point.norm();
}

void box(Random& random, Eigen::Ref<VectorXd> point) {
  uniform(random, point);
  point(random.below(3)) = random.below(2) + 0.002 * random.normal();
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc > 1) first_seed = std::strtoull(argv[1], nullptr, 10);
  const int draws = std::max(argc > 2 ? std::atoi(argv[2]) : 100, 10);
  for (const Family& family : all) add_groups(family, draws);
  for (const Family& family : {Family{"few_groups", few_groups},
                               {"many_groups", many_groups},
                               {"unequal_groups", unequal_groups},
                               {"rare_group", rare_group},
                               {"parallel_sheets", parallel_sheets},
                               {"grid_of_groups", grid_of_groups},
                               {"many_axes", many_axes},
                               {"rounded", rounded}}) {
    add_stream(family, 40, draws / 5);
  }
  add_ball("ball", false, draws);
  add_ball("entering_ball", true, draws);
  add_density("uniform", 2, 200000, 256, draws / 10, uniform);
  add_density("skewed", 3, 200000, 256, draws / 10, skewed);
  add_density("heavy_tailed", 3, 50000, 256, draws / 10, heavy_tailed);
  add_density("skewed_in_20_axes", 20, 300, 256, draws / 2, skewed);
  add_density("sphere", 3, 100000, 100, draws / 10, sphere);
  add_density("box", 3, 100000, 1024, draws / 10, box);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
