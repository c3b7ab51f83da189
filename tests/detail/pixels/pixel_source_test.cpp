#include "fastgmm/detail/pixels/pixel_source.hpp"

#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/sources.hpp"
#include "tests/support/synthetic.hpp"

namespace pixel_source_test {

using namespace fastgmm;

// Under AddressSanitizer, this also shows that no byte past the last pixel is read.
TEST_CASE("Vector loads give the values of scalar loads, in every format", "[vision]") {
  support::Random random(1);
  for (int number = 0; number <= static_cast<int>(PixelFormat::nv12); ++number) {
    const auto format = static_cast<PixelFormat>(number);
    for (const int width : {1, 2, 21, 64, 65, 150}) {
      for (const Index padding : {0, 5}) {
        constexpr int height = 3;
        const int rows = format == PixelFormat::nv12 ? height + 2 : height;
        const Index stride = ImageView::row_bytes(format, width) + padding;
        std::vector<std::uint8_t> bytes(static_cast<std::size_t>(rows * stride - padding));
        // Bytes below 127 make every float finite.
        for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.below(127));
        const ImageView image(bytes.data(), width, height, format, stride);
        for (const detail::SimdLevel path : support::paths()) {
          CAPTURE(number, width, padding, path);
          const detail::PixelSource pixels(image, ColorSpace::rgb, path);
          REQUIRE(support::points_of(pixels) ==
                  support::points_of(pixels, support::Access::gather));
        }
      }
    }
  }
}

}  // namespace pixel_source_test
