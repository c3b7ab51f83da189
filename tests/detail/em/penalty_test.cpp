#include "fastgmm/detail/em/penalty.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace penalty_test {

using namespace fastgmm;
using Penalty = detail::ComplexityPenalty<support::any_dim>;
using support::round_blob;

Penalty penalty_of(const Options& options, double count, double seen_count, double hysteresis = 1) {
  detail::CovarianceFloor floor;
  floor.reset(2);
  Penalty penalty(options);
  penalty.set(options.covariance, {count, seen_count, count}, floor, hysteresis);
  return penalty;
}

TEST_CASE("Each criterion charges its formula for each parameter", "[penalty]") {
  const auto usual = [](Criterion criterion, Covariance covariance) {
    Options options;
    options.criterion = criterion;
    options.covariance = covariance;
    return 1000 * penalty_of(options, 1000, 1000).usual();
  };
  CHECK(usual(Criterion::aic, Covariance::full) == Approx(6));
  CHECK(usual(Criterion::aic, Covariance::diagonal) == Approx(5));
  CHECK(usual(Criterion::aic, Covariance::spherical) == Approx(4));
  CHECK(usual(Criterion::aic, Covariance::tied) == Approx(3));
  CHECK(usual(Criterion::bic, Covariance::full) == Approx(3 * std::log(1000)));
  CHECK(usual(Criterion::mdl, Covariance::full) == Approx(3 * std::log(2000)));
}

TEST_CASE("Under min_gain, only a light and isolated component pays the criterion", "[penalty]") {
  Options options;
  options.min_gain = 0.05;
  const Penalty penalty = penalty_of(options, 4000, 100000);
  CHECK_FALSE(penalty.is_criterion());
  const auto change = [&](double weight, double x) {
    const int parent = 0;
    return penalty.change(
        support::to_gaussians({round_blob(1, 0)}), &parent, 1,
        support::to_gaussians({round_blob(1 - weight, 0), round_blob(weight, x)}));
  };
  CHECK(change(0.002, 10) == Approx(support::bic_penalty(2, 100000)));
  CHECK(change(0.002, 3) == 0.05);
  CHECK(change(0.3, 10) == 0.05);
  // Two points are too few to be a group.
  CHECK(change(2e-5, 10) == 0.05);
}

TEST_CASE("Hysteresis lowers what a removal saves, and not what a split costs", "[penalty]") {
  const Penalty penalty = penalty_of({}, 1000, 1000, 0.5);
  const support::Gaussians two = support::to_gaussians({round_blob(0.5, 0), round_blob(0.5, 9)});
  const int both[] = {0, 1};
  const double each = support::bic_penalty(2, 1000);
  CHECK(penalty.total(two) == Approx(2 * each));
  CHECK(penalty.change(two, both, 1, two) == Approx(each));
  CHECK(penalty.change(two, both, 2, two) == 0);
  CHECK(penalty.change(two, both, 1, {}) == Approx(-each / 2));
}

}  // namespace penalty_test
