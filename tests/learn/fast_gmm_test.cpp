#include "fastgmm/learn/fast_gmm.hpp"

#include <atomic>
#include <chrono>
#include <thread>

#include "fastgmm/model/distance.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fitting.hpp"

namespace fast_gmm_test {

using namespace fastgmm;
using support::fit;
using support::names;

double textbook_bic(const support::Blobs& blobs, const Eigen::MatrixXd& points) {
  const auto dim = static_cast<double>(points.rows());
  const double parameters = static_cast<double>(blobs.size()) * (1 + dim + dim * (dim + 1) / 2) - 1;
  return parameters * std::log(static_cast<double>(points.cols())) -
         2 * support::log_densities(blobs, points).sum();
}

TEST_CASE("The default finds known mixtures, as well as EM started at the truth", "[learn]") {
  support::Random random(1);
  for (const auto& [dim, size] :
       {std::pair{1, 3}, {2, 1}, {2, 4}, {2, 16}, {3, 8}, {6, 5}, {20, 3}}) {
    CAPTURE(dim, size);
    const auto truth = support::random_blobs(random, size, dim, dim < 10 ? 5 : 8);
    const Eigen::MatrixXd points = support::draw(random, truth, 3000).points;
    CHECK(fit<float>(points).size() == size);
    // With few points for their axes, the default gives up some likelihood to predict better.
    Options options;
    options.covariance = dim < 10 ? Covariance::automatic : Covariance::full;
    const auto found = support::to_blobs(fit<float>(points, options));
    CHECK(textbook_bic(found, points) <
          textbook_bic(support::textbook_em(truth, points, 10), points) + 3);
  }
}

TEST_CASE("A narrow component inside a wide one is found", "[learn]") {
  support::Random random(2);
  const Eigen::MatrixXd unit = Eigen::Matrix2d::Identity();
  const support::Blobs truth{{0.5, Eigen::Vector2d::Zero(), unit},
                             {0.5, Eigen::Vector2d::Zero(), 9 * unit}};
  const auto found = fit<double>(support::draw(random, truth, 2000).points);
  CHECK(found.size() == 2);
  CHECK(normalized_l2_distance(found, support::to_mixture<support::AnyMixture<double>>(truth)) <
        0.01);
}

TEST_CASE("A grid of many groups is counted right", "[learn]") {
  support::Random random(3);
  support::Blobs grid;
  for (int x = 0; x < 7; ++x) {
    for (int y = 0; y < 7; ++y) {
      grid.push_back({1.0 / 49, Eigen::Vector2d(5 * x, 5 * y), Eigen::Matrix2d::Identity()});
    }
  }
  CHECK(fit<float>(support::draw(random, grid, 20000).points).size() == 49);
}

TEST_CASE("A lattice of touching groups is not taken for rows", "[learn]") {
  support::Random random(10);
  Eigen::MatrixXd points = random.normal(2, 64000);
  for (int i = 0; i < points.cols(); ++i) {
    points.col(i) += 4.3 * Eigen::Vector2d(random.below(8), i % 8);
  }
  CHECK(fit<float>(points).size() == 64);
}

TEST_CASE("A rare group is found among more points than the sample holds", "[learn]") {
  support::Random random(4);
  Eigen::MatrixXd points = random.normal(2, 600000);
  points.middleCols(400000, 60).array() += 12;
  points(0, 5) = std::nan("");
  support::AnyGmm<float> gmm;
  CHECK(gmm.fit(points).skipped == 1);
  REQUIRE(gmm.mixture().size() == 2);
  CHECK(gmm.mixture()[gmm.mixture().predict_one(Eigen::Vector2f(12, 12))].weight ==
        Approx(1e-4).epsilon(0.05));
}

TEST_CASE("The report describes the result", "[learn]") {
  const Eigen::MatrixXd points = support::four_groups().points;
  Options options;
  int calls = 0;
  options.callback = [&](const Progress& progress) { return progress.iteration == ++calls; };
  support::AnyGmm<double> gmm(options);
  const Report report = gmm.fit(points);
  CHECK(report.stop == StopReason::converged);
  CHECK(report.iterations == calls);
  CHECK(report.splits >= 3);
  CHECK(report.log_likelihood ==
        Approx(support::log_densities(support::to_blobs(gmm.mixture()), points).mean())
            .epsilon(1e-12));
}

TEST_CASE("A callback or the limit on iterations stops the fit", "[learn]") {
  const Eigen::MatrixXd points = support::four_groups().points;
  Options options;
  options.callback = [](const Progress& progress) { return progress.components < 2; };
  support::AnyGmm<double> watched(options);
  CHECK(watched.fit(points).stop == StopReason::callback);
  CHECK(watched.mixture().size() == 2);

  options = {};
  options.max_iterations = 2;
  const Report report = support::AnyGmm<double>(options).fit(points);
  CHECK(report.stop == StopReason::max_iterations);
  CHECK(report.iterations == 2);
}

TEST_CASE("The size stays within its bounds", "[learn]") {
  const Eigen::MatrixXd points = support::four_groups().points;
  Options options;
  options.max_components = 3;
  support::AnyGmm<float> capped(options);
  CHECK(capped.fit(points).stop == StopReason::max_components);
  CHECK(capped.mixture().size() == 3);
  options = {};
  options.min_components = 9;
  CHECK(fit<float>(points, options).size() == 9);
  CHECK(fit<float>(points.leftCols(1), options).size() == 9);
}

TEST_CASE("A higher penalty gives a smaller mixture", "[learn]") {
  support::Random random(5);
  Eigen::MatrixXd cube(3, 1500);
  for (double& value : cube.reshaped()) value = random.uniform();
  const auto size = [&](Criterion criterion, double min_gain, double effective_count) {
    Options options;
    options.criterion = criterion;
    options.min_gain = min_gain;
    options.effective_count = effective_count;
    return fit<float>(cube, options).size();
  };
  const int usual = size(Criterion::bic, 0, 0);
  CHECK(size(Criterion::aic, 0, 0) > usual);
  CHECK(usual > 1);
  CHECK(size(Criterion::bic, 0.3, 0) == 1);
  CHECK(size(Criterion::bic, 0, 60) == 1);
}

TEST_CASE("Each criterion keeps a second component where its own formula does", "[learn]") {
  // As the groups part, the second component's gain passes BIC's penalty and then MDL's.
  constexpr int dim = 4;
  constexpr int count = 600;
  const Eigen::MatrixXd noise = support::Random(11).normal(dim, count);
  const double parameters = 1 + dim + dim * (dim + 1) / 2.0;
  int between_bic_and_mdl = 0;
  for (int step = 0; step < 8; ++step) {
    Eigen::MatrixXd points = noise;
    const double gap = 3.0 + 0.05 * step;
    points.row(0).head(count / 2).array() += gap;
    const support::Blob first{0.5, Eigen::VectorXd::Zero(dim), Eigen::MatrixXd::Identity(dim, dim)};
    const support::Blob second{0.5, gap * Eigen::VectorXd::Unit(dim, 0), first.covariance};
    const auto likelihood = [&](const support::Blobs& start) {
      return support::log_densities(support::textbook_em(start, points, 30), points).sum();
    };
    const double gain = likelihood({first, second}) - likelihood({first});
    const double bic = parameters * std::log(count) / 2;
    const double mdl = parameters * std::log(count * dim) / 2;
    between_bic_and_mdl += gain > bic + 1 && gain < mdl - 1 ? 1 : 0;
    for (const auto& [criterion, penalty] :
         {std::pair{Criterion::bic, bic}, {Criterion::mdl, mdl}}) {
      if (std::abs(gain - penalty) < 1) continue;
      Options options;
      options.criterion = criterion;
      CAPTURE(gain, penalty);
      CHECK(fit<double>(points, options).size() == (gain > penalty ? 2 : 1));
    }
  }
  CHECK(between_bic_and_mdl > 0);
}

TEST_CASE("A split rule changes only where children start, and not the search", "[learn]") {
  Options options;
  options.split = GENERATE(SplitRule::every_axis, SplitRule::principal_axis);
  CHECK(fit<double>(support::four_groups().points, options).size() == 4);
  CHECK(fit<double>(support::Random(1).normal(3, 1000), options).size() == 1);
}

TEST_CASE("Every option works with every covariance, also in many axes", "[learn]") {
  support::Random random(3);
  const int dim = GENERATE(2, 9);
  Eigen::MatrixXd points = random.normal(dim, 90);
  points.leftCols(40).array() += 20;
  Options options = GENERATE(Options(), Options::clusters());
  options.split = GENERATE(SplitRule::guarded, SplitRule::every_axis, SplitRule::principal_axis);
  options.covariance = GENERATE(Covariance::automatic, Covariance::full, Covariance::tied,
                                Covariance::diagonal, Covariance::spherical);
  options.noise.assign(static_cast<std::size_t>(GENERATE(0, 1) * dim), 0.5);
  CAPTURE(dim, options.one_per_cluster, options.split, options.covariance, options.noise);
  support::AnyGmm<double> gmm(options);
  gmm.fit(points);
  CHECK(gmm.mixture().size() == 2);
  support::AnyGmm<double> resumed(gmm.mixture(), options);
  resumed.update(points);
  CHECK(resumed.mixture().size() == 2);
}

TEST_CASE("Diagonal and spherical covariances are the likeliest of their kind", "[learn]") {
  support::Random random(6);
  Eigen::MatrixXd points =
      Eigen::VectorXd::LinSpaced(7, 0.98, 1.02).asDiagonal() * random.normal(7, 4000);
  points.rightCols(1000).array() += 20;
  const Eigen::MatrixXd centered =
      points.leftCols(3000).colwise() - points.leftCols(3000).rowwise().mean();
  const Eigen::VectorXd variances = centered.rowwise().squaredNorm() / 3000;
  Options options;
  options.covariance = GENERATE(Covariance::diagonal, Covariance::spherical);
  const auto mixture = fit<double>(points, options);
  REQUIRE(mixture.size() == 2);
  const auto& covariance = mixture[mixture.predict_one(points.col(0))].covariance;
  const Eigen::VectorXd expected = options.covariance == Covariance::diagonal
                                       ? variances
                                       : Eigen::VectorXd::Constant(7, variances.mean());
  CHECK((covariance - Eigen::MatrixXd(expected.asDiagonal())).norm() < 1e-5);
}

TEST_CASE("Tied components share the pooled covariance, and count it once", "[learn]") {
  support::Random random(12);
  support::Blobs truth = support::random_blobs(random, 6, GENERATE(2, 9), 12);
  for (support::Blob& blob : truth) blob.covariance = truth[0].covariance;
  const Eigen::MatrixXd points = support::draw(random, truth, 3000).points;
  Options options;
  options.covariance = Covariance::tied;
  const auto mixture = fit<double>(points, options);
  REQUIRE(mixture.size() == 6);
  Eigen::MatrixXd pooled = 0 * truth[0].covariance;
  for (const support::Blob& blob : support::textbook_em(truth, points, 3)) {
    pooled += blob.weight * blob.covariance;
  }
  for (const auto& component : mixture) CHECK((component.covariance - pooled).norm() < 1e-4);
  const int dim = mixture.dim();
  CHECK(mixture.parameter_count() == 5 + 6 * dim + dim * (dim + 1) / 2.0);
}

TEST_CASE("A matrix with a few long columns is taken for a mistake", "[learn]") {
  support::Random random(13);
  CHECK_THROWS_WITH(fit<float>(random.normal(100, 3)), names("pass its transpose()"));
  CHECK_THROWS_WITH(fit<float>(random.normal(50, 1)), names("50 × 1"));
  CHECK(fit<float>(random.normal(100, 20)).dim() == 100);
  const Eigen::MatrixXd three = random.normal(100, 3);
  support::AnyGmm<double> gmm;
  gmm.fit(PointView(three.data(), 3, 100));
  CHECK(gmm.mixture().dim() == 100);
}

TEST_CASE("No component is thinner than the noise, and a wider one is left alone", "[learn]") {
  support::Random random(7);
  const Eigen::Vector2d along(0.6, 0.8);
  const Eigen::Vector2d across(-0.8, 0.6);
  const Eigen::MatrixXd lengths = random.normal(1, 2000);
  Options options;
  options.noise = {0.1, 0.1};
  const auto mixture = fit<double>(along * lengths, options);
  REQUIRE(mixture.size() == 1);
  CHECK(across.dot(mixture[0].covariance * across) == Approx(0.01).epsilon(1e-6));
  CHECK(along.dot(mixture[0].covariance * along) ==
        Approx((lengths.array() - lengths.mean()).square().mean()).epsilon(1e-5));
}

TEST_CASE("A fit goes on from a given start, in its order", "[learn]") {
  support::Random random(8);
  const auto truth = support::random_blobs(random, 5, 2, 6);
  const auto drawn = support::draw(random, truth, 2000);
  support::AnyGmm<double> gmm(support::to_mixture<support::AnyMixture<double>>(truth));
  gmm.fit(drawn.points);
  CHECK((gmm.mixture().predict(drawn.points).array() == drawn.labels.array()).count() > 1980);
}

TEST_CASE("The same input gives the same bits, on any threads and after any other fit", "[learn]") {
  support::Random random(9);
  const Eigen::MatrixXd points =
      support::draw(random, support::random_blobs(random, 24, 3, 4), 100000).points;
  const auto expected = support::to_blobs(fit<float>(points));
  Options options;
  options.threads = 3;
  support::AnyGmm<float> used(options);
  used.fit(random.normal(5, 300));
  used.fit(points);
  CHECK(support::largest_difference(support::to_blobs(used.mixture()), expected) == 0);
  support::AnyGmm<float> copy = used;
  copy.fit(points);
  CHECK(support::largest_difference(support::to_blobs(copy.mixture()), expected) == 0);
}

/// Points on a line, which only the thread that made them can read.
class OneThreadSource final : public PointSource<float> {
 public:
  OneThreadSource() : PointSource(1000000, 1) {}

  void decode(Index first, int count, float* row) const override {
    if (std::this_thread::get_id() != owner_) {
      helper_came_ = true;
      throw std::runtime_error("from a helper");
    }
    // The caller could otherwise finish before a helper begins. If none comes, nothing throws.
    while (!helper_came_ && std::chrono::steady_clock::now() < deadline_) std::this_thread::yield();
    for (int i = 0; i < count; ++i) row[i] = static_cast<float>((first + i) % 1000);
  }

  void gather(const Index* indices, int count, float* row) const override {
    for (int i = 0; i < count; ++i) row[i] = static_cast<float>(indices[i] % 1000);
  }

 private:
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(20);
  mutable std::atomic<bool> helper_came_{false};
};

TEST_CASE("A throw on a helper thread leaves the learner as it was", "[learn]") {
  const Eigen::MatrixXd points = support::Random(1).normal(1, 500);
  Options options;
  options.threads = 2;
  support::AnyGmm<float> gmm(options);
  gmm.fit(points);
  support::AnyGmm<float> undisturbed = gmm;
  CHECK_THROWS_WITH(gmm.update(OneThreadSource()), "from a helper");
  gmm.update(2 * points);
  undisturbed.update(2 * points);
  CHECK(support::largest_difference(support::to_blobs(gmm.mixture()),
                                    support::to_blobs(undisturbed.mixture())) == 0);
}

TEST_CASE("Misuse of the learner names its cause, and changes nothing", "[learn]") {
  const Eigen::MatrixXd points = support::four_groups().points;
  bool fails = false;
  Options options;
  options.callback = [&](const Progress& progress) {
    if (fails && progress.iteration == 2) throw std::runtime_error("from the callback");
    return true;
  };
  support::AnyGmm<double> gmm(options);
  gmm.fit(points);
  support::AnyGmm<double> undisturbed = gmm;

  const Eigen::VectorXd ones = Eigen::VectorXd::Ones(points.cols());
  CHECK_THROWS_WITH(gmm.fit(Eigen::MatrixXd(3, 0)), names("no points"));
  CHECK_THROWS_WITH(gmm.fit(Eigen::MatrixXd::Constant(3, 4, std::nan(""))),
                    names("none of the 4 points"));
  CHECK_THROWS_WITH(gmm.fit(points, ones.head(5)), names("number of weights is 5"));
  CHECK_THROWS_WITH(gmm.fit(points, -ones), names("weight is -1"));
  CHECK_THROWS_WITH(gmm.fit(points, 0 * ones), names("weight of zero"));
  CHECK_THROWS_WITH(gmm.fit(points.transpose()), names("dimension is 3000"));
  CHECK_THROWS_WITH(gmm.update(points.topRows(2)), names("dimension is 2, but must be 3"));
  fails = true;
  CHECK_THROWS_WITH(gmm.fit(2 * points), "from the callback");
  CHECK_THROWS_WITH(gmm.update(2 * points), "from the callback");
  fails = false;
  gmm.update(points.leftCols(500));
  undisturbed.update(points.leftCols(500));
  CHECK(support::largest_difference(support::to_blobs(gmm.mixture()),
                                    support::to_blobs(undisturbed.mixture())) == 0);
}

TEST_CASE("An option out of range is refused by name", "[learn]") {
  const auto with = [](auto member, auto value) {
    Options options;
    options.*member = value;
    fit<float>(Eigen::MatrixXd::Identity(2, 2), options);
  };
  CHECK_THROWS_WITH(with(&Options::max_components, 0),
                    names("max_components is 0, but must be from 1 to 4096"));
  CHECK_THROWS_WITH(with(&Options::min_components, 300), names("min_components is 300"));
  CHECK_THROWS_WITH(with(&Options::min_gain, std::nan("")), names("min_gain"));
  CHECK_THROWS_WITH(with(&Options::search, SearchMethod::paper), names("split is guarded"));
  CHECK_THROWS_WITH(with(&Options::threads, 0), names("threads is 0"));
  CHECK_THROWS_WITH(with(&Options::forgetting, 2), names("forgetting is 2"));
  CHECK_THROWS_WITH(with(&Options::noise, std::vector<double>{1}),
                    names("values in noise is 1, but must be 2"));
}

}  // namespace fast_gmm_test
