// A synthetic clip with exact masks: the bundled photo's cup moves over the wood of its table.
#pragma once

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "bench/support/clip.hpp"
#include "bench/support/harness.hpp"

namespace bench {

/// The cup circles, turns and changes its size, while the camera pans and adds noise. Every size of
/// frame shows the same motion.
class CupScene {
 public:
  static constexpr int length = 60;

  explicit CupScene(const cv::Size& size)
      : size_(size), photo_(examples::read_image(bundled_photo)), cup_(photo_.size(), CV_8U, 0.0) {
    const cv::RotatedRect rim({290, 112}, {232, 188}, 0);
    const cv::RotatedRect body({289, 158}, {226, 214}, 0);
    const cv::RotatedRect handle({225, 268}, {52, 84}, 25);
    for (const cv::RotatedRect& part : {rim, body, handle}) {
      cv::ellipse(cup_, part, 255, cv::FILLED);
    }

    // The strip at the photo's right shows only wood, and mirroring it leaves no seam.
    const cv::Mat strip = photo_.colRange(485, photo_.cols);
    cv::copyMakeBorder(strip, table_, 0, 0, 0, 5 * strip.cols,
                       cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    cv::resize(table_, table_, size + size / 8, 0, 0, cv::INTER_CUBIC);
    noise_.create(size + cv::Size(length, length), CV_8SC3);
    cv::RNG(1).fill(noise_, cv::RNG::NORMAL, 0, 1.5);
  }

  AnnotatedFrame frame(int index, bool with_cup = true) const {
    const double phase = 2 * CV_PI * index / length;
    const cv::Point pan(cvFloor(size_.width * (1 + std::sin(phase)) / 17), size_.height / 16);
    AnnotatedFrame result{table_(cv::Rect(pan, size_)).clone(), cv::Mat::zeros(size_, CV_8U)};
    if (with_cup) {
      const cv::Mat motion = cup_motion(phase);
      cv::Mat moved;
      cv::warpAffine(photo_, moved, motion, size_);
      cv::warpAffine(cup_, result.truth, motion, size_);
      result.truth = result.truth > 127;
      moved.copyTo(result.image, result.truth);
    }
    const cv::Mat noise = noise_(cv::Rect({index, index}, size_));
    cv::add(result.image, noise, result.image, cv::noArray(), CV_8U);
    return result;
  }

 private:
  /// Returns the affine map from the photo to a frame.
  cv::Mat cup_motion(double phase) const {
    const cv::Point2f center(290, 165);
    const double scale = size_.height / 800.0 * (1 + 0.15 * std::sin(phase));
    cv::Mat motion = cv::getRotationMatrix2D(center, 20 * std::sin(phase), scale);
    motion.at<double>(0, 2) += size_.width * (0.5 + 0.15 * std::sin(phase)) - center.x;
    motion.at<double>(1, 2) += size_.height * (0.5 + 0.15 * std::cos(phase)) - center.y;
    return motion;
  }

  cv::Size size_;
  cv::Mat photo_;
  cv::Mat cup_;
  cv::Mat table_;
  cv::Mat noise_;
};

}  // namespace bench
