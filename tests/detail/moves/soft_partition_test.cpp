#include "fastgmm/detail/moves/soft_partition.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace soft_partition_test {

using namespace fastgmm;
using support::round_blob;

TEST_CASE("Each component's listed points carry its responsibilities", "[moves]") {
  const support::Blobs truth{round_blob(0.7, 0), round_blob(0.3, 2)};
  support::Search search(support::points_from(truth, 20000), truth, 0);
  const auto& partition = search.partition();
  const support::Blobs expected = support::textbook_em(truth, search.points, 1);

  const int second = 1;
  detail::Tiles<double> gathered;
  const auto points = partition.gather(&second, 1, gathered);
  support::Gaussians fitted;
  search.objective.em().fit_one(fitted, points);
  // Many points are left out, and the tails still count.
  CHECK(points.size < search.objective.points().size * 3 / 4);
  CHECK(support::largest_difference(support::to_blobs(fitted), {expected[1]}) < 0.03);

  const Eigen::ArrayXd kept = support::responsibilities(truth, search.points).row(0);
  CHECK(partition.loss_without(1, 1e9) == Approx(-kept.log().mean()).epsilon(0.01));
}

}  // namespace soft_partition_test
