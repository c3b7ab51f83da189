// The source, the loop over frames and the viewer that segment_video and track_object share.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "examples/common/frames.hpp"
#include "examples/common/viewer.hpp"

namespace examples {

struct PlaybackArguments {
  std::string program;
  Path input;
  std::optional<int> camera;
  Path output;
  /// The most frames to play, or 0 for all.
  int frames = 0;

  void add_to(CLI::App& app);
};

/// A failure throws a one-line std::runtime_error.
class Playback {
 public:
  /// Opens the source and reads its first frame. Nothing is written or shown yet.
  explicit Playback(const PlaybackArguments& arguments);

  /// Returns the files and the folder that the frames come from, which no output may replace.
  std::vector<Path> inputs() const;
  /// Returns the frame that `play` starts with.
  const cv::Mat& first_frame() const { return frame_; }
  /// Lets the user drag a box in the first frame. A camera runs until the user chooses that frame.
  cv::Rect ask_for_box();

  /// Shows the picture that `step` makes of each frame, until the frames end or the user stops,
  /// also by Ctrl-C. Frames count from 0. Returns their number, and can be called only once.
  int play(const std::function<cv::Mat(const cv::Mat& frame, int index)>& step);

 private:
  PlaybackArguments arguments_;
  Frames frames_;
  std::unique_ptr<Viewer> viewer_;
  cv::Mat frame_;
};

}  // namespace examples
