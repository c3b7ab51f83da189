#include "fastgmm/detail/sampling/sampler.hpp"

#include "fastgmm/detail/em/em.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace sampler_test {

using namespace fastgmm;
using Sample = detail::Sample<double>;

Sample draw(const detail::Input<double>& input, const detail::SampleRequest<double>& request) {
  Sample sample;
  detail::Executor executor;
  detail::Sampler<double, support::any_dim>().draw(executor, input, request, sample);
  return sample;
}

Sample draw_from(const Eigen::MatrixXd& points, const detail::SampleRequest<double>& request) {
  return detail::with_input<double>(points,
                                    [&](const auto& input) { return draw(input, request); });
}

/// The share of the sample's weight whose first coordinate is above `x`.
double share_above(const Sample& sample, double x) {
  const auto tiles = sample.tiles.range();
  double weight = 0;
  for (Index tile = 0; tile < tiles.size; ++tile) {
    for (int i = 0; i < tiles.counts[tile]; ++i) {
      weight += tiles.rows(tile)[i] > x ? tiles.weights(tile)[i] : 0;
    }
  }
  return weight / sample.weight;
}

TEST_CASE("A small input is taken whole, without its missing points", "[sampling]") {
  Eigen::MatrixXd points = support::Random(1).normal(2, 700);
  points(1, 300) = std::nan("");
  const Sample sample = draw_from(points, {1000, 1000});
  CHECK(sample.is_complete);
  CHECK(sample.size == 699);
  CHECK(sample.skipped == 1);
  CHECK(sample.count == 699);
}

TEST_CASE("A sample covers a sorted or a periodic input evenly", "[sampling]") {
  Eigen::MatrixXd points = Eigen::RowVectorXd::LinSpaced(100000, 0, 1);
  const bool periodic = GENERATE(false, true);
  for (Index i = 0; periodic && i < points.size(); ++i) {
    points(i) = static_cast<double>(i % 100) / 99;
  }
  detail::Buffer<Index> indices;
  const Sample sample = draw_from(points, {4000, 1000, nullptr, &indices});
  CHECK_FALSE(sample.is_complete);
  CHECK(sample.size == Approx(1000).margin(2));
  CHECK(sample.seen_count == Approx(4000));
  CHECK(sample.input_count == Approx(100000));
  CHECK(share_above(sample, 0.7) == Approx(0.3).margin(periodic ? 0.05 : 0.002));
  REQUIRE(indices.size() == sample.size);
  CHECK(points(indices[7]) == sample.tiles.range().rows(0)[7]);
}

TEST_CASE("Rare points are all kept, with weights that undo the bias", "[sampling]") {
  Eigen::MatrixXd points = support::Random(2).normal(2, 200000);
  points.middleCols(5000, 10).array() += 30;
  support::Gaussians mixture = support::to_gaussians({support::round_blob(1, 0)});
  detail::Em<double, support::any_dim> em;
  const Sample sample = draw_from(points, {points.cols(), 8000, &em.pack_importance(mixture)});
  CHECK(share_above(sample, 20) == Approx(10 / 200000.0).epsilon(0.01));
  CHECK(share_above(sample, 0) == Approx(0.5).margin(0.05));
}

TEST_CASE("Weighted points are sampled in proportion to their weights", "[sampling]") {
  const Eigen::MatrixXd points = Eigen::RowVectorXd::LinSpaced(50000, 0, 1);
  const Sample sample = detail::with_input<double>(points, points, [](const auto& input) {
    return draw(input, {1000, 1000});
  });
  CHECK(sample.size < 1100);
  CHECK(share_above(sample, 0.5) == Approx(0.75).margin(0.003));
}

}  // namespace sampler_test
