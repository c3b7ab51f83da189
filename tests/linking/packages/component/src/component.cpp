#include "component.hpp"

fastgmm::Mixture<float, 4> component::fit(const Eigen::Matrix4Xf& points) {
  fastgmm::FastGMM<float, 4> gmm;
  gmm.fit(points);
  return gmm.mixture();
}
