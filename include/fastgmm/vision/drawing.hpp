// Pictures made from labels.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "fastgmm/vision/label_statistics.hpp"

namespace fastgmm {

/// An rgb8 image without padding.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;

  ImageView view() const { return {rgb.data(), width, height, PixelFormat::rgb8}; }
};

/// Each label in the mean color that it has in `image`. Pixels without a label are black.
template <class Value>
Picture paint(const Image<Value>& labels, const ImageView& image) {
  // Entry 0 is for unlabeled pixels, whose value wraps around.
  std::vector<std::array<std::uint8_t, 4>> palette(1);
  const float to_byte = 255 / detail::white_level(image);
  for (const LabelStatistics& label : label_statistics(labels, image)) {
    const auto channel = [&](int c) {
      return static_cast<std::uint8_t>(
          std::lround(std::clamp(label.mean_color(c) * to_byte, 0.0F, 255.0F)));
    };
    palette.push_back({channel(0), channel(1), channel(2), 0});
  }
  // One spare byte lets every pixel be written as a whole word.
  Picture picture{image.width(), image.height(),
                  std::vector<std::uint8_t>(3 * static_cast<std::size_t>(labels.size()) + 1)};
  std::uint8_t* out = picture.rgb.data();
  const auto* colors = palette.data();
  const Value* end = labels.data() + labels.size();
  for (const Value* label = labels.data(); label != end; ++label, out += 3) {
    std::memcpy(out, colors + static_cast<Value>(*label + 1), 4);
  }
  picture.rgb.pop_back();
  return picture;
}

/// 255 where the pixel has the label, and 0 elsewhere: a mono8 image.
template <class Value>
Image<std::uint8_t> label_mask(const Image<Value>& labels, typename Image<Value>::Scalar label) {
  Image<std::uint8_t> mask(labels.rows(), labels.cols());
  constexpr int group = detail::lane_group;
  const Value* from = labels.data();
  Index i = 0;
  // A constant count and a local result let -O2 vectorize.
  for (; i + group <= labels.size(); i += group) {
    std::uint8_t result[group];
    for (int j = 0; j < group; ++j) result[j] = from[i + j] == label ? 255 : 0;
    std::memcpy(mask.data() + i, result, group);
  }
  for (; i < labels.size(); ++i) mask.data()[i] = from[i] == label ? 255 : 0;
  return mask;
}

/// Colors each pixel whose label differs from that of the pixel to its left or above it.
template <class Value>
void draw_borders(Picture& picture, const Image<Value>& labels,
                  const std::array<std::uint8_t, 3>& rgb = {0, 0, 0}) {
  detail::require_equal("the labels' width", labels.cols(), picture.width);
  detail::require_equal("the labels' height", labels.rows(), picture.height);
  detail::require_equal("the picture's number of bytes", picture.rgb.size(), 3 * labels.size());
  for (Index y = 0; y < picture.height; ++y) {
    const Value* row = labels.data() + y * picture.width;
    const Value* above = y > 0 ? row - picture.width : row;
    std::uint8_t* out = picture.rgb.data() + 3 * y * picture.width;
    for (Index x = 0; x < picture.width; ++x) {
      if (row[x] != above[x] || (x > 0 && row[x] != row[x - 1])) {
        std::memcpy(out + 3 * x, rgb.data(), 3);
      }
    }
  }
}

}  // namespace fastgmm
