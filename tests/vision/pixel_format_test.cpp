#include "fastgmm/vision/pixel_format.hpp"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "fastgmm/detail/pixels/pixel_source.hpp"
#include "fastgmm/interop/opencv.hpp"
#include "fastgmm/vision/segment.hpp"
#include "tests/support/canvas.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/paths.hpp"

namespace pixel_format_test {

using namespace fastgmm;

cv::Mat converted(const cv::Mat& image, int code) {
  cv::Mat result;
  cv::cvtColor(image, result, code);
  return result;
}

cv::Mat scaled(const cv::Mat& image, int depth, double factor) {
  cv::Mat result;
  image.convertTo(result, depth, factor);
  return result;
}

cv::Mat scene_rgb() {
  support::Canvas canvas = support::scene(0, 1, {1, 1, 1}, 150, 100);
  return cv::Mat(100, 150, CV_8UC3, canvas.rgb.data()).clone();
}

cv::Mat random_bytes(int rows, int columns, int type) {
  cv::Mat bytes(rows, columns, type);
  cv::RNG(1).fill(bytes, cv::RNG::UNIFORM, 0, 256);
  return bytes;
}

/// Returns the largest difference from `expected`, over `decode` and `gather` at every SIMD level.
double decoding_error(const ImageView& image, const cv::Mat& expected,
                      ColorSpace space = ColorSpace::rgb) {
  const cv::Mat wanted = scaled(expected, CV_32F, 1).reshape(1, static_cast<int>(expected.total()));
  std::vector<float> rows(3 * detail::row_stride);
  std::vector<Index> indices(detail::tile_points);
  double error = 0;
  for (const detail::SimdLevel path : support::paths()) {
    const detail::PixelSource pixels(image, space, path);
    for (int first = 0; first < 2 * wanted.rows;) {
      const int count = std::min(detail::tile_points, wanted.rows - first % wanted.rows);
      std::iota(indices.begin(), indices.end(), first % wanted.rows);
      if (first < wanted.rows) {
        pixels.decode(first, count, rows.data());
      } else {
        pixels.gather(indices.data(), count, rows.data());
      }
      for (int i = 0; i < 3 * count; ++i) {
        const float value = rows.data()[i % 3 * detail::row_stride + i / 3];
        support::note_error(error, value - wanted.at<float>(first % wanted.rows + i / 3, i % 3));
      }
      first += count;
    }
  }
  return error;
}

TEST_CASE("Packed formats decode to their RGB values, also padded and cropped", "[vision]") {
  const cv::Mat bytes = random_bytes(21, 137, CV_8UC3);
  int format = 0;
  for (const auto& [depth, factor] : {std::pair{CV_8U, 1.0}, {CV_16U, 257.0}, {CV_32F, 0.5}}) {
    const cv::Mat rgb = scaled(bytes, depth, factor);
    const cv::Mat gray = converted(rgb, cv::COLOR_RGB2GRAY);
    for (const cv::Mat& image :
         {rgb, converted(rgb, cv::COLOR_RGB2BGR), converted(rgb, cv::COLOR_RGB2RGBA),
          converted(rgb, cv::COLOR_RGB2BGRA), gray}) {
      CAPTURE(format);
      const cv::Mat expected = image.channels() == 1 ? converted(gray, cv::COLOR_GRAY2RGB) : rgb;
      const auto as = static_cast<PixelFormat>(format++);
      const cv::Rect part(3, 5, 130, 11);
      CHECK(decoding_error(image_view(image, as), expected) == 0);
      CHECK(decoding_error(image_view(image(part), as), expected(part).clone()) == 0);
      CHECK(decoding_error(image_view(image, as).crop({3, 5, 130, 11}), expected(part).clone()) ==
            0);
    }
  }
}

TEST_CASE("YUV formats decode as OpenCV converts them, also from an odd corner", "[vision]") {
  const cv::Mat packed = random_bytes(20, 136, CV_8UC2);
  const cv::Mat planar = random_bytes(30, 136, CV_8UC1);
  const cv::Mat chroma = planar.rowRange(20, 30).clone();
  const std::pair<ImageView, cv::Mat> cases[] = {
      {image_view(packed, PixelFormat::yuyv), converted(packed, cv::COLOR_YUV2RGB_YUYV)},
      {image_view(packed, PixelFormat::uyvy), converted(packed, cv::COLOR_YUV2RGB_UYVY)},
      {image_view(planar, PixelFormat::nv12), converted(planar, cv::COLOR_YUV2RGB_NV12)},
      {ImageView::nv12(planar.data, chroma.data, 136, 20),
       converted(planar, cv::COLOR_YUV2RGB_NV12)}};
  for (const auto& [view, expected] : cases) {
    CHECK(decoding_error(view, expected) == 0);
    CHECK(decoding_error(view.crop({3, 5, 130, 11}), expected(cv::Rect(3, 5, 130, 11)).clone()) ==
          0);
  }
}

TEST_CASE("Full-range YUV decodes as JPEG's YCbCr", "[vision]") {
  const cv::Mat pairs = random_bytes(9, 20, CV_8UC4);
  cv::Mat ycrcb(9, 20, CV_8UC(6));
  const int spread[] = {0, 0, 3, 1, 1, 2, 2, 3, 3, 4, 1, 5};
  cv::mixChannels(&pairs, 1, &ycrcb, 1, spread, 6);
  const ImageView view = ImageView(pairs.data, 40, 9, PixelFormat::yuyv).with_range(YuvRange::full);
  CHECK(decoding_error(view, converted(ycrcb.reshape(3), cv::COLOR_YCrCb2RGB)) <= 1);
}

TEST_CASE("Lab agrees with OpenCV's", "[vision]") {
  const cv::Mat rgb = random_bytes(40, 50, CV_8UC3);
  const cv::Mat lab = converted(scaled(rgb, CV_32F, 1 / 255.0), cv::COLOR_RGB2Lab);
  // OpenCV interpolates a table, with errors of up to 0.4.
  CHECK(decoding_error(image_view(rgb, PixelFormat::rgb8), lab, ColorSpace::lab) < 0.5);
}

TEST_CASE("16-bit and float images give the classes of their 8-bit image", "[vision]") {
  SegmentOptions options;
  options.color_space = GENERATE(ColorSpace::rgb, ColorSpace::lab, ColorSpace::chromaticity);
  for (const cv::Mat& image : {scene_rgb(), converted(scene_rgb(), cv::COLOR_RGB2GRAY)}) {
    const Eigen::VectorXi expected = support::flat(segment(image_view(image), options).labels);
    for (const cv::Mat& deep : {scaled(image, CV_16U, 257), scaled(image, CV_32F, 1 / 255.0)}) {
      CHECK(support::agreement(support::flat(segment(image_view(deep), options).labels), expected) >
            0.99);
    }
  }
}

TEST_CASE("Classes within a narrow part of the 16-bit range are told apart", "[vision]") {
  cv::Mat thermal(60, 90, CV_16UC1);
  cv::RNG(1).fill(thermal, cv::RNG::NORMAL, 29000, 3);
  thermal.colRange(0, 30) += 40;
  const Segmentation result = segment(image_view(thermal));
  REQUIRE(result.model.mixture.size() == 2);
  CHECK(result.model.mixture[result.labels(0, 0)].mean(0) == Approx(29040).margin(1));
}

TEST_CASE("Masked and NaN pixels are neither learned nor labeled", "[vision]") {
  SegmentOptions options;
  options.color_space = GENERATE(ColorSpace::rgb, ColorSpace::lab);
  support::Canvas image = support::stripes(3, 0);
  const auto mask = image.add_disc(100, 60, 30, {255, 0, 255});
  const ImageView mask_view(mask.data(), image.width, image.height, PixelFormat::mono8);
  cv::Mat floats =
      scaled(cv::Mat(image.height, image.width, CV_8UC3, image.rgb.data()), CV_32F, 1 / 255.0);
  floats.setTo(cv::Scalar(0, std::nan(""), 0), to_mat(mask));
  for (const ImageView& view : {image.view().ignoring(mask_view), image_view(floats)}) {
    const Segmentation result = segment(view, options);
    CHECK(result.model.mixture.size() == 3);
    CHECK(support::overlap(result.labels, no_label, mask) == 1);
    CHECK(support::overlap(segment(view.crop({90, 50, 99, 60}), options).labels, no_label,
                           mask.block(50, 90, 60, 99).eval()) == 1);
    const Segmentation nothing = segment(view.crop({95, 55, 10, 10}), options);
    CHECK(nothing.model.mixture.empty());
    CHECK((nothing.labels.array() == no_label).all());
  }
}

TEST_CASE("Mixed pixels at edges and salt-and-pepper noise get no class", "[vision]") {
  const double noise = GENERATE(0, 1, 4);
  const double blur = GENERATE(0.5, 1, 2);
  CAPTURE(noise, blur);
  support::Canvas sharp = support::stripes(3, 0, 400, 300);
  sharp.add_disc(130, 150, 70, support::palette(3), 0);
  cv::Mat image = scaled(cv::Mat(300, 400, CV_8UC3, sharp.rgb.data()), CV_32F, 1);
  cv::GaussianBlur(image, image, {}, blur);
  cv::Mat grain(image.size(), image.type());
  cv::RNG random(1);
  random.fill(grain, cv::RNG::NORMAL, 0, noise);
  image = scaled(image + grain, CV_8U, 1);
  CHECK(segment(image_view(image)).model.mixture.size() == 4);
  for (int i = 0; i < 600; ++i) {
    image.at<cv::Vec3b>(random.uniform(0, 120000)) = cv::Vec3b::all(i % 2 == 0 ? 0 : 255);
  }
  CHECK(segment(image_view(image)).model.mixture.size() == 4);
}

}  // namespace pixel_format_test
