#include "fastgmm/model/scores.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/finds.hpp"

namespace families_test {

using namespace fastgmm;
using families::Case;

/// The criterion itself is wrong on a few draws in a hundred, so one miss is allowed.
template <class Scalar>
void check_family(Case (*draw)(support::Random&), int draws = 8) {
  std::vector<int> misses;
  for (int seed = 0; seed < draws; ++seed) {
    support::Random random(static_cast<std::uint64_t>(seed));
    const Case input = draw(random);
    if (!families::is_right(families::fit<Scalar>(input), input)) misses.push_back(seed);
  }
  const auto is_this = [draw](const families::Family& family) { return family.draw == draw; };
  CAPTURE(std::find_if(std::begin(families::all), std::end(families::all), is_this)->name, misses);
  CHECK(misses.size() <= 1);
}

TEMPLATE_TEST_CASE("Groups are found across any direction, in any number", "[families]", float,
                   double) {
  check_family<TestType>(families::parallel_sheets);
  check_family<TestType>(families::touching_sheets);
  check_family<TestType>(families::unequal_sheets);
  check_family<TestType>(families::row_of_groups);
  check_family<TestType>(families::grid_of_groups);
  check_family<TestType>(families::ring_of_groups);
  check_family<TestType>(families::scattered_groups);
}

TEST_CASE("Few points in many axes neither hide groups nor invent any", "[families]") {
  check_family<float>(families::one_group, 24);
  check_family<float>(families::few_points, 24);
  check_family<float>(families::many_axes);
  check_family<float>(families::many_correlated_axes);
  check_family<double>(families::few_telling_axes);
  check_family<double>(families::touching_in_many_axes);
}

TEMPLATE_TEST_CASE("Rounding, copies and weights add no group", "[families]", float, double) {
  for (const auto draw :
       {families::rounded, families::rounded_and_rotated, families::copies, families::few_values,
        families::outliers_and_piles, families::flat_groups, families::weighted,
        families::particles, families::histogram, families::smooth_curve}) {
    check_family<TestType>(draw, 12);
  }
}

TEST_CASE("Clusters follow thin curves, and part at shallow dips", "[families]") {
  check_family<float>(families::arcs);
  check_family<float>(families::shallow_dip);
  check_family<float>(families::touching_clusters);
}

TEST_CASE("A rotation or a shear of well-sampled groups changes no label", "[families]") {
  support::Random random(GENERATE(range(1U, 13U)));
  const int dim = families::between(random, 2, 6);
  const Case input = families::blobs(random, families::between(random, 2, 10), dim, 6, 500);
  const Case sheared = families::mapped(families::shear(random, dim, GENERATE(1, 1000)), input);
  CHECK(support::agreement(families::fit<double>(input).predict(input.points),
                           families::fit<double>(sheared).predict(sheared.points)) == 1);
}

TEST_CASE("A smooth curve as weights gives its peaks, on any number of bins", "[families]") {
  const Eigen::RowVectorXd bins =
      Eigen::RowVectorXd::LinSpaced(GENERATE(100, 1500, 20000), -30, 20);
  const auto bell = [&](double mean, double width) {
    return (-((bins.array() - mean) / width).square() / 2).exp().eval();
  };
  support::AnyGmm<double> gmm;
  gmm.fit(bins, bell(-10, 3) + bell(0, 1) + bell(4, 2));
  CHECK(gmm.mixture().size() == 3);
}

TEST_CASE("As many components as points give each point its own", "[families]") {
  support::Random random(GENERATE(range(1U, 9U)));
  Options options;
  options.min_components = options.max_components = families::between(random, 2, 6);
  const Eigen::MatrixXd points =
      random.normal(families::between(random, 1, 3), options.min_components);
  Eigen::VectorXi labels = support::fit<double>(points, options).predict(points);
  std::sort(labels.begin(), labels.end());
  CHECK(std::unique(labels.begin(), labels.end()) == labels.end());
}

TEST_CASE("Exact planes cost float no more components than double", "[families]") {
  support::Random random(1);
  Eigen::MatrixXd points = random.normal(3, 6000);
  for (Index i = 0; i < points.cols(); ++i) points(i % 3, i) = 5;
  points = families::rotation(random, 3) * points;
  CHECK(support::fit<double>(points).size() == 3);
  CHECK(support::fit<float>(points).size() == 3);
}

TEST_CASE("Many dependent axes add no group in float", "[families]") {
  support::Random random(GENERATE(1U, 2U, 3U));
  const Case latent = families::blobs(random, 3, 3, 12, 100);
  const Case input = families::mapped(random.normal(GENERATE(10, 30), 3), latent);
  CHECK(families::fit<float>(input).size() == 3);
}

TEST_CASE("Neither heavy weights nor a tiny one add a group", "[families]") {
  support::Random random(GENERATE(1U, 2U, 3U));
  const Case input = families::blobs(random, 3, 2, 12, 300);
  Eigen::VectorXd weights = Eigen::VectorXd::Constant(900, GENERATE(1, 1e6));
  weights(0) *= GENERATE(1, 1e-6);
  support::AnyGmm<double> gmm;
  gmm.fit(input.points, weights);
  CHECK(gmm.mixture().size() == 3);
  gmm.update(families::blobs(random, 1, 2, 0, 900).points.array() + 100, weights);
  CHECK(gmm.mixture().size() == 4);
}

TEST_CASE("A start with a constant axis gains no twins in updates", "[families]") {
  support::Random random(1);
  Eigen::MatrixXd points = Eigen::MatrixXd::Constant(3, 3600, GENERATE(0, 0.3));
  points.topRows(2) = families::blobs(random, 3, 2, 12, 1200).points;
  support::AnyGmm<double> gmm(support::fit<double>(points.leftCols(900)));
  for (Index first = 900; first < 3600; first += 90) gmm.update(points.middleCols(first, 90));
  CHECK(gmm.mixture().size() == 3);
}

TEST_CASE("With few points, the default predicts better than any one structure", "[families]") {
  support::Random random(2);
  constexpr int dim = 20;
  const Eigen::MatrixXd mixing =
      Eigen::MatrixXd::Identity(dim, dim) + 0.15 * random.normal(dim, dim);
  const Eigen::MatrixXd points = mixing * random.normal(dim, 60);
  const Eigen::MatrixXd held_out = mixing * random.normal(dim, 2000);
  const auto shrunk = support::fit<double>(points);
  for (const Covariance covariance : {Covariance::full, Covariance::diagonal}) {
    Options options;
    options.covariance = covariance;
    const auto fixed = support::fit<double>(points, options);
    CHECK(shrunk.log_density(held_out).mean() > fixed.log_density(held_out).mean() + 0.3);
    CHECK((shrunk.parameter_count() < fixed.parameter_count()) == (covariance == Covariance::full));
  }
  CHECK(bic(shrunk, points) ==
        Approx(shrunk.parameter_count() * std::log(60) - 2 * shrunk.log_density(points).sum()));
}

}  // namespace families_test
