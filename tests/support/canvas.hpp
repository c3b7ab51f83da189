// Synthetic rgb8 images.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "fastgmm/vision/segmentation.hpp"
#include "tests/support/textbook.hpp"

namespace support {

using Color = std::array<double, 3>;

/// Its memory ends exactly at the last pixel, so that a sanitizer sees any read past it.
struct Canvas {
  int width;
  int height;
  std::vector<std::uint8_t> rgb;

  Canvas(int columns, int rows)
      : width(columns), height(rows), rgb(static_cast<std::size_t>(3 * columns * rows)) {}

  /// `color_at(x, y)` plus Gaussian noise.
  template <class ColorAt>
  Canvas(int columns, int rows, double noise, std::uint64_t seed, const ColorAt& color_at)
      : Canvas(columns, rows) {
    Random random(seed);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) set(x, y, color_at(x, y), noise, random);
    }
  }

  std::uint8_t* at(int x, int y) { return rgb.data() + std::ptrdiff_t{3} * (y * width + x); }

  void set(int x, int y, const Color& color, double noise, Random& random) {
    std::uint8_t* pixel = at(x, y);
    for (const double value : color) {
      const double noisy = noise > 0 ? value + noise * random.normal() : value;
      *pixel++ = static_cast<std::uint8_t>(std::clamp(std::round(noisy), 0.0, 255.0));
    }
  }

  /// Returns the disc's mask.
  fastgmm::Image<std::uint8_t> add_disc(int center_x, int center_y, int radius, const Color& color,
                                        double noise = 3) {
    Random random(static_cast<std::uint64_t>(center_x) + 1);
    fastgmm::Image<std::uint8_t> mask = fastgmm::Image<std::uint8_t>::Zero(height, width);
    for (int y = std::max(0, center_y - radius); y <= std::min(height - 1, center_y + radius);
         ++y) {
      for (int x = std::max(0, center_x - radius); x <= std::min(width - 1, center_x + radius);
           ++x) {
        if (std::hypot(x - center_x, y - center_y) > radius) continue;
        set(x, y, color, noise, random);
        mask(y, x) = 255;
      }
    }
    return mask;
  }

  fastgmm::ImageView view() const {
    return {rgb.data(), width, height, fastgmm::PixelFormat::rgb8};
  }

  Eigen::MatrixXd colors() const {
    using Bytes = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic>;
    return Eigen::Map<const Bytes>(rgb.data(), 3, Eigen::Index{width} * height).cast<double>();
  }
};

/// Up to 27 colors, at least 90 apart.
inline Color palette(int index) {
  const int mixed = index * 10 % 27;
  const int digits[] = {mixed % 3, mixed / 3 % 3, mixed / 9};
  return {35.0 + 90 * digits[0], 35.0 + 90 * digits[1], 35.0 + 90 * digits[2]};
}

inline Canvas stripes(int count, double noise, int width = 320, int height = 120,
                      std::uint64_t seed = 1) {
  return {width, height, noise, seed, [=](int x, int) { return palette(x * count / width); }};
}

/// Like a photo: surfaces in muted colors, each shaded from dark to light. The camera pans with
/// `shift`, and `gains` scale the channels.
inline Canvas scene(int shift = 0, std::uint64_t seed = 1, const Color& gains = {1, 1, 1},
                    int width = 320, int height = 240) {
  return {width, height, 2, seed, [=](int column, int y) {
            static constexpr Color surfaces[] = {{200, 150, 100}, {90, 130, 80}, {120, 140, 200},
                                                 {210, 205, 195}, {70, 60, 55},  {170, 90, 80}};
            const int x = column + shift;
            Color color = surfaces[(x * 3 / width + 3 * (y * 2 / height)) % 6];
            const double light = 0.85 + 0.15 * std::sin(x / 23.0) * std::cos(y / 17.0);
            for (std::size_t c = 0; c < 3; ++c) color[c] *= light * gains[c];
            return color;
          }};
}

using Mask = fastgmm::Image<std::uint8_t>;

inline fastgmm::ImageView as_view(const Mask& mask) {
  return {mask.data(), static_cast<int>(mask.cols()), static_cast<int>(mask.rows()),
          fastgmm::PixelFormat::mono8};
}

/// A mask of a canvas that is 255 in a box.
inline Mask box_mask(const Canvas& canvas, const fastgmm::Rect& box) {
  Mask mask = Mask::Zero(canvas.height, canvas.width);
  mask.block(box.y, box.x, box.height, box.width).setConstant(255);
  return mask;
}

/// Adds a pink ring around a cyan center, with the channels scaled by `gains`. Returns its mask.
inline Mask add_ball(Canvas& frame, int x, int y, int radius, const Color& gains = {1, 1, 1}) {
  Mask mask = frame.add_disc(x, y, radius, {240 * gains[0], 40 * gains[1], 200 * gains[2]});
  frame.add_disc(x, y, radius * 7 / 12, {20 * gains[0], 230 * gains[1], 230 * gains[2]});
  return mask;
}

template <class Value>
Eigen::VectorXi flat(const fastgmm::Image<Value>& labels) {
  return Eigen::Map<const Eigen::Matrix<Value, Eigen::Dynamic, 1>>(labels.data(), labels.size())
      .template cast<int>();
}

/// Intersection over union of a label's pixels and a mask.
template <class Value>
double overlap(const fastgmm::Image<Value>& labels, Value label,
               const fastgmm::Image<std::uint8_t>& mask) {
  const auto marked = labels.array() == label;
  const auto inside = mask.array() != 0;
  return static_cast<double>((marked && inside).count()) /
         static_cast<double>((marked || inside).count());
}

inline double overlap(const Mask& found, const Mask& mask) {
  return overlap<std::uint8_t>(found, 255, mask);
}

}  // namespace support
