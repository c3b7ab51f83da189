#include "examples/common/frames.hpp"

#include <algorithm>
#include <cstring>
#include <opencv2/imgcodecs.hpp>
#include <stdexcept>
#include <string>

namespace examples {

Frames::Frames(int camera) {
  const QuietCodecs quiet;
  if (capture_.open(camera)) return;
  throw std::runtime_error("cannot open camera " + std::to_string(camera) +
                           ": it is not connected, is in use, or is closed to this user");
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
    if (entry.is_regular_file() && cv::haveImageReader(entry.path().string())) {
      files_.push_back(entry.path());
    }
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

}  // namespace examples
