// Views a cv::Mat as an image, and copies results to one. It needs OpenCV's core module.
#pragma once

#include <opencv2/core.hpp>
#include <type_traits>

#include "fastgmm/vision/depth_view.hpp"
#include "fastgmm/vision/drawing.hpp"

namespace fastgmm {
namespace detail {

inline void require_two_dimensional(const cv::Mat& image) {
  if (image.empty()) throw_invalid_argument("the cv::Mat is empty");
  require_equal("the cv::Mat's number of dimensions", image.dims, 2);
}

}  // namespace detail

/// Views a matrix in place, as pixels of the given format.
/// @param image A two-dimensional matrix, which need not be continuous. As in OpenCV, `yuyv` and
/// `uyvy` are `CV_8UC2`, and `nv12` is `CV_8UC1` with 1.5 times the image's rows.
/// @param format The layout of a pixel.
/// @return A view that holds no reference count, so the matrix's data must outlive it.
/// @throws std::invalid_argument If the matrix is empty, too large or not two-dimensional, or its
/// type or shape does not fit the format.
inline ImageView image_view(const cv::Mat& image, PixelFormat format) {
  detail::require_two_dimensional(image);
  const bool planar = format == PixelFormat::nv12;
  if (planar && image.rows % 3 != 0) {
    detail::throw_invalid_argument("an nv12 cv::Mat's rows", image.rows, "a multiple of 3");
  }
  detail::require_equal("the cv::Mat's bytes in a row",
                        image.elemSize() * static_cast<std::size_t>(image.cols),
                        ImageView::row_bytes(format, image.cols));
  const ImageView view(image.data, image.cols, planar ? image.rows / 3 * 2 : image.rows, format,
                       static_cast<Index>(image.step[0]));
  const int bytes = detail::value_bytes(format);
  const int depth = bytes == 1 ? CV_8U : (bytes == 2 ? CV_16U : CV_32F);
  if (image.depth() != depth) {
    detail::throw_invalid_argument("the cv::Mat's type " + cv::typeToString(image.type()) +
                                   " does not fit the pixel format");
  }
  return view;
}

/// Views a matrix in place, as OpenCV's usual gray, BGR or BGRA.
/// @param image A matrix of depth 8U, 16U or 32F with 1, 3 or 4 channels. It need not be
/// continuous.
/// @return A view that holds no reference count, so the matrix's data must outlive it.
/// @throws std::invalid_argument If the matrix is empty, too large or not two-dimensional, or has
/// another type.
inline ImageView image_view(const cv::Mat& image) {
  detail::require_two_dimensional(image);
  switch (image.type()) {
    case CV_8UC1: return image_view(image, PixelFormat::mono8);
    case CV_8UC3: return image_view(image, PixelFormat::bgr8);
    case CV_8UC4: return image_view(image, PixelFormat::bgra8);
    case CV_16UC1: return image_view(image, PixelFormat::mono16);
    case CV_16UC3: return image_view(image, PixelFormat::bgr16);
    case CV_16UC4: return image_view(image, PixelFormat::bgra16);
    case CV_32FC1: return image_view(image, PixelFormat::mono32f);
    case CV_32FC3: return image_view(image, PixelFormat::bgr32f);
    case CV_32FC4: return image_view(image, PixelFormat::bgra32f);
    default:
      detail::throw_invalid_argument(
          "the cv::Mat's type is " + cv::typeToString(image.type()) +
          ", but must be 8U, 16U or 32F with 1, 3 or 4 channels, or come with a format");
  }
}

/// Views a matrix in place, as a depth image.
/// @param depth `CV_16UC1` in millimeters, or `CV_32FC1` in meters. It need not be continuous.
/// @param intrinsics The camera's focal lengths and principal point, in pixels.
/// @return A view that holds no reference count, so the matrix's data must outlive it.
/// @throws std::invalid_argument If the matrix is empty, too large or not two-dimensional, or has
/// another type, or the intrinsics are not valid.
inline DepthView depth_view(const cv::Mat& depth, const Intrinsics& intrinsics) {
  detail::require_two_dimensional(depth);
  const auto of = [&](const auto* values) {
    return DepthView(values, depth.cols, depth.rows, intrinsics, static_cast<Index>(depth.step[0]));
  };
  if (depth.type() == CV_16UC1) return of(depth.ptr<std::uint16_t>());
  if (depth.type() == CV_32FC1) return of(depth.ptr<float>());
  detail::throw_invalid_argument("the depth's type is " + cv::typeToString(depth.type()) +
                                 ", but must be CV_16UC1 or CV_32FC1");
}

/// Copies labels, a mask or probabilities into a matrix of one channel.
/// @tparam Value The type of a pixel. OpenCV has no unsigned 32-bit type, so region labels become
/// `CV_32S`, with -1 for `no_region`.
/// @param image The values to copy.
/// @return A matrix of the same size that owns its memory.
template <class Value>
cv::Mat to_mat(const Image<Value>& image) {
  using Element = std::conditional_t<std::is_same_v<Value, std::uint32_t>, std::int32_t, Value>;
  return cv::Mat(static_cast<int>(image.rows()), static_cast<int>(image.cols()),
                 cv::traits::Type<Element>::value, const_cast<Value*>(image.data()))
      .clone();
}

/// Copies a picture into a matrix, in OpenCV's order of channels.
/// @param picture The RGB picture to copy.
/// @return A BGR matrix of type `CV_8UC3` that owns its memory.
inline cv::Mat to_mat(const Picture& picture) {
  const cv::Mat rgb(picture.height, picture.width, CV_8UC3,
                    const_cast<std::uint8_t*>(picture.rgb.data()));
  cv::Mat bgr(rgb.size(), CV_8UC3);
  const int reversal[] = {0, 2, 1, 1, 2, 0};
  cv::mixChannels(&rgb, 1, &bgr, 1, reversal, 3);
  return bgr;
}

}  // namespace fastgmm
