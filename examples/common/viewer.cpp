#include "examples/common/viewer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>
#include <stdexcept>

namespace examples {
namespace {

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

bool is_open(const char* title) { return cv::getWindowProperty(title, cv::WND_PROP_VISIBLE) != 0; }

constexpr const char* box_title = "fastgmm: choose the object";

/// A large frame is shown smaller, so that all of it can be reached on a laptop's screen.
void open_box_window(const cv::Size& size, const char* instruction) {
  const double scale = std::min({1.0, 1280.0 / size.width, 720.0 / size.height});
  cv::namedWindow(box_title, cv::WINDOW_NORMAL | cv::WINDOW_GUI_NORMAL);
  cv::resizeWindow(box_title, cv::Size2d(size) * scale);
  cv::setWindowTitle(box_title, instruction);
}

class Window final : public Viewer {
 public:
  explicit Window(double rate) : period_(1000 / rate) {
    if (!has_display()) {
      throw std::runtime_error("there is no display for a window: write a video with --output");
    }
  }

  bool show(const cv::Mat& picture) override {
    // This does nothing once the window exists.
    cv::namedWindow(title, cv::WINDOW_AUTOSIZE | cv::WINDOW_GUI_NORMAL);
    cv::imshow(title, picture);
    const Milliseconds left = period_ - (Clock::now() - last_);
    const int key = cv::waitKey(std::max(1, cvRound(left.count())));
    last_ = Clock::now();
    constexpr int escape = 27;
    return key != escape && std::tolower(key) != 'q' && is_open(title);
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  static constexpr const char* title = "fastgmm (Q or Esc ends)";

  Milliseconds period_;
  Clock::time_point last_ = Clock::now();
};

class VideoFile final : public Viewer {
 public:
  VideoFile(const Path& path, double rate, int expected_frames)
      : path_(path), rate_(rate), expected_frames_(expected_frames) {
    if (extension_of(path) != ".avi" && extension_of(path) != ".mp4") {
      fail("write", path, "it must end in .avi or .mp4");
    }
  }
  ~VideoFile() override {
    if (on_terminal_ && frames_ > 0) std::fputc('\n', stderr);
  }

  bool show(const cv::Mat& picture) override {
    if (!writer_.isOpened()) open(picture.size());
    // A video has one size, and the writer silently drops a frame of another.
    cv::Mat sized;
    cv::resize(picture, sized, size_, 0, 0, cv::INTER_NEAREST);
    writer_.write(sized);
    ++frames_;
    if (on_terminal_) std::fprintf(stderr, "\rframe %d", frames_);
    if (on_terminal_ && expected_frames_ > 0) std::fprintf(stderr, " of %d", expected_frames_);
    return true;
  }

 private:
  void open(cv::Size size) {
    const QuietCodecs quiet;
    size_ = size;
    const int codec = extension_of(path_) == ".avi" ? cv::VideoWriter::fourcc('M', 'J', 'P', 'G')
                                                    : cv::VideoWriter::fourcc('m', 'p', '4', 'v');
    if (!writer_.open(std::filesystem::absolute(path_).string(), cv::CAP_FFMPEG, codec, rate_,
                      size)) {
      fail("write", path_,
           cv::format("OpenCV cannot open it as a video of %dx%d", size.width, size.height));
    }
  }

  Path path_;
  double rate_;
  int expected_frames_;
  int frames_ = 0;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  cv::VideoWriter writer_;
  cv::Size size_;
};

}  // namespace

bool has_display() {
#ifdef __linux__
  return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
#else
  return true;
#endif
}

bool preview(const cv::Mat& frame) {
  open_box_window(frame.size(), "Press a key when the object is in view");
  cv::imshow(box_title, frame);
  return cv::waitKey(1) < 0 && is_open(box_title);
}

cv::Rect drag_box(const cv::Mat& frame) {
  open_box_window(frame.size(), "Drag a box around the object, and press Enter (C cancels)");
  const cv::Rect box = cv::selectROI(box_title, with_bit_depth(frame, CV_8U), false);
  cv::destroyWindow(box_title);
  return box;
}

std::unique_ptr<Viewer> Viewer::window(double rate) { return std::make_unique<Window>(rate); }

std::unique_ptr<Viewer> Viewer::file(const Path& path, double rate, int expected_frames) {
  return std::make_unique<VideoFile>(path, rate, expected_frames);
}

}  // namespace examples
