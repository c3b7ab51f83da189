// OpenCV's ways to cut out and to track an object.
#pragma once

#include <opencv2/imgproc.hpp>
#include <opencv2/tracking.hpp>
#include <opencv2/video/tracking.hpp>
#include <vector>

#include "bench/support/clip.hpp"

namespace bench {

inline cv::Mat grab_cut(const cv::Mat& image, const cv::Rect& box) {
  constexpr int iterations = 5;
  // Its k-means draws from the global generator, so the result would depend on what ran before.
  cv::setRNGSeed(1);
  cv::Mat labels;
  cv::Mat background;
  cv::Mat object;
  cv::grabCut(image, labels, box, background, object, iterations, cv::GC_INIT_WITH_RECT);
  return labels == cv::GC_PR_FGD;
}

/// The discriminative correlation filter with channel and spatial reliability. It starts from a
/// box.
class Csrt {
 public:
  static constexpr bool has_mask = false;

  Csrt(const AnnotatedFrame& first, const cv::Rect& box) { tracker_->init(first.image, box); }
  void update(const cv::Mat& image) {
    if (!tracker_->update(image, box_)) box_ = {};
  }
  cv::Rect box() const { return box_; }

 private:
  cv::Ptr<cv::TrackerCSRT> tracker_ = cv::TrackerCSRT::create();
  cv::Rect box_;
};

/// Mean shift on the back-projection of a histogram. It learns that from the true mask, and over
/// saturation as well as hue.
class CamShift {
 public:
  static constexpr bool has_mask = false;

  CamShift(const AnnotatedFrame& first, const cv::Rect& box) : box_(box) {
    cv::cvtColor(first.image, hsv_, cv::COLOR_BGR2HSV);
    cv::calcHist(std::vector{hsv_}, channels_, first.truth, histogram_, {30, 32}, ranges_);
    cv::normalize(histogram_, histogram_, 255, 0, cv::NORM_INF);
  }
  void update(const cv::Mat& image) {
    cv::cvtColor(image, hsv_, cv::COLOR_BGR2HSV);
    cv::calcBackProject(std::vector{hsv_}, channels_, histogram_, likelihood_, ranges_, 1);
    cv::CamShift(likelihood_, box_, {cv::TermCriteria::EPS | cv::TermCriteria::COUNT, 10, 1});
  }
  cv::Rect box() const { return box_; }

 private:
  std::vector<int> channels_{0, 1};
  std::vector<float> ranges_{0, 180, 0, 256};
  cv::Mat hsv_;
  cv::Mat histogram_;
  cv::Mat likelihood_;
  cv::Rect box_;
};

}  // namespace bench
