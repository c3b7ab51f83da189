#include "fastgmm/vision/label_statistics.hpp"

#include <opencv2/imgproc.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#endif

#include "fastgmm/interop/opencv.hpp"
#include "fastgmm/vision/segment.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"

namespace label_statistics_test {

using namespace fastgmm;

TEST_CASE("Statistics, masks and pictures agree with OpenCV's", "[vision]") {
  support::Canvas image = support::scene(0, 1, {1, 1, 1}, 301, 77);
  Image<Label> labels = segment(image.view()).labels;
  labels.topRows(5).setConstant(no_label);
  const cv::Mat rgb(image.height, image.width, CV_8UC3, image.rgb.data());
  const auto statistics = label_statistics(labels, image.view());
  cv::Mat painted = cv::Mat::zeros(rgb.size(), CV_8UC3);
  REQUIRE(statistics.size() >= 6);
  Label label = 0;
  for (const auto& [area, centroid, box, color] : statistics) {
    const cv::Mat mask = to_mat(labels) == label;
    CHECK(cv::norm(to_mat(label_mask(labels, label++)), mask) == 0);
    const cv::Moments moments = cv::moments(mask, true);
    const cv::Scalar mean = cv::mean(rgb, mask);
    CHECK(area == cv::countNonZero(mask));
    CHECK(centroid.cast<double>().isApprox(Eigen::Vector2d(moments.m10, moments.m01) / moments.m00,
                                           1e-6));
    CHECK(cv::Rect(box.x, box.y, box.width, box.height) == cv::boundingRect(mask));
    CHECK(color.cast<double>().isApprox(Eigen::Vector3d(mean[0], mean[1], mean[2]), 1e-6));
    painted.setTo(cv::Scalar(mean[2], mean[1], mean[0]), mask);
  }
  CHECK(cv::norm(to_mat(paint(labels, image.view())), painted) == 0);
  CHECK_THROWS_WITH(paint(labels, image.view().crop({0, 0, 9, 77})),
                    support::names("labels' width is 301"));
}

}  // namespace label_statistics_test
