#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/finds.hpp"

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

TEST_CASE("An update after a change of scene ends where a fit would", "[update]") {
  support::Random random(8);
  Gmm gmm(forgetting(1));
  gmm.fit(batch(random, {0}));
  const Eigen::MatrixXd many =
      support::draw(random, support::random_blobs(random, 60, 2, 12), 15000).points;
  CHECK(gmm.update(many).stop == StopReason::converged);
  CHECK(gmm.mixture().size() == 60);
}

TEST_CASE("An update says when it ran out of iterations, and later ones go on", "[update]") {
  support::Random random(8);
  Options options = forgetting(1);
  options.max_iterations = 10;
  Gmm gmm(options);
  gmm.fit(batch(random, {0}));
  const Eigen::MatrixXd many =
      support::draw(random, support::random_blobs(random, 60, 2, 12), 15000).points;
  Report report = gmm.update(many);
  CHECK(report.stop == StopReason::max_iterations);
  CHECK(report.iterations == 10);
  CHECK(gmm.mixture().size() != 60);
  for (int i = 0; i < 20 && gmm.mixture().size() != 60; ++i) gmm.update(many);
  CHECK(gmm.mixture().size() == 60);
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

TEST_CASE("A start counts as the past", "[update]") {
  support::Random random(6);
  Gmm saved;
  saved.fit(batch(random, {0, 10, 20}));
  Gmm gmm(saved.mixture(), forgetting(GENERATE(0.0, 0.1)));
  const auto first = gmm.identity(0);
  gmm.update(batch(random, {50}));
  REQUIRE(gmm.mixture().size() == 4);
  CHECK(gmm.identity(0) == first);
  for (int k = 0; k < 3; ++k) {
    CHECK((gmm.mixture()[k].mean - saved.mixture()[k].mean).norm() < 1e-3);
    CHECK((gmm.mixture()[k].covariance - saved.mixture()[k].covariance).norm() < 1e-2);
  }
}

TEST_CASE("A start that is forgotten at once only says where to begin", "[update]") {
  support::Random random(6);
  const Eigen::MatrixXd unit = Eigen::Matrix2d::Identity();
  Gmm gmm(support::to_mixture<support::AnyMixture<double>>(
              {{1, Eigen::Vector2d(9, 0), unit}, {1, Eigen::Vector2d(1, 0), unit}}),
          forgetting(1));
  gmm.update(batch(random, {0, 10}));
  CHECK(gmm.mixture()[0].mean(0) == Approx(10).margin(0.2));
}

TEST_CASE("Small batches end where a fit of them all does", "[update]") {
  support::Random random(GENERATE(1U, 2U));
  const auto family = GENERATE(families::grid_of_groups, families::many_groups,
                               families::parallel_sheets, families::few_telling_axes);
  const families::Case input = family(random);
  Gmm gmm(forgetting(0));
  const Index each = input.points.cols() / 25;
  for (int i = 0; i < 25; ++i) gmm.update(input.points.middleCols(i * each, each));
  CHECK(families::is_right(gmm.mixture(), input));
}

TEST_CASE("A long stream does not wear out what is remembered", "[update]") {
  support::Random random(9);
  const support::Blobs truth = support::random_blobs(random, 3, 2, 6);
  support::AnyGmm<float> gmm(forgetting(0));
  for (int i = 0; i < 400; ++i) gmm.update(support::draw(random, truth, 3000).points);
  CHECK(gmm.mixture().size() == 3);
  const Eigen::MatrixXd fresh = support::draw(random, truth, 20000).points;
  CHECK(gmm.mixture().log_density(fresh).mean() >
        support::log_densities(truth, fresh).mean() - 0.003);
}

TEST_CASE("A weight means as much in one batch as in another", "[update]") {
  support::Random random(10);
  Gmm gmm(forgetting(0));
  gmm.update(batch(random, {0}), Eigen::VectorXd::Constant(600, 0.003));
  gmm.update(batch(random, {20}), Eigen::VectorXd::Constant(600, 0.001));
  REQUIRE(gmm.mixture().size() == 2);
  CHECK(gmm.mixture()[component_at(gmm, 0)].weight == Approx(0.75));
}

}  // namespace update_test
