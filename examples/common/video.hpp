// Where the frames of a video come from and go to. Failures are std::runtime_error, in one line.
#pragma once

#include <map>
#include <opencv2/videoio.hpp>
#include <string>
#include <vector>

#include "examples/common/files.hpp"

namespace examples {

class Frames {
 public:
  explicit Frames(int camera);
  /// A video file, or a folder whose images are read in the natural order of their names.
  explicit Frames(const Path& path);

  bool read(cv::Mat& frame);
  /// 0 if it is not known.
  int count() const;
  /// Frames a second.
  double rate() const;

 private:
  cv::VideoCapture capture_;
  std::vector<Path> files_;
  std::size_t next_ = 0;
};

/// Writes a video, or shows a window if `output` is empty.
class Viewer {
 public:
  Viewer(Path output, double rate);

  /// False once the user has pressed a key, closed the window or interrupted the program.
  bool show(const cv::Mat& picture);
  void finish();

 private:
  Path output_;
  double rate_;
  cv::VideoWriter writer_;
  cv::Size size_;
};

/// Its memory does not grow with the number of frames.
class FrameTimes {
 public:
  /// Also shows the progress, on a terminal.
  void add(double milliseconds, int expected_frames);
  int count() const { return count_; }
  std::string summary() const;

 private:
  std::map<long, int> frames_by_hundredths_;
  int count_ = 0;
};

}  // namespace examples
