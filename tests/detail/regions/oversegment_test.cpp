#include "fastgmm/detail/regions/oversegment.hpp"

#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/planes.hpp"

namespace oversegment_test {

using namespace fastgmm;

/// Returns the superpixel of each cell in a single row, where superpixels have at least 3 cells.
std::vector<RegionLabel> superpixels_of(const std::vector<Label>& classes,
                                        const std::vector<float>& values) {
  const auto width = static_cast<int>(classes.size());
  const detail::Plane plane =
      support::plane_of(width, 1, [&](int x, int) { return values.data()[x]; });
  const auto contrast = [&](Index a, Index b) { return std::abs(plane[a] - plane[b]); };
  Image<RegionLabel> labels;
  detail::find_superpixels(Eigen::Map<const Image<Label>>(classes.data(), 1, width), 3, plane,
                           contrast)
      .write(labels);
  return {labels.data(), labels.data() + width};
}

TEST_CASE("A small component joins the neighbor of lower contrast", "[vision]") {
  const std::vector<Label> classes = {0, 0, 0, 1, 2, 2, 2};
  CHECK(superpixels_of(classes, {0, 0, 0, 10, 50, 50, 50}) ==
        std::vector<RegionLabel>{0, 0, 0, 0, 1, 1, 1});
  CHECK(superpixels_of(classes, {0, 0, 0, 40, 50, 50, 50}) ==
        std::vector<RegionLabel>{0, 0, 0, 1, 1, 1, 1});
}

TEST_CASE("Mixed pixels form no superpixel, however many they are", "[vision]") {
  const auto with_middle = [](Label first) {
    const auto second = static_cast<Label>(first + 1);
    return superpixels_of({0, 0, 0, first, second, first, 1, 1, 1},
                          {0, 0, 0, 20, 20, 20, 50, 50, 50});
  };
  CHECK(with_middle(detail::isolated_class) == std::vector<RegionLabel>{0, 0, 0, 1, 1, 1, 2, 2, 2});
  CHECK(with_middle(detail::mixed_class) == std::vector<RegionLabel>{0, 0, 0, 0, 0, 0, 1, 1, 1});
}

}  // namespace oversegment_test
