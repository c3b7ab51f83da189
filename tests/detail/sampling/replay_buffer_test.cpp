#include "fastgmm/detail/sampling/replay_buffer.hpp"

#include "fastgmm/learn/refine.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace replay_buffer_test {

using namespace fastgmm;

TEST_CASE("The replayed past weighs its share of the input that it stands for", "[sampling]") {
  const support::Blobs one{support::round_blob(1, 0)};
  const support::Search past(support::points_from(one, 1000), one, 0);
  const support::Search batch(support::points_from(one, 100, 2), one, 0);
  detail::ReplayBuffer<double> replay;
  replay.add(past.objective.sample(), 0.25);
  replay.add(batch.objective.sample(), 1);
  Index size = 0;
  replay.with_input([&](const detail::Input<double>& input) {
    size = input.points.size();
    CHECK(input.effective_count == Approx(350));
    double weights[2];
    input.weights->decode(999, 2, weights);
    CHECK(weights[0] == Approx(0.25));
    CHECK(weights[1] == Approx(1));
  });
  CHECK(size == 1100);

  replay.clear();
  replay.add(past.objective.sample(), 0.001);
  replay.add(batch.objective.sample(), 1);
  replay.with_input([&](const detail::Input<double>& input) { size = input.points.size(); });
  CHECK(size == 100);
}

TEST_CASE("The points that stand for a start have each component's moments", "[sampling]") {
  support::Random random(1);
  const support::Blobs start = support::random_blobs(random, 3, 4, 50);
  detail::ReplayBuffer<double> replay;
  const support::Search batch(support::points_from(start, 10), start, 0);
  replay.add(support::to_gaussians(start), 1000, batch.objective.sample(), 1);
  auto mixture = support::to_mixture<Mixture<double, support::any_dim>>(start);
  replay.with_input([&](const detail::Input<double>& input) {
    detail::refine(mixture, input, {1, 0, 0});
  });
  CHECK(support::largest_difference(support::to_blobs(mixture), start) < 1e-9);
}

}  // namespace replay_buffer_test
