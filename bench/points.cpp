// Everything that takes points: one EM iteration, fit, update and the queries.
// Usage: bench/run.sh points
#include "bench/support/harness.hpp"
#include "fastgmm/fastgmm.hpp"

namespace {

using fastgmm::Covariance;
constexpr int dynamic = Eigen::Dynamic;

struct Shape {
  int count;
  int dim;
  int size;
  double separation = 1.5;

  std::string name() const { return cv::format("N=%d/D=%d/K=%d", count, dim, size); }
};

struct Case {
  support::Blobs truth;
  Eigen::MatrixXd points;

  explicit Case(const Shape& shape) {
    support::Random random(7);
    truth = support::random_blobs(random, shape.size, shape.dim, shape.separation);
    points = support::draw(random, truth, shape.count).points;
  }
};

template <class Scalar, int Dim>
std::string type_name() {
  return std::string(sizeof(Scalar) == 4 ? "/float" : "/double") +
         (Dim == dynamic ? "_dynamic" : "");
}

/// Registers `body(state, mixture, points)` on the true mixture.
template <class Scalar, int Dim, class Body>
void add_on(const std::string& job, const Shape& shape, const std::string& variant, Body body) {
  bench::add(job + "/" + shape.name() + type_name<Scalar, Dim>() + variant,
             [=](benchmark::State& state) {
               const Case data(shape);
               const fastgmm::Matrix<Scalar, Dim, dynamic> points = data.points.cast<Scalar>();
               body(state, support::to_mixture<fastgmm::Mixture<Scalar, Dim>>(data.truth), points);
             });
}

/// Registers `body(state, peer, points)` for each peer, after an untimed fit.
template <class Body>
void add_peers(const std::string& job, const Shape& shape, Body body) {
  for (const auto& library : bench::peers) {
    bench::add(job + "/" + shape.name() + "/" + library.first, [=](benchmark::State& state) {
      const Eigen::MatrixXf points = Case(shape).points.cast<float>();
      const auto peer = bench::Peer::make(library.second);
      peer->fit(points.data(), std::min(shape.count, 400 * shape.size), shape.dim, shape.size, 1);
      body(state, *peer, points);
    });
  }
}

constexpr int em_iterations = 10;

template <class Scalar, int Dim>
void add_em(const Shape& shape, const std::string& variant = "",
            Covariance covariance = Covariance::full, int threads = 1) {
  add_on<Scalar, Dim>(
      "em", shape, variant, [=](auto& state, const auto& start, const auto& points) {
        bench::time(state, [&] {
          auto mixture = start;
          return fastgmm::refine(mixture, points, {em_iterations, 0, 0, covariance, threads});
        });
        bench::report_each(state, "each", 1.0 * em_iterations * shape.count * shape.size);
      });
}

/// The core's limit: independent multiply-adds, with nothing else to do.
struct MultiplyAdds {
  using Scalar = float;
  static constexpr int chains = 12;
  static constexpr int rounds = 100000;
  float value = 0.5F;
  int width = 0;

  template <class P>
  FASTGMM_INLINE void run() {
    const P factor = P::all(value);
    P sums[chains];
    FASTGMM_UNROLL
    for (int i = 0; i < chains; ++i) sums[i] = P::all(value + static_cast<float>(i));
    for (int round = 0; round < rounds; ++round) {
      FASTGMM_UNROLL
      for (P& sum : sums) sum = multiply_add(sum, factor, factor);
    }
    P total = factor;
    FASTGMM_UNROLL
    for (const P& sum : sums) total = total + sum;
    value = fastgmm::detail::fold<fastgmm::detail::Fold::sum>(total);
    width = P::width;
  }
};

/// The pass alone, on points that are in the cache, on each vector path.
void add_kernel(fastgmm::detail::SimdLevel path, const std::string& name) {
  if (path > fastgmm::detail::widest_simd()) return;
  const Shape shape{4096, 3, 8};
  add_on<float, 3>(
      "kernel/pass", shape, name, [=](auto& state, const auto& mixture, const auto& points) {
        using namespace fastgmm::detail;
        Executor executor;
        executor.simd = path;
        Sample<float> sample;
        with_input<float>(points, [&](const auto& input) {
          Sampler<float, 3>().draw(executor, input, {shape.count, shape.count}, sample);
        });
        EmReduction<float, 3> reduction;
        bench::time(state, [&] {
          return *reduction.sum(executor, packed(mixture), sample.tiles.range(), true);
        });
        bench::report_each(state, "each", shape.count * shape.size);
      });
  if (path < fastgmm::detail::SimdLevel::avx2) return;
  bench::add("kernel/multiply_add" + name, [=](benchmark::State& state) {
    MultiplyAdds job;
    bench::time(state, [&] {
      fastgmm::detail::dispatch(path, job = {});
      return job.value;
    });
    bench::report_each(state, "each", 1.0 * job.chains * job.rounds * job.width);
  });
}

void add_em_all() {
  add_kernel(fastgmm::detail::SimdLevel::avx512, "/avx512");
  add_kernel(fastgmm::detail::SimdLevel::avx2, "/avx2");
  add_kernel(fastgmm::detail::SimdLevel::bytes16, "/bytes16");
  for (const Shape& shape : {Shape{50, 3, 2},
                             {100000, 3, 1},
                             {100000, 3, 8},
                             {20000, 3, 64},
                             {100000, 1, 4},
                             {30000, 8, 8},
                             {20000, 16, 8},
                             {10000, 64, 8}}) {
    if (shape.dim == 3) add_em<float, 3>(shape);
    add_em<float, dynamic>(shape);
    add_em<double, dynamic>(shape);
    add_peers(
        "em", shape, [=](auto& state, const bench::Peer& peer, const Eigen::MatrixXf& points) {
          bench::time(state, [&] { peer.iterate(points.data(), shape.count, em_iterations); });
          bench::report_each(state, "each", 1.0 * em_iterations * shape.count * shape.size);
        });
  }
  add_em<float, dynamic>({10000, 64, 8, 12}, "/apart");
  add_em<float, dynamic>({10000, 64, 8}, "/diagonal", Covariance::diagonal);
  add_em<float, dynamic>({10000, 64, 8}, "/spherical", Covariance::spherical);
  for (const int count : {500, 1000000}) {
    for (const int threads : {1, 2}) {
      add_em<float, 3>({count, 3, 16}, cv::format("/threads=%d", threads), Covariance::full,
                       threads);
    }
  }
}

template <class Scalar, int Dim>
void add_fit(const Shape& shape, const std::string& variant = "",
             const fastgmm::Options& options = {}) {
  add_on<Scalar, Dim>("fit", shape, variant, [=](auto& state, auto mixture, const auto& points) {
    const Eigen::VectorXf weights = Eigen::VectorXf::LinSpaced(shape.count, 0.5F, 1.5F);
    bench::time(state, [&] {
      fastgmm::FastGMM<Scalar, Dim> gmm(options);
      variant == "/weighted" ? gmm.fit(points, weights) : gmm.fit(points);
      mixture = gmm.mixture();
    });
    bench::report_fit(state, support::to_blobs(mixture), points.template cast<double>());
  });
}

void add_fit_all() {
  for (const Shape& shape : {Shape{50, 3, 2, 5},
                             {2000, 3, 8, 5},
                             {100000, 3, 16, 5},
                             {20000, 8, 8, 6},
                             {20000, 64, 4, 12}}) {
    if (shape.dim == 3) add_fit<float, 3>(shape);
    if (shape.dim != 3) add_fit<float, dynamic>(shape);
    add_fit<double, dynamic>(shape);
    add_peers("fit", shape, [=](auto& state, bench::Peer& peer, const Eigen::MatrixXf& points) {
      bench::time(state, [&] { peer.fit(points.data(), shape.count, shape.dim, shape.size, 20); });
      bench::report_fit(state, bench::blobs_of(peer, shape.dim), points.cast<double>());
    });
  }
  const Shape usual{100000, 3, 16, 5};
  add_fit<float, 3>(usual, "/weighted");
  add_fit<float, 3>(usual, "/clusters", fastgmm::Options::clusters());
  fastgmm::Options options;
  for (options.threads = 1; options.threads <= 2; ++options.threads) {
    add_fit<float, 3>({1000000, 3, 32, 4}, cv::format("/threads=%d", options.threads), options);
  }
  for (const int count : {50, 5000}) {
    add_on<float, 3>("update", {20 * count, 3, 8, 5}, "/in_20_batches",
                     [=](auto& state, const auto&, const auto& points) {
                       fastgmm::FastGMM<float, 3> gmm;
                       gmm.fit(points);
                       int batch = 0;
                       bench::time(state, [&] {
                         return gmm.update(points.middleCols(batch++ % 20 * count, count));
                       });
                       state.counters["K"] = gmm.mixture().size();
                     });
  }
}

/// `query(mixture, points)`, timed for each point.
template <class Query>
void add_query(const std::string& job, const Shape& shape, const std::string& variant,
               Query query) {
  const auto body = [=](auto& state, const auto& mixture, const auto& points) {
    bench::time(state, [&] { return query(mixture, points); });
    bench::report_each(state, "each", shape.count);
  };
  if (shape.dim == 3) {
    add_on<float, 3>(job, shape, variant, body);
  } else {
    add_on<float, dynamic>(job, shape, variant, body);
  }
}

void add_query_all() {
  for (const Shape& shape :
       {Shape{1, 3, 8}, {50, 3, 8}, {300000, 3, 8}, {20000, 3, 256}, {10000, 64, 8}}) {
    add_query("predict", shape, "",
              [](const auto& m, const auto& points) { return m.predict(points); });
    add_query("log_density", shape, "",
              [](const auto& m, const auto& points) { return m.log_density(points); });
    add_query("responsibilities", shape, "",
              [](const auto& m, const auto& points) { return m.responsibilities(points); });
    if (shape.count < shape.size * 10) continue;
    for (const std::string job : {"predict", "log_density"}) {
      add_peers(
          job, shape, [=](auto& state, const bench::Peer& peer, const Eigen::MatrixXf& points) {
            const auto query = job == "predict" ? &bench::Peer::predict : &bench::Peer::log_density;
            bench::time(state, [&] { (peer.*query)(points.data(), shape.count); });
            bench::report_each(state, "each", shape.count);
          });
    }
  }
  const Shape one{1, 3, 8};
  add_query("predict_one", one, "",
            [](const auto& m, const auto& points) { return m.predict_one(points.col(0)); });
  add_query("log_density_one", one, "",
            [](const auto& m, const auto& points) { return m.log_density_one(points.col(0)); });
  add_query("responsibilities_one", one, "", [](const auto& m, const auto& points) {
    return m.responsibilities_one(points.col(0));
  });
  add_query("predict", {300000, 3, 8}, "/every_third", [](const auto& m, const auto& points) {
    return m.predict(fastgmm::PointView(points.data(), points.cols() / 3, 3, 36));
  });
  for (const int threads : {1, 2}) {
    add_query("predict", {3000000, 3, 16}, cv::format("/threads=%d", threads),
              [=](const auto& m, const auto& points) { return m.predict(points, threads); });
  }
}

}  // namespace

int main(int argc, char** argv) {
  return bench::run(argc, argv, [](const auto&) {
    add_em_all();
    add_fit_all();
    add_query_all();
  });
}
