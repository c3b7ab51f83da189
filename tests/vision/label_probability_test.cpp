#include "fastgmm/vision/label_probability.hpp"

#include "fastgmm/vision/segment.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"

namespace label_probability_test {

using namespace fastgmm;

TEST_CASE("A label's probability is the sum of its components' responsibilities", "[vision]") {
  const support::Canvas image = support::scene(0, 1, {1, 1, 1}, 99, 55);
  ColorModel model = segment(image.view()).model;
  model.labels[2] = 0;
  const Eigen::MatrixXd table =
      support::responsibilities(support::to_blobs(model.mixture), image.colors());
  const Image<float> probability = label_probability(image.view(), model, 0);
  const Eigen::RowVectorXd found =
      Eigen::Map<const Eigen::RowVectorXf>(probability.data(), probability.size()).cast<double>();
  CHECK((found - table.row(0) - table.row(2)).cwiseAbs().maxCoeff() < 1e-4);
  CHECK(label_probability(image.view(), model, 2).isZero());
}

TEST_CASE("An ignored pixel has the probability 0", "[vision]") {
  const support::Canvas image = support::stripes(1, 2, 40, 3);
  const ColorModel model = segment(image.view()).model;
  Image<std::uint8_t> mask = Image<std::uint8_t>::Zero(3, 40);
  mask.col(7).setOnes();
  const ImageView masked = image.view().ignoring({mask.data(), 40, 3, PixelFormat::mono8});
  const Image<float> expected = 1 - mask.cast<float>().array();
  CHECK(label_probability(masked, model, 0).isApprox(expected));
}

}  // namespace label_probability_test
