#include <component.hpp>

int main() {
  Eigen::Matrix4Xf points = Eigen::Matrix4Xf::Random(4, 200);
  points.leftCols(100).array() += 50;
  // The component passed fastgmm::compiled on, so this type comes from there.
  fastgmm::FastGMM<float, 3> gmm;
  gmm.fit(points.topRows<3>());
  const bool works = gmm.mixture().size() >= 2 && component::fit(points).size() >= 2;
  return works && component::every_instance_works() ? 0 : 1;
}
