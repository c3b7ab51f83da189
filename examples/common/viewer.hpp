// Shows a video's results in a window, or writes them to a file, and asks for a box in a window. A
// failure throws a one-line std::runtime_error.
#pragma once

#include <memory>
#include <opencv2/core.hpp>

#include "examples/common/files.hpp"

namespace examples {

/// Returns whether a window can be opened. If not, OpenCV would abort the program.
bool has_display();

/// Shows one frame of a live view. Returns false once the user presses a key or closes the window.
bool preview(const cv::Mat& frame);

/// Waits for the user to drag a box and confirm it. The box is empty if the user cancels.
cv::Rect drag_box(const cv::Mat& frame);

class Viewer {
 public:
  /// Makes a window that shows at most `rate` pictures a second, until Q, Esc or its closing.
  static std::unique_ptr<Viewer> window(double rate);
  /// Writes a video file. A terminal shows the progress toward `expected_frames` (0 if unknown).
  static std::unique_ptr<Viewer> file(const Path& path, double rate, int expected_frames);

  virtual ~Viewer() = default;
  /// Returns false once the user wants to stop.
  virtual bool show(const cv::Mat& picture) = 0;
};

}  // namespace examples
