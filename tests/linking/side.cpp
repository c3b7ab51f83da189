// Compiled twice, with SIDE as `plain` and as `tuned`.
#include <cstdint>
#include <utility>
#include <vector>

#include "fastgmm/fastgmm.hpp"
#include "tests/linking/sides.hpp"

namespace SIDE {
namespace {

constexpr int width = 90;
constexpr int height = 40;

fastgmm::ImageView tricolor(std::vector<std::uint8_t>& rgb) {
  for (int pixel = 0; pixel < width * height; ++pixel) {
    const int band = 3 * (pixel % width) / width;
    for (int channel = 0; channel < 3; ++channel) rgb.push_back(channel == band ? 220 : 30);
  }
  return {rgb.data(), width, height, fastgmm::PixelFormat::rgb8};
}

}  // namespace

Results make(const Points& points) {
  fastgmm::FastGMM<double, Eigen::Dynamic> learner;
  learner.fit(points);
  std::vector<std::uint8_t> rgb;
  return {learner.mixture(), learner.mixture().predict(points), fastgmm::segment(tricolor(rgb))};
}

bool accepts(Results&& results, const Points& points) {
  const Results own = std::move(results);
  const decltype(own.mixture) rebuilt(own.mixture.components());
  std::vector<std::uint8_t> rgb;
  const fastgmm::Segmentation again = fastgmm::segment(tricolor(rgb), own.segmentation.model);
  return own.mixture.size() == 2 && own.labels(0) != own.labels(1) &&
         own.mixture.predict(points) == own.labels && rebuilt.predict(points) == own.labels &&
         own.segmentation.model.mixture.size() == 3 && again.labels == own.segmentation.labels;
}

}  // namespace SIDE
