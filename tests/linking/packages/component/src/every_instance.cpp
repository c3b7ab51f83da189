// Calls each group of instances in fastgmm::compiled. .ci/package.sh checks that this file's object
// holds no vector kernel, since all of them must come from the library.
#include <cstdint>
#include <random>
#include <vector>

#include "component.hpp"

namespace {

template <class Scalar, int Dim>
bool algebra_works(const fastgmm::Mixture<Scalar, Dim>& mixture) {
  std::mt19937 random(1);
  const int dim = mixture.dim();
  const auto mirror =
      fastgmm::transformed(mixture, -fastgmm::Matrix<Scalar, Dim>::Identity(dim, dim),
                           fastgmm::Vector<Scalar, Dim>::Zero(dim));
  const auto both = fastgmm::blurred(fastgmm::joined(mixture, mirror), 1.0);
  return fastgmm::overall_mean(both).norm() < 0.01 &&
         fastgmm::overall_covariance(both)(0, 1) > 100 &&
         fastgmm::normalized_l2_distance(mixture, mirror) > 0.1 &&
         fastgmm::marginal(both, std::vector<int>{0}).dim() == 1 &&
         fastgmm::regression(mixture, {0}, {1}).predict(fastgmm::Vector<Scalar, 1>(20)).mean(0) >
             19 &&
         fastgmm::draw_samples(both, 10, random).cols() == 10;
}

template <class Scalar, int Dim>
bool points_work(int dim) {
  std::mt19937 random(1);
  std::normal_distribution<Scalar> noise;
  Eigen::Matrix<Scalar, Dim, Eigen::Dynamic> points(dim, 1000);
  for (Eigen::Index i = 0; i < points.size(); ++i) {
    points(i) = noise(random) + static_cast<Scalar>(i / dim % 2 * 20);
  }
  fastgmm::FastGMM<Scalar, Dim> gmm;
  gmm.fit(points);
  gmm.update(points, std::vector<double>(1000, 2));
  auto mixture = gmm.mixture();
  fastgmm::refine(mixture, points);
  const auto labels = mixture.predict(points);
  return mixture.size() == 2 && labels(0) != labels(1) &&
         mixture.responsibilities(points)(labels(0), 0) > 0.99 &&
         fastgmm::squared_mahalanobis(mixture, points)(labels(1), 0) > 100 &&
         fastgmm::bic(mixture, points) < fastgmm::bic(fastgmm::reduced(mixture, 1), points) &&
         algebra_works(mixture);
}

template <class Scalar>
bool points_work() {
  return points_work<Scalar, 2>(2) && points_work<Scalar, 3>(3) &&
         points_work<Scalar, Eigen::Dynamic>(5);
}

template <class Value>
bool has_two_halves(const fastgmm::Image<Value>& labels, const fastgmm::ImageView& image) {
  fastgmm::Picture picture = fastgmm::paint(labels, image);
  fastgmm::draw_borders(picture, labels);
  return fastgmm::connected_regions(labels).blobs.size() == 2 &&
         fastgmm::label_statistics(labels, image).size() >= 2 &&
         fastgmm::label_mask(labels, labels(0, 0))(63, 63) == 0;
}

bool images_work() {
  std::vector<std::uint8_t> rgb(64 * 64 * 3, 20);
  for (std::size_t i = 0; i < rgb.size() / 2; i += 3) rgb[i] = 220;
  const fastgmm::ImageView image(rgb.data(), 64, 64, fastgmm::PixelFormat::rgb8);
  const fastgmm::Segmentation classes = fastgmm::segment(image);
  const fastgmm::Rect top{0, 0, 64, 36};
  return has_two_halves(classes.labels, image) && fastgmm::cut_out(image, top).mask(9, 9) != 0 &&
         fastgmm::Tracker(image, top).update(image).box.height == 32 &&
         has_two_halves(fastgmm::Segmenter().update(image).labels, image) &&
         has_two_halves(fastgmm::segment_regions(image).labels, image) &&
         fastgmm::label_probability(image, classes.model, classes.labels(0, 0))(0, 0) > 0.99F;
}

}  // namespace

bool component::every_instance_works() {
  return points_work<float>() && points_work<double>() && images_work();
}
