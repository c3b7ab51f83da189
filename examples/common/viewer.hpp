// Where the pictures of a video go. Failures are std::runtime_error, in one line.
#pragma once

#include <memory>
#include <opencv2/core.hpp>

#include "examples/common/files.hpp"

namespace examples {

class Viewer {
 public:
  /// It shows at most `rate` pictures a second. Q, Esc or closing it ends it.
  static std::unique_ptr<Viewer> window(double rate);
  /// On a terminal it shows its progress toward `expected_frames`, which is 0 if unknown.
  static std::unique_ptr<Viewer> file(const Path& path, double rate, int expected_frames);

  virtual ~Viewer() = default;
  /// False once the user wants to stop, also by Ctrl-C.
  virtual bool show(const cv::Mat& picture) = 0;
};

}  // namespace examples
