// Host code in a CUDA file can call the library. It needs no GPU. See .ci/matrix.sh.
#include <cstdint>
#include <fastgmm/fastgmm.hpp>
#include <random>
#include <vector>

int main() {
  std::vector<std::uint8_t> rgb(64 * 64 * 3, 20);
  for (std::size_t i = 0; i < rgb.size() / 2; i += 3) rgb[i] = 220;
  const fastgmm::ImageView image(rgb.data(), 64, 64, fastgmm::PixelFormat::rgb8);
  const fastgmm::Segmentation classes = fastgmm::segment(image);
  const fastgmm::Regions regions = fastgmm::segment_regions(image);
  fastgmm::Segmenter segmenter;
  const auto& frame = segmenter.update(image);
  const bool images_work = classes.labels(0, 0) != classes.labels(63, 63) &&
                           regions.labels(0, 0) != regions.labels(63, 63) &&
                           frame.labels(0, 0) != frame.labels(63, 63);

  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  Eigen::MatrixXd points(4, 1000);
  for (Eigen::Index i = 0; i < points.size(); ++i)
    points(i) = noise(random) + (i / 4 % 2 == 0 ? 0 : 20);
  fastgmm::FastGMM<double, Eigen::Dynamic> gmm;
  gmm.fit(points);
  const auto labels = gmm.mixture().predict(points);
  return images_work && gmm.mixture().size() == 2 && labels(0) != labels(1) ? 0 : 1;
}
