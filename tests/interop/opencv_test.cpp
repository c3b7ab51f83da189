#include "fastgmm/interop/opencv.hpp"

#include <opencv2/imgproc.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/sources.hpp"

namespace opencv_test {

using namespace fastgmm;
using support::colors_of;
using support::names;

cv::Mat noise(int rows, int columns, int type, double low = 0, double high = 250) {
  cv::Mat image(rows, columns, type);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, cv::Scalar::all(low), cv::Scalar::all(high));
  return image;
}

/// By OpenCV's own conversion.
Eigen::MatrixXd converted(const cv::Mat& image, int conversion) {
  cv::Mat rgb;
  cv::cvtColor(image, rgb, conversion);
  rgb.convertTo(rgb, CV_64F);
  return Eigen::MatrixXd::Map(rgb.ptr<double>(), 3, static_cast<Index>(rgb.total()));
}

TEST_CASE("A cv::Mat of any usual type is read in place, also a part of one", "[opencv]") {
  const int depth = GENERATE(CV_8U, CV_16U, CV_32F);
  const auto [channels, conversion] = GENERATE(
      table<int, int>({{1, cv::COLOR_GRAY2RGB}, {3, cv::COLOR_BGR2RGB}, {4, cv::COLOR_BGRA2RGB}}));
  cv::Mat part = noise(30, 50, CV_MAKETYPE(depth, channels))({3, 5, 41, 17});
  REQUIRE_FALSE(part.isContinuous());
  const ImageView view = image_view(part);
  part.row(2).setTo(9);
  CHECK(colors_of(view) == converted(part, conversion));
}

TEST_CASE("YUV in a cv::Mat has the colors that OpenCV gives it", "[opencv]") {
  const auto [format, type, conversion] = GENERATE(
      table<PixelFormat, int, int>({{PixelFormat::yuyv, CV_8UC2, cv::COLOR_YUV2RGB_YUYV},
                                    {PixelFormat::uyvy, CV_8UC2, cv::COLOR_YUV2RGB_UYVY},
                                    {PixelFormat::nv12, CV_8UC1, cv::COLOR_YUV2RGB_NV12}}));
  const cv::Mat part = noise(24, 50, type, 16, 235).colRange(0, 40);
  const Eigen::MatrixXd error = colors_of(image_view(part, format)) - converted(part, conversion);
  CHECK(error.cwiseAbs().maxCoeff() <= 1.5);
}

TEST_CASE("A cv::Mat that does not fit is refused by name", "[opencv]") {
  CHECK_THROWS_WITH(image_view(cv::Mat()), names("empty"));
  CHECK_THROWS_WITH(image_view(noise(4, 4, CV_64FC3)), names("CV_64FC3"));
  CHECK_THROWS_WITH(image_view(cv::Mat(std::vector{2, 2, 2}, CV_8U)), names("dimensions is 3"));
  CHECK_THROWS_WITH(image_view(noise(4, 4, CV_8UC1), PixelFormat::rgb8), names("bytes in a row"));
  CHECK_THROWS_WITH(image_view(noise(4, 4, CV_32FC1), PixelFormat::rgba8), names("CV_32FC1"));
  CHECK_THROWS_WITH(image_view(noise(4, 4, CV_8UC1), PixelFormat::nv12), names("multiple of 3"));
  CHECK_THROWS_WITH(depth_view(noise(4, 4, CV_8UC1), {1, 1, 0, 0}), names("CV_8UC1"));
}

TEST_CASE("Depth in a cv::Mat is millimeters or meters, by its type", "[opencv]") {
  const auto [type, two_meters] = GENERATE(table<int, int>({{CV_16UC1, 2000}, {CV_32FC1, 2}}));
  cv::Mat part = cv::Mat(cv::Mat::zeros(9, 9, type))({1, 1, 5, 4});
  part({3, 2, 1, 1}).setTo(two_meters);
  const Eigen::MatrixXd points = support::points_of(depth_view(part, {10, 20, 1, 1}));
  CHECK(points.col(2 * 5 + 3).isApprox(Eigen::Vector3d(0.4, 0.1, 2), 1e-6));
  CHECK(points.unaryExpr([](double value) { return detail::is_finite(value); }).count() == 3);
}

TEST_CASE("Labels and pictures become matrices that own their memory", "[opencv]") {
  Image<Label> labels{{1, 2, 3}, {4, no_label, 6}};
  const cv::Mat copy = to_mat(labels);
  labels.setZero();
  REQUIRE(copy.type() == CV_16UC1);
  CHECK(copy.size() == cv::Size(3, 2));
  CHECK(copy.at<Label>(1, 0) == 4);
  CHECK(to_mat(Image<std::uint32_t>{{70000, 0xFFFFFFFF}}).at<int>(0, 1) == -1);
  CHECK(to_mat(Picture{2, 1, {1, 2, 3, 4, 5, 6}}).at<cv::Vec3b>(0, 1) == cv::Vec3b(6, 5, 4));
}

}  // namespace opencv_test
