#include "tests/support/catch.hpp"
#include "tests/support/fitting.hpp"

namespace clusters_test {

using namespace fastgmm;

TEST_CASE("Groups that are not Gaussian get one component each", "[learn]") {
  support::Random random(1);
  const auto square = [&] { return random.uniform(-3, 3); };
  const auto heavy_tailed = [&] { return (random.uniform() < 0.3 ? 1.5 : 0.4) * random.normal(); };
  const auto skewed = [&] { return -std::log(random.uniform()); };
  for (const std::function<double()>& offset :
       {std::function<double()>(square), {heavy_tailed}, {skewed}}) {
    Eigen::MatrixXd points(2, 4500);
    Eigen::VectorXi truth(points.cols());
    for (int i = 0; i < points.cols(); ++i) {
      truth(i) = i % 3;
      points(0, i) = (truth(i) == 1 ? 10 : 0) + offset();
      points(1, i) = (truth(i) == 2 ? 10 : 0) + offset();
    }
    CHECK(support::fit<float>(points).size() > 3);
    const auto groups = support::fit<float>(points, Options::clusters());
    CHECK(groups.size() == 3);
    CHECK(support::agreement(groups.predict(points), truth) > 0.98);
  }
}

TEST_CASE("Gaussians that touch stay apart", "[learn]") {
  support::Random random(2);
  const auto drawn = support::draw(random, support::random_blobs(random, 10, 2, 4.5), 4000);
  CHECK(support::fit<float>(drawn.points, Options::clusters()).size() == 10);
}

}  // namespace clusters_test
