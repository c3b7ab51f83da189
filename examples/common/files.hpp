// Reading and writing the examples' files. Failures are std::runtime_error, in one line.
#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace examples {

using Path = std::filesystem::path;

/// Throws "cannot ACTION 'PATH': CAUSE".
[[noreturn]] void fail(const std::string& action, const Path& path, const std::string& cause);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

void require_readable(const Path& path);

/// Refuses, before any work, an extension that `write_image` does not know.
void require_image_name(const Path& path);

/// Upright, and over white where it is transparent. BGR, at the file's depth, with no gamma or
/// color profile applied.
cv::Mat read_image(const Path& path);

/// With the values and channels that the file stores.
cv::Mat read_depth(const Path& path);

/// The extension chooses the format.
void write_image(const Path& path, const cv::Mat& image);

/// Refuses an output that is also an input or another output, or that has no folder to go in.
/// Empty paths are passed over.
void require_safe_outputs(const std::vector<Path>& inputs, const std::vector<Path>& outputs);

/// Codecs print their own complaints. While this lives they go nowhere, so an error is one line.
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
