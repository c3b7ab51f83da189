#include "fastgmm/model/draw.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/quadrature.hpp"

namespace draw_test {

using namespace fastgmm;
using Eigen::MatrixXd;
using support::Blobs;
using support::names;

TEST_CASE("Drawn samples have the mixture's components", "[model]") {
  support::Random random(3);
  const Blobs truth = support::random_blobs(random, 3, 3, 8);
  const auto mixture = support::to_mixture<Mixture<float, 3>>(truth);
  std::mt19937 generator(1);
  const MatrixXd points = draw_samples(mixture, 60000, generator).cast<double>();
  CHECK(support::largest_difference(support::textbook_em(truth, points, 1), truth) < 0.06);
  CHECK(draw_samples(mixture, 1, generator) != draw_samples(mixture, 1, generator));
  CHECK_THROWS_WITH(draw_samples(mixture, -1, generator), names("samples is -1"));
}

}  // namespace draw_test
