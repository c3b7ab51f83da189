// Segments a tricolor flag. Needs only fastgmm and Eigen.
#include <cstdint>
#include <fastgmm/fastgmm.hpp>
#include <iostream>
#include <vector>

int main() {
  constexpr int width = 300;
  constexpr int height = 200;
  std::vector<std::uint8_t> flag;
  for (int pixel = 0; pixel < width * height; ++pixel) {
    const int band = pixel % width / 100;
    for (int channel = 0; channel < 3; ++channel) flag.push_back(channel == band ? 220 : 30);
  }
  const fastgmm::ImageView image(flag.data(), width, height, fastgmm::PixelFormat::rgb8);
  const fastgmm::Segmentation result = fastgmm::segment(image);
  std::cout << result.model.mixture.size() << " classes\n";
  return result.model.mixture.size() == 3 ? 0 : 1;
}
