// A video with an object's true masks, and the overlap that scores a result against them.
#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <string>

namespace bench {

struct AnnotatedFrame {
  /// The pixels, in 8-bit BGR.
  cv::Mat image;
  /// The object's mask, which is 255 on it and 0 elsewhere.
  cv::Mat truth;
};

/// Frames are made on demand, since a clip of large ones would take gigabytes.
struct Clip {
  std::string name;
  int length = 0;
  std::function<AnnotatedFrame(int)> frame;
};

/// Returns the intersection over the union. As in DAVIS, two empty sets agree fully.
inline double overlap(double first, double second, double shared) {
  return first + second > 0 ? shared / (first + second - shared) : 1;
}

inline double overlap(const cv::Mat& a, const cv::Mat& b) {
  return overlap(cv::countNonZero(a), cv::countNonZero(b), cv::countNonZero(a & b));
}

inline double overlap(const cv::Rect& a, const cv::Rect& b) {
  return overlap(a.area(), b.area(), (a & b).area());
}

}  // namespace bench
