#include "examples/common/viewer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>
#include <stdexcept>

namespace examples {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// Ctrl-C is caught, so that the program still completes its video and prints its report.
void catch_interrupts() {
  std::signal(SIGINT, [](int) { interrupted = 1; });
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

class Window final : public Viewer {
 public:
  explicit Window(double rate) : period_(1000 / rate) {
#ifdef __linux__
    // Without a display, OpenCV aborts the program.
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
      throw std::runtime_error("there is no display for a window: write a video with --output");
    }
#endif
    cv::namedWindow(title, cv::WINDOW_AUTOSIZE | cv::WINDOW_GUI_NORMAL);
    catch_interrupts();
  }

  bool show(const cv::Mat& picture) override {
    cv::imshow(title, picture);
    const Milliseconds left = period_ - (Clock::now() - last_);
    const int key = cv::waitKey(std::max(1, cvRound(left.count())));
    last_ = Clock::now();
    constexpr int escape = 27;
    return key != escape && std::tolower(key) != 'q' && interrupted == 0 &&
           cv::getWindowProperty(title, cv::WND_PROP_VISIBLE) != 0;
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
    catch_interrupts();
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
    return interrupted == 0;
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

std::unique_ptr<Viewer> Viewer::window(double rate) { return std::make_unique<Window>(rate); }

std::unique_ptr<Viewer> Viewer::file(const Path& path, double rate, int expected_frames) {
  return std::make_unique<VideoFile>(path, rate, expected_frames);
}

}  // namespace examples
