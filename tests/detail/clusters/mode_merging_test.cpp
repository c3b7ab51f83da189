#include "fastgmm/detail/clusters/mode_merging.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace mode_merging_test {

using namespace fastgmm;
using support::round_blob;

TEST_CASE("The depth of a dip is that of the points' smoothed density", "[clusters]") {
  const support::Blobs two{round_blob(0.5, 0), round_blob(0.5, 4)};
  const support::Search search(support::points_from(two, 40000), two, 0);
  const support::Gaussians& gaussians = search.population.gaussians;
  detail::RidgelineDensity<double, support::any_dim> density;
  const auto simd = detail::widest_simd();
  const auto profile = density.profile(simd, search.objective.sample(), gaussians[0], gaussians[1]);
  const double dip = profile.ends[0].value - profile.saddle.value;
  const double variance = 1 + detail::tuning::clusters::bandwidth;
  const Eigen::VectorXd smoothed = support::log_densities(
      {round_blob(0.5, 0, 0, variance), round_blob(0.5, 4, 0, variance)},
      Eigen::Vector2d(0, 2).asDiagonal().toDenseMatrix().colwise().reverse());
  CHECK(dip == Approx(smoothed(0) - smoothed(1)).margin(0.05));
}

TEST_CASE("Components with no dip between them become one, which keeps the oldest identity",
          "[clusters]") {
  const support::Blobs truth{round_blob(0.2, -1.5), round_blob(0.3, 8), round_blob(0.3, 0),
                             round_blob(0.2, 1.5)};
  Options options;
  options.min_components = GENERATE(1, 3);
  support::Search search(support::points_from(truth, 5000), truth, 0, options);
  detail::ModeMerging<double, support::any_dim>().run(search.state);
  REQUIRE(search.population.size() == std::max(2, options.min_components));
  if (options.min_components == 3) return;
  CHECK(search.population.states[1].identity == 0);
  CHECK(search.population.gaussians[1].weight == Approx(0.7).margin(0.03));
}

}  // namespace mode_merging_test
