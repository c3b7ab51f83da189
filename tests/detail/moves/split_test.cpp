#include "fastgmm/detail/moves/split.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace split_test {

using namespace fastgmm;
using support::round_blob;

detail::Split<double, support::any_dim> split_any_age(SplitRule rule = SplitRule::guarded) {
  return {rule, -1, 1};
}

TEST_CASE("Two groups in one component are split, and the heavier keeps its identity", "[moves]") {
  const SplitRule rule =
      GENERATE(SplitRule::guarded, SplitRule::every_axis, SplitRule::principal_axis);
  support::Search search(support::points_from({round_blob(0.3, 0), round_blob(0.7, 8, 8)}, 2000),
                         {round_blob(1, 0)});
  CHECK(search.run(split_any_age(rule)).added == 1);
  search.run_em(20);
  CHECK(search.population.states[0].identity == 0);
  CHECK(search.population.gaussians[0].mean(0) == Approx(8).margin(0.1));
  CHECK(search.population.gaussians[1].weight == Approx(0.3).margin(0.03));
}

TEST_CASE("A true Gaussian is not split, and is not tried again until it changes", "[moves]") {
  const support::Blobs one{round_blob(1, 0)};
  support::Search search(support::points_from(one, 2000), one);
  CHECK_FALSE(search.run(split_any_age()));
  const double gain = search.population.states[0].split_gain;
  CHECK(gain < 0);
  CHECK(gain > -1.1 * support::bic_penalty(2, 2000));

  detail::Proposals<support::any_dim> proposals;
  proposals.begin_round(1);
  proposals.clear();
  split_any_age().select(search.population, proposals);
  CHECK(proposals.size() == 0);

  detail::Ranking first;
  first.push_back({0, 0});
  CHECK(
      search.run(detail::ForcedSplit<double, support::any_dim>(SplitRule::guarded, first)).added ==
      1);
}

TEST_CASE("With room for one more component, the split that gains most is made", "[moves]") {
  support::Search search(support::points_from({round_blob(0.25, 0), round_blob(0.25, 4, 4),
                                               round_blob(0.25, 100), round_blob(0.25, 112)},
                                              4000),
                         {round_blob(0.5, 2, 0, 9), round_blob(0.5, 106, 0, 30)});
  CHECK(search.run(split_any_age(), {1, 3}).added == 1);
  CHECK(search.population.gaussians[2].mean(0) > 90);
  // The other split gained too, so it is not tabu.
  CHECK(search.run(split_any_age()).added == 1);
}

TEST_CASE("A birth finds a small group among the outliers, and none in a plain tail", "[moves]") {
  const support::Blobs one{round_blob(1, 0)};
  Eigen::MatrixXd points = support::points_from(one, 4000);
  support::Search plain(points, one);
  CHECK_FALSE(plain.run(detail::Birth<double, support::any_dim>()));

  points.leftCols(20) = (0.2 * points.leftCols(20)).array() + 4;
  support::Search search(points, one);
  REQUIRE(search.run(detail::Birth<double, support::any_dim>()).added == 1);
  CHECK((search.population.gaussians[1].mean - Eigen::Vector2d(4, 4)).norm() < 0.2);
  CHECK(search.population.gaussians[1].weight == Approx(0.005).epsilon(0.1));
}

}  // namespace split_test
