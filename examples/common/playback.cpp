#include "examples/common/playback.hpp"

#include <cmath>
#include <csignal>
#include <cstdio>
#include <stdexcept>

namespace examples {
namespace {

volatile std::sig_atomic_t interrupted = 0;

std::unique_ptr<Viewer> open_viewer(const PlaybackArguments& arguments, const Frames& frames) {
  if (!arguments.output.empty()) {
    return Viewer::file(arguments.output, frames.rate(), frames.count());
  }
  // A camera sets its own pace, and waiting would only queue its frames.
  return Viewer::window(arguments.camera ? HUGE_VAL : frames.rate());
}

}  // namespace

void PlaybackArguments::add_to(CLI::App& app) {
  program = app.get_name();
  auto* source = app.add_option_group("source")->require_option(1);
  source->add_option("input", input, "A video file, or a folder of frames");
  // OpenCV reads the hundreds of a camera's index as the number of a backend.
  source->add_option("--camera", camera, "A camera's number, such as 0")->check(CLI::Range(0, 99));
  app.add_option("-o,--output", output, "Write a video (.avi or .mp4) instead of showing it");
  app.add_option("--frames", frames, "Stop after this many frames")->check(CLI::PositiveNumber);
}

Playback::Playback(const PlaybackArguments& arguments)
    : arguments_(arguments),
      frames_(arguments.camera ? Frames(*arguments.camera) : Frames(arguments.input)),
      viewer_(open_viewer(arguments, frames_)) {
  if (!frames_.read(frame_)) throw std::runtime_error("the input has no frame that can be read");
}

std::vector<Path> Playback::inputs() const {
  std::vector<Path> paths = frames_.files();
  paths.push_back(arguments_.input);
  return paths;
}

cv::Rect Playback::ask_for_box() {
  // A camera's first frames are dark, and the object may not be in view yet.
  while (arguments_.camera && preview(frame_)) {
    if (!frames_.read(frame_)) throw std::runtime_error("the camera has stopped");
  }
  return drag_box(frame_);
}

int Playback::play(const std::function<cv::Mat(const cv::Mat&, int)>& step) {
  // Ctrl-C is caught, so that the program still completes its files and prints its report.
  std::signal(SIGINT, [](int) { interrupted = 1; });
  int count = 0;
  bool goes_on = true;
  do {
    const cv::Mat picture = step(frame_, count++);
    goes_on = viewer_->show(picture) && count != arguments_.frames && interrupted == 0;
  } while (goes_on && frames_.read(frame_));
  viewer_.reset();
  if (goes_on && count < frames_.count()) {
    std::fprintf(stderr, "%s: the video states %d frames, but ends after %d\n",
                 arguments_.program.c_str(), frames_.count(), count);
  }
  return count;
}

}  // namespace examples
