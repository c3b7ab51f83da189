#include "fastgmm/detail/imgproc/blur.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/planes.hpp"

namespace blur_test {

using namespace fastgmm;
using support::largest_error;
using support::plane_of;

TEST_CASE("A blur is a convolution with a Gaussian, with a replicated border", "[vision]") {
  const int width = GENERATE(1, 30, 33);
  const int height = GENERATE(1, 12);
  const auto expected = [&](int x, int y) {
    double sum = 0;
    double total = 0;
    for (int down = -5; down <= 5; ++down) {
      for (int across = -5; across <= 5; ++across) {
        const double weight = std::exp(-(across * across + down * down) / 8.0);
        sum += weight * support::rough_pattern(std::clamp(x + across, 0, width - 1),
                                               std::clamp(y + down, 0, height - 1));
        total += weight;
      }
    }
    return sum / total;
  };
  for (const detail::SimdLevel path : support::paths()) {
    CHECK(largest_error(detail::blurred(path, plane_of(width, height, support::rough_pattern), 2),
                        expected) < 1e-3);
  }
}

}  // namespace blur_test
