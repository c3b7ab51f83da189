// What two files built with different flags hand to each other. See .ci/headers.sh.
#pragma once

#include "fastgmm/vision/segmentation.hpp"

using Points = fastgmm::Matrix<double, Eigen::Dynamic>;

struct Results {
  fastgmm::Mixture<double, Eigen::Dynamic> mixture;
  fastgmm::Vector<int> labels;
  fastgmm::Segmentation segmentation;
};

namespace plain {
Results make(const Points& points);
/// Checks the results, and frees them.
bool accepts(Results&& results, const Points& points);
}  // namespace plain

namespace tuned {
Results make(const Points& points);
bool accepts(Results&& results, const Points& points);
}  // namespace tuned
