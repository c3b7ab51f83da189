// Reads and writes the examples' files. A failure throws a one-line std::runtime_error.
#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace examples {

using Path = std::filesystem::path;

/// Throws "cannot ACTION 'PATH': CAUSE".
[[noreturn]] void fail(const std::string& action, const Path& path, const std::string& cause);

/// Returns the extension in lower case, with its dot.
std::string extension_of(const Path& path);

void require_readable(const Path& path);

/// Throws if `write_image` does not know the extension, so that a program can fail before its work.
void require_image_name(const Path& path);

/// Throws "ROLE needs a .png file, which keeps WHAT", unless the path is empty or ends in .png.
void require_png_name(const Path& path, const std::string& role, const std::string& what);

/// Reads BGR at the file's bit depth, with the EXIF rotation applied and white behind transparency.
/// No gamma or color profile is applied.
cv::Mat read_image(const Path& path);

/// Reads the values and the channels exactly as the file stores them.
cv::Mat read_depth(const Path& path);

/// Reads a mask that must have the given size, as 255 where it is marked and 0 elsewhere. Marks are
/// in any color on black, or opaque on a transparent ground. Values up to a quarter of the largest
/// are taken for the noise of compression, unless all are below 64, as the numbers of labels are.
cv::Mat read_mask(const Path& path, const cv::Size& size);

/// Returns a copy of depth CV_8U or CV_16U, in which white stays white.
cv::Mat with_bit_depth(const cv::Mat& image, int depth);

/// The extension chooses the format.
void write_image(const Path& path, const cv::Mat& image);

/// Throws if an output is also an input or another output, or has no folder to go in. Empty paths
/// are ignored.
void require_safe_outputs(const std::vector<Path>& inputs, const std::vector<Path>& outputs);

/// Discards the messages that codecs print while it lives, so that an error stays one line.
class QuietCodecs {
 public:
  QuietCodecs();
  QuietCodecs(const QuietCodecs&) = delete;
  QuietCodecs& operator=(const QuietCodecs&) = delete;
  ~QuietCodecs();

 private:
  int saved_;
};

}  // namespace examples
