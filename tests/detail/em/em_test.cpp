#include "fastgmm/detail/em/em.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace em_test {

using namespace fastgmm;
using support::round_blob;

TEST_CASE("An EM step is the textbook's, plus the floor", "[em]") {
  const support::Blobs start{round_blob(0.5, -1), round_blob(0.5, 2)};
  support::Search search(support::points_from({round_blob(0.3, 0), round_blob(0.7, 3)}, 500), start,
                         0);
  detail::Em<double, support::any_dim> em;
  em.settings.sample_weight = 500;
  em.settings.floor.reset(2);
  em.settings.floor.quantization_variance[1] = 0.5;
  support::Gaussians gaussians = support::to_gaussians(start);
  // Both covariances are the identity, so the floor takes tr(F) / 2 from every log density.
  CHECK(em.step(gaussians, search.objective.points()) == Approx(search.log_likelihood() - 0.25));
  support::Blobs expected = support::textbook_em(start, search.points, 1);
  for (support::Blob& blob : expected) blob.covariance(1, 1) += 0.5;
  CHECK(support::largest_difference(support::to_blobs(gaussians), expected) < 1e-10);
}

TEST_CASE("A tied step pools the textbook's covariances", "[em]") {
  const support::Blobs start{round_blob(0.5, -1), round_blob(0.5, 2)};
  const support::Search search(
      support::points_from({round_blob(0.3, 0), round_blob(0.7, 3, 0, 4)}, 500), start, 0);
  detail::Em<double, support::any_dim> em;
  em.settings.sample_weight = 500;
  em.settings.floor.reset(2);
  em.settings.shape = Covariance::tied;
  support::Gaussians gaussians = support::to_gaussians(start);
  em.step(gaussians, search.objective.points());
  support::Blobs expected = support::textbook_em(start, search.points, 1);
  const Eigen::MatrixXd pooled =
      expected[0].weight * expected[0].covariance + expected[1].weight * expected[1].covariance;
  expected[0].covariance = expected[1].covariance = pooled;
  CHECK(support::largest_difference(support::to_blobs(gaussians), expected) < 1e-10);
}

TEST_CASE("Patience runs out after much work without a visible gain", "[em]") {
  using detail::tuning::convergence::patience;
  using detail::tuning::convergence::visible_gain;
  detail::Patience rule;
  CHECK_FALSE(rule.is_exhausted(0, 0));
  CHECK_FALSE(rule.is_exhausted(2 * visible_gain, 5 * patience));
  CHECK_FALSE(rule.is_exhausted(2.5 * visible_gain, 5.5 * patience));
  CHECK(rule.is_exhausted(2.9 * visible_gain, 6.5 * patience));
}

TEST_CASE("Iteration ends at the tolerance, at the limit, or when a step gives up", "[em]") {
  const auto run = [](const detail::EmLimits& limits, int gives_up_at) {
    detail::Convergence trace;
    const bool converged = detail::iterate(trace, limits, [&] {
      trace.add(-std::exp2(-trace.steps));
      return trace.steps != gives_up_at;
    });
    return std::pair{trace.steps, converged};
  };
  // The gains are 1/2 at the second step, 1/4 at the third, and so on.
  CHECK(run({100, 0.2}, 0) == std::pair{4, true});
  CHECK(run({3, 0.2}, 0) == std::pair{3, false});
  CHECK(run({100, 0.2}, 2) == std::pair{2, false});
}

TEST_CASE("A budget refuses further steps without interrupting the call", "[em]") {
  const support::Blobs one{round_blob(1, 0)};
  support::Search search(support::points_from(one, 100), one, 1);
  search.state.set_budget(1);
  CHECK(search.state.em_step());
  CHECK_FALSE(search.state.is_out_of_budget());
  CHECK_FALSE(search.state.em_step());
  CHECK(search.state.is_out_of_budget());
  CHECK_FALSE(search.state.is_interrupted());
  CHECK(search.state.report().iterations == 2);
}

}  // namespace em_test
