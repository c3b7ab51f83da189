#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/fitting.hpp"

namespace update_test {

using namespace fastgmm;
using Gmm = support::AnyGmm<double>;

/// Equal shares of unit Gaussians on the x axis.
Eigen::MatrixXd batch(support::Random& random, const std::vector<double>& centers,
                      int count = 600) {
  Eigen::MatrixXd points = random.normal(2, count);
  for (Index i = 0; i < count; ++i) {
    points(0, i) += centers[static_cast<std::size_t>(i) % centers.size()];
  }
  return points;
}

int component_at(const Gmm& gmm, double x) {
  return gmm.mixture().predict_one(Eigen::Vector2d(x, 0));
}

Options forgetting(double share) {
  Options options;
  options.forgetting = share;
  return options;
}

TEST_CASE("Components keep their identities as they move, and as others come and go", "[update]") {
  support::Random random(1);
  Gmm gmm(forgetting(0.7));
  gmm.update(batch(random, {0, 20}));
  const auto still = gmm.identity(component_at(gmm, 0));
  const auto moving = gmm.identity(component_at(gmm, 20));
  for (int step = 1; step <= 20; ++step) gmm.update(batch(random, {0, 20 + step * 0.5}));
  REQUIRE(gmm.mixture().size() == 2);
  CHECK(gmm.mixture()[component_at(gmm, 30)].mean(0) == Approx(30).margin(0.5));

  gmm.update(batch(random, {0, 30, -25}));
  REQUIRE(gmm.mixture().size() == 3);
  const auto born = gmm.identity(component_at(gmm, -25));
  CHECK(std::set{still, moving, born}.size() == 3);
  for (int step = 0; step < 12; ++step) gmm.update(batch(random, {30, -25}));
  REQUIRE(gmm.mixture().size() == 2);
  CHECK(gmm.identity(component_at(gmm, 30)) == moving);
  CHECK(gmm.identity(component_at(gmm, -25)) == born);
}

TEST_CASE("A group that parts is split, and two that meet are merged", "[update]") {
  support::Random random(2);
  Gmm gmm(forgetting(0.8));
  for (int step = 0; step <= 16; ++step) gmm.update(batch(random, {-step / 4.0, step / 4.0}));
  CHECK(gmm.mixture().size() == 2);
  for (int step = 16; step >= -4; --step) {
    gmm.update(batch(random, {std::min(0, -step) / 4.0, std::max(0, step) / 4.0}));
  }
  CHECK(gmm.mixture().size() == 1);
}

TEST_CASE("Clusters keep their identities, though each holds several Gaussians", "[update]") {
  support::Random random(7);
  Gmm gmm(Options::clusters());
  std::set<std::uint64_t> identities;
  for (int step = 0; step < 6; ++step) {
    Eigen::MatrixXd squares(2, 3000);
    for (Index i = 0; i < squares.size(); ++i) {
      squares(i) = random.uniform(-1, 1) + (i % 4 == 0 ? 6 : 0);
    }
    gmm.update(squares);
    for (int k = 0; k < gmm.mixture().size(); ++k) identities.insert(gmm.identity(k));
  }
  CHECK(identities.size() == 2);
}

TEST_CASE("The past fades at the rate of forgetting", "[update]") {
  support::Random random(3);
  const double share = GENERATE(0.0, 0.25);
  Gmm gmm(forgetting(share));
  gmm.fit(batch(random, {0}, 3000));
  double old = 3000;
  double recent = 0;
  for (int step = 0; step < 4; ++step) {
    gmm.update(batch(random, {15}, 3000));
    old *= 1 - share;
    recent = recent * (1 - share) + 3000;
  }
  REQUIRE(gmm.mixture().size() == 2);
  CHECK(gmm.mixture()[component_at(gmm, 0)].weight == Approx(old / (old + recent)).epsilon(0.02));
}

TEST_CASE("An update says when it ran out of iterations, and later ones converge", "[update]") {
  support::Random random(8);
  Gmm gmm(forgetting(1));
  gmm.fit(batch(random, {0}));
  CHECK(gmm.update(batch(random, {0})).stop == StopReason::converged);

  const Eigen::MatrixXd many =
      support::draw(random, support::random_blobs(random, 60, 2, 12), 15000).points;
  Report report = gmm.update(many);
  CHECK(report.stop == StopReason::max_iterations);
  CHECK(gmm.mixture().size() < 60);
  for (int i = 0; i < 20 && report.stop != StopReason::converged; ++i) report = gmm.update(many);
  CHECK(report.stop == StopReason::converged);
}

TEST_CASE("Single points add up to a mixture", "[update]") {
  support::Random random(4);
  Gmm gmm(forgetting(0));
  const Eigen::MatrixXd points = batch(random, {0, 10, 20}, 400);
  for (const auto& point : points.colwise()) gmm.update(Eigen::MatrixXd(point));
  CHECK(gmm.mixture().size() == 3);
}

TEST_CASE("A batch without a usable point changes nothing", "[update]") {
  support::Random random(5);
  Gmm gmm;
  gmm.update(Eigen::MatrixXd(2, 0));
  CHECK(gmm.mixture().empty());
  gmm.update(batch(random, {0, 10}));
  Gmm undisturbed = gmm;
  CHECK(gmm.update(Eigen::MatrixXd(2, 0)).iterations == 0);
  CHECK(gmm.update(Eigen::MatrixXd(Eigen::MatrixXd::Constant(2, 3, std::nan("")))).skipped == 3);
  const Eigen::MatrixXd next = batch(random, {1, 10});
  gmm.update(next);
  undisturbed.update(next);
  CHECK(support::largest_difference(support::to_blobs(gmm.mixture()),
                                    support::to_blobs(undisturbed.mixture())) == 0);
}

TEST_CASE("An update goes on from a given start", "[update]") {
  support::Random random(6);
  const Eigen::MatrixXd unit = Eigen::Matrix2d::Identity();
  Gmm gmm(support::to_mixture<support::AnyMixture<double>>(
      {{1, Eigen::Vector2d(9, 0), unit}, {1, Eigen::Vector2d(1, 0), unit}}));
  const auto first = gmm.identity(0);
  gmm.update(batch(random, {0, 10}));
  CHECK(gmm.identity(0) == first);
  CHECK(gmm.mixture()[0].mean(0) == Approx(10).margin(0.2));
}

}  // namespace update_test
