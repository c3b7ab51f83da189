// Pins the papers' equations.
#include "fastgmm/detail/paper/paper_search.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fitting.hpp"

namespace papers_test {

using namespace fastgmm;
using Gaussian = detail::Gaussian<2>;

/// Variances of 25 along (0.6, 0.8), and 1 across.
Gaussian parent() {
  Eigen::Matrix2d covariance;
  covariance << 9.64, 11.52, 11.52, 16.36;
  return {0.4, {1, 2}, covariance};
}

TEST_CASE("The segmentation paper's children move half a deviation on every axis", "[papers]") {
  detail::Gaussians<2> children;
  detail::split_on_every_axis(parent(), children);
  const Eigen::Vector2d shift(std::sqrt(9.64) / 2, std::sqrt(16.36) / 2);
  CHECK(children[0].mean.isApprox(parent().mean + shift));
  CHECK(children[1].mean.isApprox(parent().mean - shift));
  for (const Gaussian& child : children) {
    CHECK(child.weight == 0.2);
    CHECK(child.covariance.isApprox(Eigen::Vector2d(4.82, 8.18).asDiagonal().toDenseMatrix()));
  }
}

TEST_CASE("The greedy paper's children move half a deviation on the principal axis", "[papers]") {
  detail::Gaussians<2> children;
  detail::split_on_principal_axis(parent(), children);
  const Eigen::Vector2d along(0.6, 0.8);
  const Eigen::Vector2d across(-0.8, 0.6);
  CHECK(children[0].mean.isApprox(parent().mean + 2.5 * along));
  CHECK(children[1].mean.isApprox(parent().mean - 2.5 * along));
  for (const Gaussian& child : children) {
    CHECK(child.weight == 0.2);
    CHECK(
        child.covariance.isApprox(6.25 * along * along.transpose() + across * across.transpose()));
  }
}

TEST_CASE("Thresholds decay by rate / K or rate / K squared, and reset at a split", "[papers]") {
  for (auto [options, divisor] :
       {std::pair{Options::paper_segmentation(), 3.0}, {Options::paper_greedy(), 9.0}}) {
    options.likelihood_rate = 0.3;
    options.area_rate = 0.6;
    detail::Thresholds thresholds(options, std::log(50));
    CHECK(std::exp(thresholds.log_det()) == Approx(50));
    thresholds.decay(3);
    thresholds.decay(3);
    CHECK(thresholds.likelihood() == Approx(20 * std::pow(1 - 0.3 / divisor, 2)));
    CHECK(std::exp(thresholds.log_det()) == Approx(50 * std::pow(1 - 0.6 / divisor, 2)));
    thresholds.reset(4);
    CHECK(thresholds.likelihood() == 20);
    CHECK(std::exp(thresholds.log_det()) == Approx(12.5));
  }
}

TEST_CASE("A component ages only while its own likelihood gains less than the threshold",
          "[papers]") {
  support::Random random(1);
  const Eigen::MatrixXd points = 3 * random.normal(2, 500);
  const support::Blobs own{{0.4, parent().mean, parent().covariance}};
  const support::Blob all = support::textbook_em(own, points, 1)[0];
  detail::Ages<2> ages({1, all.mean, all.covariance}, 500);
  CHECK(ages.own_likelihood(parent()) ==
        Approx(support::log_joints(own, points).sum()).epsilon(1e-12));

  detail::Population<2> population;
  population.gaussians.push_back(parent());
  population.reset_states();
  const auto age_after_gain = [&](double nats) {
    population.gaussians[0].weight *= std::exp(nats / 500);
    ages.advance(population, 20);
    return population.states[0].age;
  };
  CHECK(age_after_gain(0) == 0);
  CHECK(age_after_gain(19) == 1);
  CHECK(age_after_gain(21) == 1);
  CHECK(age_after_gain(-5) == 2);
  detail::Gaussians<2> children;
  detail::halve(parent(), children);
  const int first = 0;
  population.replace(&first, 1, children);
  CHECK(population.states[0].age == 0);
  CHECK(population.states[1].age == 0);
}

TEST_CASE("The largest component that is past both thresholds splits", "[papers]") {
  detail::Population<2> population;
  population.gaussians.assign(4, parent());
  population.reset_states();
  for (int k = 0; k < 4; ++k) {
    population.states[k].age = k < 3 ? 11 : 10;
    population.states[k].log_det = k == 1 ? 2.5 : k;
  }
  CHECK(detail::component_to_split(population, 10, 0.5) == 1);
  CHECK(detail::component_to_split(population, 10, 2.5) == -1);
}

TEST_CASE("If sample n is the first flat one, the search stops at the nth flat one", "[papers]") {
  // Samples 3, 5 and 6 gain less than 0.7%.
  const double samples[] = {-100, -90, -80, -79.5, -70, -69.9, -69.8, -69.7};
  detail::StoppingCriterion stopping(Options::paper_greedy());
  int iterations = 1;
  while (iterations < 200 && !stopping.reached(samples[(iterations - 1) / 25])) ++iterations;
  CHECK(iterations == 6 * 25 + 1);
}

TEST_CASE("The presets split one old component at a time, and never merge", "[papers]") {
  const Eigen::MatrixXd points = support::four_groups().points;
  for (Options options : {Options::paper_segmentation(), Options::paper_greedy()}) {
    std::vector<int> sizes;
    options.final_em = false;
    options.callback = [&](const Progress& progress) {
      sizes.push_back(progress.components);
      return true;
    };
    support::AnyGmm<double> gmm(options);
    const Report report = gmm.fit(points);
    CHECK(report.iterations % 25 == 1);
    CHECK(report.merges == 0);
    // The first gain is unknown, and the age must then pass its threshold of 10.
    CHECK(std::count(sizes.begin(), sizes.end(), 1) == 12);
    CHECK(std::adjacent_find(sizes.begin(), sizes.end(), [](int a, int b) { return b > a + 1; }) ==
          sizes.end());
    CHECK(report.splits == sizes.back() - 1);
    CHECK(report.log_likelihood > support::AnyGmm<double>().fit(points).log_likelihood - 0.05);
  }
}

}  // namespace papers_test
