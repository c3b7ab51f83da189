// Reads the clips of a copy of DAVIS, the benchmark of video object segmentation.
#pragma once

#include <algorithm>
#include <fstream>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "bench/support/clip.hpp"
#include "examples/common/files.hpp"

namespace bench {

/// All the objects of an annotation count as one.
inline cv::Mat read_annotation(const examples::Path& path, const cv::Size& size) {
  const cv::Mat labels = examples::read_image(path);
  if (labels.size() != size) examples::fail("use", path, "it does not have its frame's size");
  cv::Mat background;
  cv::inRange(labels, cv::Scalar::all(0), cv::Scalar::all(0), background);
  return ~background;
}

/// Reads a list from ImageSets. A line is a clip's name, or in DAVIS 2016 starts with a frame's
/// path.
inline std::set<std::string> read_clip_names(const examples::Path& list) {
  examples::require_readable(list);
  std::set<std::string> names;
  std::ifstream file(list);
  for (std::string word; file >> word;
       file.ignore(std::numeric_limits<std::streamsize>::max(), '\n')) {
    const examples::Path path = word;
    names.insert(path.has_parent_path() ? path.parent_path().filename().string() : word);
  }
  return names;
}

inline Clip davis_clip(const examples::Path& frames, const examples::Path& annotations) {
  if (!std::filesystem::is_directory(frames)) examples::fail("read", frames, "it is not a folder");
  std::vector<examples::Path> files;
  for (const examples::Path& path : std::filesystem::directory_iterator(frames)) {
    if (path.extension() == ".jpg") files.push_back(path);
  }
  if (files.size() < 3) examples::fail("score", frames, "it has fewer than three .jpg frames");
  std::sort(files.begin(), files.end());
  const auto frame = [=](int index) {
    const examples::Path& file = files[static_cast<std::size_t>(index)];
    const cv::Mat image = examples::read_image(file);
    return AnnotatedFrame{image,
                          read_annotation(annotations / file.stem() += ".png", image.size())};
  };
  return {frames.filename().string(), static_cast<int>(files.size()), frame};
}

/// Returns the clips that `list` names, or all of them if that path is empty.
inline std::vector<Clip> davis_clips(const examples::Path& root, const examples::Path& list) {
  const examples::Path frames = root / "JPEGImages/480p";
  if (!std::filesystem::is_directory(frames)) {
    examples::fail("read", root, "it has no folder JPEGImages/480p, as DAVIS does");
  }
  std::set<std::string> names;
  if (list.empty()) {
    for (const auto& entry : std::filesystem::directory_iterator(frames)) {
      if (entry.is_directory()) names.insert(entry.path().filename().string());
    }
  } else {
    names = read_clip_names(list);
  }
  if (names.empty()) examples::fail("read", list.empty() ? frames : list, "it has no clip");
  std::vector<Clip> clips;
  clips.reserve(names.size());
  for (const std::string& name : names) {
    clips.push_back(davis_clip(frames / name, root / "Annotations/480p" / name));
  }
  return clips;
}

}  // namespace bench
