#include "examples/common/track_files.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "fastgmm/interop/opencv.hpp"

namespace examples {
namespace {

constexpr int mask_digits = 5;

bool is_mask_name(const Path& path) {
  const std::string stem = path.stem().string();
  return extension_of(path) == ".png" && stem.size() >= mask_digits &&
         stem.find_first_not_of("0123456789") == std::string::npos;
}

/// All the links to a file share this. Comparing every pair of paths would be slow in a long video.
using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

}  // namespace

void MaskFolder::require_safe(const Path& folder, const std::vector<Path>& inputs) {
  if (!std::filesystem::exists(folder)) return;
  if (!std::filesystem::is_directory(folder)) fail("write masks in", folder, "it is not a folder");
  std::set<FileIdentity> taken;
  for (const Path& input : inputs) {
    if (const auto identity = identity_of(input)) taken.insert(*identity);
  }
  const auto is_input = [&](const Path& path) {
    const auto identity = identity_of(path);
    return identity && taken.count(*identity) > 0;
  };
  // Masks among the frames would be read as frames by the next run.
  if (is_input(folder)) fail("write masks in", folder, "it is an input");
  for (const Path& path : std::filesystem::directory_iterator(folder)) {
    if (is_mask_name(path) && is_input(path)) fail("write", path, "it is an input");
  }
}

MaskFolder::MaskFolder(const Path& folder) : folder_(folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail("write masks in", folder, error.message());
}

void MaskFolder::write(int frame, const fastgmm::Track& track) const {
  write_image(folder_ / cv::format("%0*d.png", mask_digits, frame), fastgmm::to_mat(track.mask));
}

PositionTable::PositionTable(const Path& path) : path_(path), file_(path) {
  write_line("frame,lost,confidence,centroid_x,centroid_y,box_x,box_y,box_width,box_height");
}

void PositionTable::write(int frame, const fastgmm::Track& track) {
  const fastgmm::Rect& box = track.box;
  write_line(cv::format("%d,%d,%.3f,%.2f,%.2f,%d,%d,%d,%d", frame, track.lost ? 1 : 0,
                        track.confidence, track.centroid.x(), track.centroid.y(), box.x, box.y,
                        box.width, box.height));
}

void PositionTable::write_line(const std::string& line) {
  // Each row is flushed, so that another program can follow the file, and a kill loses none.
  if (!(file_ << line << '\n' << std::flush)) fail("write", path_, std::strerror(errno));
}

}  // namespace examples
