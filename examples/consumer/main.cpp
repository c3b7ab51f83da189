// Segments a photo. Needs only fastgmm and Eigen, so it reads the plainest of formats.
// Usage: pngtopnm photo.png > photo.ppm && consumer photo.ppm
#include <fastgmm/fastgmm.hpp>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("Usage: consumer PHOTO.ppm");
  std::ifstream file(argv[1], std::ios::binary);
  if (!file) throw std::runtime_error(argv[1] + std::string(": cannot be opened"));
  std::string magic;
  int width = 0;
  int height = 0;
  int maximum = 0;
  (file >> magic >> width >> height >> maximum).ignore();
  const std::string rgb(std::istreambuf_iterator<char>(file), {});
  if (magic != "P6" || maximum != 255 || static_cast<double>(rgb.size()) < 3.0 * width * height) {
    throw std::runtime_error(argv[1] + std::string(": expected 8-bit binary PPM without comments"));
  }

  const fastgmm::ImageView image(rgb.data(), width, height, fastgmm::PixelFormat::rgb8);
  const fastgmm::Segmentation result = fastgmm::segment(image);
  std::cout << result.model.mixture.size() << " classes in " << result.labels.size() << " pixels\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
