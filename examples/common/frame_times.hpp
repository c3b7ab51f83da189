// The median and the worst of the times that the frames of a video took.
#pragma once

#include <cmath>
#include <map>
#include <opencv2/core.hpp>
#include <string>

namespace examples {

/// A histogram with bins of 0.01 ms, so that its memory does not grow with the number of frames.
class FrameTimes {
 public:
  void add(double milliseconds) {
    ++frames_by_time_[std::round(100 * milliseconds) / 100];
    ++count_;
  }

  std::string summary() const {
    if (count_ == 0) return "nothing to time";
    return cv::format("median %.2f ms, worst %.2f ms", median(), worst());
  }

 private:
  double worst() const { return frames_by_time_.rbegin()->first; }
  double median() const {
    auto entry = frames_by_time_.begin();
    for (int passed = entry->second; 2 * passed < count_; passed += entry->second) ++entry;
    return entry->first;
  }

  std::map<double, int> frames_by_time_;
  int count_ = 0;
};

}  // namespace examples
