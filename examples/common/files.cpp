#include "examples/common/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <stdexcept>
#include <string>

namespace examples {
namespace {

namespace fs = std::filesystem;

cv::Mat decode(const Path& path, int mode) {
  require_readable(path);
  const QuietCodecs quiet;
  try {
    cv::Mat image = cv::imread(path.string(), mode);
    if (image.empty()) fail("read", path, "it is damaged, or not an image that OpenCV decodes");
    return image;
  } catch (const cv::Exception& error) {
    fail("read", path, error.err);
  }
}

double white_level(int depth) { return depth == CV_8U ? 255 : (depth == CV_16U ? 65535 : 1); }

/// Returns BGRA if the file has alpha, and otherwise BGR.
cv::Mat decode_color(const Path& path) {
  // No single mode of imread both keeps alpha and applies the EXIF rotation.
  const cv::Mat stored = decode(path, cv::IMREAD_UNCHANGED);
  return stored.channels() == 4 ? stored : decode(path, cv::IMREAD_COLOR | cv::IMREAD_ANYDEPTH);
}

/// Returns alpha if some pixel is transparent, and otherwise each pixel's brightest channel.
cv::Mat mark_strengths(const cv::Mat& image) {
  std::vector<cv::Mat> channels;
  cv::split(image, channels);
  if (channels.size() == 4 && cv::countNonZero(channels[3] == 0) > 0) return channels[3];
  return cv::max(cv::max(channels[0], channels[1]), channels[2]);
}

cv::Mat over_white(const cv::Mat& bgra) {
  const double white = white_level(bgra.depth());
  cv::Mat color;
  cv::Mat alpha;
  cv::cvtColor(bgra, color, cv::COLOR_BGRA2BGR);
  cv::extractChannel(bgra, alpha, 3);
  cv::cvtColor(alpha, alpha, cv::COLOR_GRAY2BGR);
  const cv::Mat ink = cv::Scalar::all(white) - color;
  return cv::Scalar::all(white) - cv::Mat(ink.mul(alpha, 1 / white));
}

bool same_file(const Path& a, const Path& b) {
  // An output may not exist yet, and a pipe has no canonical path.
  std::error_code ignored;
  const Path canonical = fs::weakly_canonical(fs::absolute(a), ignored);
  return fs::equivalent(a, b, ignored) ||
         (!canonical.empty() && canonical == fs::weakly_canonical(fs::absolute(b), ignored));
}

}  // namespace

void fail(const std::string& action, const Path& path, const std::string& cause) {
  throw std::runtime_error("cannot " + action + " '" + path.string() + "': " + cause);
}

std::string extension_of(const Path& path) {
  std::string letters = path.extension().string();
  for (char& c : letters) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return letters;
}

void require_readable(const Path& path) {
  if (!std::ifstream(path)) fail("read", path, std::strerror(errno));
  if (fs::is_directory(path)) fail("read", path, "it is a folder");
}

void require_image_name(const Path& path) {
  if (!cv::haveImageWriter(path.string())) {
    fail("write", path, "it must end in an image's extension, such as .png or .jpg");
  }
}

void require_png_name(const Path& path, const std::string& role, const std::string& what) {
  if (path.empty() || extension_of(path) == ".png") return;
  throw std::runtime_error(role + " needs a .png file, which keeps " + what);
}

QuietCodecs::QuietCodecs() : saved_(dup(STDERR_FILENO)) {
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

QuietCodecs::~QuietCodecs() {
  dup2(saved_, STDERR_FILENO);
  close(saved_);
}

cv::Mat read_image(const Path& path) {
  const cv::Mat image = decode_color(path);
  return image.channels() == 4 ? over_white(image) : image;
}

cv::Mat read_depth(const Path& path) { return decode(path, cv::IMREAD_UNCHANGED); }

cv::Mat read_mask(const Path& path, const cv::Size& size) {
  const cv::Mat strengths = mark_strengths(decode_color(path));
  if (strengths.size() != size) {
    fail("use", path,
         cv::format("it is %dx%d, but the image that it marks is %dx%d", strengths.cols,
                    strengths.rows, size.width, size.height));
  }
  constexpr double label_limit = 64;
  const double largest = cv::norm(strengths, cv::NORM_INF);
  return strengths > (largest < label_limit ? 0 : largest / 4);
}

cv::Mat with_bit_depth(const cv::Mat& image, int depth) {
  cv::Mat result;
  image.convertTo(result, depth, white_level(depth) / white_level(image.depth()));
  return result;
}

void write_image(const Path& path, const cv::Mat& image) {
  std::vector<uchar> bytes;
  try {
    const QuietCodecs quiet;
    if (!cv::imencode(path.extension().string(), image, bytes)) {
      fail("write", path, "it cannot be encoded");
    }
  } catch (const cv::Exception& error) {
    fail("write", path, error.err);
  }
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()),
             static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) fail("write", path, std::strerror(errno));
}

void require_safe_outputs(const std::vector<Path>& inputs, const std::vector<Path>& outputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (output->empty()) continue;
    if (!fs::is_directory(fs::absolute(*output).parent_path())) {
      fail("write", *output, "its folder does not exist");
    }
    if (fs::is_directory(*output)) fail("write", *output, "it is a folder");
    for (const Path& input : inputs) {
      if (!input.empty() && same_file(input, *output)) fail("write", *output, "it is an input");
    }
    for (auto other = outputs.begin(); other != output; ++other) {
      if (!other->empty() && same_file(*other, *output)) {
        fail("write", *output, "it is named twice");
      }
    }
  }
}

}  // namespace examples
