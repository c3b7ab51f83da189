// Writes a track's masks and positions. A failure throws a one-line std::runtime_error.
#pragma once

#include <fstream>
#include <vector>

#include "examples/common/files.hpp"
#include "fastgmm/vision/tracker.hpp"

namespace examples {

/// Holds one mask for each frame, as 00000.png, 00001.png and so on.
class MaskFolder {
 public:
  /// Throws if the folder is one of `inputs`, or if a mask in it would replace one.
  static void require_safe(const Path& folder, const std::vector<Path>& inputs);

  /// Makes the folder, if it does not exist.
  explicit MaskFolder(const Path& folder);
  void write(int frame, const fastgmm::Track& track) const;

 private:
  Path folder_;
};

/// A CSV file with a header, and one row for each frame.
class PositionTable {
 public:
  explicit PositionTable(const Path& path);
  void write(int frame, const fastgmm::Track& track);

 private:
  void write_line(const std::string& line);

  Path path_;
  std::ofstream file_;
};

}  // namespace examples
