#include "fastgmm/detail/regions/region_graph.hpp"

#include <cmath>
#include <vector>

#include "tests/support/catch.hpp"

namespace region_graph_test {

using namespace fastgmm;

/// The cost of a merge is the difference between two mean values. Every superpixel is one cell.
struct MeanCue {
  using Border = int;

  std::vector<double> means;
  std::vector<double> sizes = std::vector<double>(means.size(), 1);
  std::vector<Border> merged_borders = {};

  static Border contact(int /*a*/, int /*b*/, Index /*cell*/, Index /*other*/) { return 1; }
  double cost(int a, int b, Border /*length*/) const {
    return std::abs(means.data()[a] - means.data()[b]);
  }
  void absorb(int a, int b, Border length) {
    sizes.data()[a] += sizes.data()[b];
    means.data()[a] += (means.data()[b] - means.data()[a]) * sizes.data()[b] / sizes.data()[a];
    merged_borders.push_back(length);
  }
};

std::vector<RegionLabel> merged(MeanCue& cue, int width, int height, double max_cost) {
  Image<Label> cells(height, width);
  for (Index i = 0; i < cells.size(); ++i) cells(i) = static_cast<Label>(i);
  detail::BlobRuns<Label> regions(cells);
  detail::RegionGraph<MeanCue>(regions, {width, height}, cue).merge(max_cost, regions);
  Image<RegionLabel> labels;
  regions.write(labels);
  return {labels.data(), labels.data() + labels.size()};
}

TEST_CASE("The cheapest pair merges first, and its neighbors' costs are then updated", "[vision]") {
  // Both pairs start within the limit. Once 4 and 7 have merged, 0 is 5.5 from their mean.
  MeanCue cue{{0, 4, 7}};
  CHECK(merged(cue, 3, 1, 5) == std::vector<RegionLabel>{0, 1, 1});
}

TEST_CASE("Only adjacent regions merge", "[vision]") {
  MeanCue cue{{0, 9, 9, 0}};
  CHECK(merged(cue, 2, 2, 5) == std::vector<RegionLabel>{0, 1, 2, 3});
}

TEST_CASE("A merge adds up the borders with a common neighbor", "[vision]") {
  MeanCue cue{{0, 0, 3, 3}};
  CHECK(merged(cue, 2, 2, 5) == std::vector<RegionLabel>{0, 0, 0, 0});
  CHECK(cue.merged_borders == std::vector{1, 1, 2});
}

}  // namespace region_graph_test
