// Reads the frames of a camera, a video or a folder. A failure throws a one-line
// std::runtime_error.
#pragma once

#include <opencv2/videoio.hpp>
#include <vector>

#include "examples/common/files.hpp"

namespace examples {

class Frames {
 public:
  explicit Frames(int camera);
  /// Opens a video file, or a folder whose images are read in the natural order of their names.
  explicit Frames(const Path& path);

  bool read(cv::Mat& frame);
  /// Returns the number of frames, or 0 if it is not known.
  int count() const;
  /// Returns the frames per second.
  double rate() const;
  /// Returns a folder's images. A video or a camera has none.
  const std::vector<Path>& files() const { return files_; }

 private:
  cv::VideoCapture capture_;
  std::vector<Path> files_;
  std::size_t next_ = 0;
};

}  // namespace examples
