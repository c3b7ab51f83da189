#include "fastgmm/detail/regions/small_components.hpp"

#include "tests/support/catch.hpp"

namespace small_components_test {

using namespace fastgmm;

TEST_CASE("A sliver joins a neighbor, while a compact component of its area stays", "[vision]") {
  Image<RegionLabel> labels = Image<RegionLabel>::Zero(120, 60);
  labels.rightCols(15).setOnes();
  labels.block(10, 20, 10, 10).setOnes();
  const Image<RegionLabel> without_sliver = labels;
  labels.block(10, 5, 100, 1).setOnes();
  detail::BlobRuns<RegionLabel> runs(labels);
  REQUIRE(runs.blob_count() == 4);
  detail::merge_small_components(runs, 6, 4);
  runs.write(labels);
  CHECK(runs.blob_count() == 3);
  CHECK(((labels.array() == 0) == (without_sliver.array() == 0)).all());
}

}  // namespace small_components_test
