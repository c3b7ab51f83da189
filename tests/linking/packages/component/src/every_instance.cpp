// .ci/package.sh checks that this file's object holds no vector kernel: all must be in the library.
#include <cstdint>
#include <random>
#include <vector>

#include "component.hpp"

namespace {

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
  const auto one = fastgmm::reduced(mixture, 1);
  return mixture.size() == 2 && labels(0) != labels(1) &&
         mixture.responsibilities(points)(labels(0), 0) > 0.99 &&
         fastgmm::bic(mixture, points) < fastgmm::bic(one, points) &&
         fastgmm::normalized_l2_distance(mixture, one) > 0.1;
}

template <class Scalar>
bool points_work() {
  return points_work<Scalar, 2>(2) && points_work<Scalar, 3>(3) &&
         points_work<Scalar, Eigen::Dynamic>(5);
}

}  // namespace

bool component::every_instance_works() { return points_work<float>() && points_work<double>(); }
