// The median and the worst of the times that the frames of a video took.
#pragma once

#include <cmath>
#include <map>

namespace examples {

/// A histogram with bins of 0.01 ms, so that its memory does not grow with the number of frames.
class FrameTimes {
 public:
  void add(double milliseconds) {
    ++frames_by_time_[std::round(100 * milliseconds) / 100];
    ++count_;
  }

  int count() const { return count_; }
  double worst() const { return frames_by_time_.rbegin()->first; }
  double median() const {
    auto entry = frames_by_time_.begin();
    for (int passed = entry->second; 2 * passed < count_; passed += entry->second) ++entry;
    return entry->first;
  }

 private:
  std::map<double, int> frames_by_time_;
  int count_ = 0;
};

}  // namespace examples
