#include "examples/common/video.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <opencv2/highgui.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <utility>

namespace examples {
namespace {

volatile std::sig_atomic_t interrupted = 0;

constexpr const char* window = "fastgmm";

}  // namespace

Frames::Frames(int camera) {
  const QuietCodecs quiet;
  if (!capture_.open(camera))
    throw std::runtime_error("cannot open camera " + std::to_string(camera));
}

Frames::Frames(const Path& path) {
  const QuietCodecs quiet;
  if (!std::filesystem::exists(path)) fail("read", path, "it does not exist");
  if (!std::filesystem::is_directory(path)) {
    // An absolute path cannot be taken for a URL.
    if (capture_.open(std::filesystem::absolute(path).string(), cv::CAP_FFMPEG)) return;
    fail("read", path, "it is not a video that OpenCV decodes");
  }
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    if (entry.is_regular_file() && cv::haveImageReader(entry.path().string()))
      files_.push_back(entry.path());
  }
  if (files_.empty()) fail("read", path, "the folder holds no images");
  // Frame 10 comes after frame 9, with or without leading zeros.
  std::sort(files_.begin(), files_.end(),
            [](const Path& a, const Path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
}

bool Frames::read(cv::Mat& frame) {
  if (capture_.isOpened()) return capture_.read(frame);
  if (next_ == files_.size()) return false;
  frame = read_image(files_[next_++]);
  return true;
}

int Frames::count() const {
  const double frames = capture_.isOpened() ? capture_.get(cv::CAP_PROP_FRAME_COUNT)
                                            : static_cast<double>(files_.size());
  return static_cast<int>(std::clamp(frames, 0.0, 1e9));
}

double Frames::rate() const {
  const double stated = capture_.isOpened() ? capture_.get(cv::CAP_PROP_FPS) : 0;
  return stated >= 1 ? stated : 25;
}

Viewer::Viewer(Path output, double rate) : output_(std::move(output)), rate_(rate) {
  if (!output_.empty() && output_.extension() != ".avi" && output_.extension() != ".mp4") {
    fail("write", output_, "it must end in .avi or .mp4");
  }
#ifdef __linux__
  // Without a display, OpenCV's window aborts the program.
  if (output_.empty() && std::getenv("DISPLAY") == nullptr &&
      std::getenv("WAYLAND_DISPLAY") == nullptr) {
    throw std::runtime_error("there is no display for a window: write a video with --output");
  }
#endif
  // So that Ctrl-C leaves a whole video and a report.
  std::signal(SIGINT, [](int) { interrupted = 1; });
}

bool Viewer::show(const cv::Mat& picture) {
  if (output_.empty()) {
    cv::imshow(window, picture);
    const int key = cv::waitKey(std::max(1, static_cast<int>(500 / rate_)));
    return key < 0 && cv::getWindowProperty(window, cv::WND_PROP_VISIBLE) != 0 && interrupted == 0;
  }
  if (!writer_.isOpened()) {
    const QuietCodecs quiet;
    size_ = picture.size();
    const int codec = output_.extension() == ".avi" ? cv::VideoWriter::fourcc('M', 'J', 'P', 'G')
                                                    : cv::VideoWriter::fourcc('m', 'p', '4', 'v');
    if (!writer_.open(std::filesystem::absolute(output_).string(), cv::CAP_FFMPEG, codec, rate_,
                      size_)) {
      fail("write", output_, "OpenCV cannot open it as a video");
    }
  }
  // A video has one size, and the writer drops a frame of another without a word.
  cv::Mat sized;
  cv::resize(picture, sized, size_, 0, 0, cv::INTER_NEAREST);
  writer_.write(sized);
  return interrupted == 0;
}

void Viewer::finish() {
  if (isatty(STDERR_FILENO) != 0) std::fputc('\n', stderr);
  writer_.release();
}

void FrameTimes::add(double milliseconds, int expected_frames) {
  ++frames_by_hundredths_[std::lround(100 * milliseconds)];
  ++count_;
  if (isatty(STDERR_FILENO) == 0) return;
  std::fprintf(stderr, "\rframe %d", count_);
  if (expected_frames > 0) std::fprintf(stderr, " of %d", expected_frames);
}

std::string FrameTimes::summary() const {
  auto median = frames_by_hundredths_.begin();
  for (int passed = median->second; 2 * passed < count_; passed += median->second) ++median;
  return cv::format("%d frames: median %.2f ms, worst %.2f ms", count_,
                    static_cast<double>(median->first) / 100,
                    static_cast<double>(frames_by_hundredths_.rbegin()->first) / 100);
}

}  // namespace examples
