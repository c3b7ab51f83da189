// Shows a video's results in a window, or writes them to a file. A failure throws a one-line
// std::runtime_error.
#pragma once

#include <memory>
#include <opencv2/core.hpp>

#include "examples/common/files.hpp"

namespace examples {

class Viewer {
 public:
  /// Opens a window that shows at most `rate` pictures a second, until Q, Esc or its closing.
  static std::unique_ptr<Viewer> window(double rate);
  /// Writes a video file. A terminal shows the progress toward `expected_frames` (0 if unknown).
  static std::unique_ptr<Viewer> file(const Path& path, double rate, int expected_frames);

  virtual ~Viewer() = default;
  /// Returns false once the user wants to stop, also by Ctrl-C.
  virtual bool show(const cv::Mat& picture) = 0;
};

}  // namespace examples
