// The standard measures of agreement between regions and a human segmentation.
#pragma once

#include <Eigen/Core>
#include <cmath>
#include <opencv2/core.hpp>

namespace bench {

/// Returns the covering, the Rand index, and the variation of information in bits. Both images are
/// CV_32S, with labels from 0.
inline Eigen::Array3d region_scores(const cv::Mat& found, const cv::Mat& truth) {
  const auto label_count = [](const cv::Mat& labels) {
    return static_cast<Eigen::Index>(cv::norm(labels, cv::NORM_INF)) + 1;
  };
  Eigen::ArrayXXd shared = Eigen::ArrayXXd::Zero(label_count(found), label_count(truth));
  for (int y = 0; y < found.rows; ++y) {
    for (int x = 0; x < found.cols; ++x) ++shared(found.at<int>(y, x), truth.at<int>(y, x));
  }
  const Eigen::ArrayXd found_areas = shared.rowwise().sum();
  const Eigen::ArrayXd true_areas = shared.colwise().sum().transpose();
  const double pixels = shared.sum();

  double covered = 0;
  for (Eigen::Index k = 0; k < true_areas.size(); ++k) {
    const Eigen::ArrayXd unions = (found_areas + true_areas(k) - shared.col(k)).max(1);
    covered += true_areas(k) * (shared.col(k) / unions).maxCoeff();
  }
  const auto pairs = [](const auto& areas) { return (areas * (areas - 1)).sum(); };
  const auto bits = [pixels](const auto& areas) {
    return -(areas * (areas.max(1) / pixels).log()).sum() / pixels / std::log(2);
  };
  const double disputed = pairs(found_areas) + pairs(true_areas) - 2 * pairs(shared);
  return {covered / pixels, 1 - disputed / (pixels * (pixels - 1)),
          2 * bits(shared) - bits(found_areas) - bits(true_areas)};
}

}  // namespace bench
