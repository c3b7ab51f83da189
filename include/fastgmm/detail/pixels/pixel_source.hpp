// An image's colors as a source of 3-D points, in any color space. Pixel (x, y) is point
// y × width + x, and an ignored pixel is NaN.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "fastgmm/detail/imgproc/color.hpp"
#include "fastgmm/detail/pixels/raster.hpp"
#include "fastgmm/detail/simd/strided.hpp"
#include "fastgmm/model/points.hpp"
#include "fastgmm/vision/color_space.hpp"
#include "fastgmm/vision/image_view.hpp"

namespace fastgmm::detail {

/// The value of a channel at full scale.
inline float white_level(const ImageView& image) {
  const int bytes = value_bytes(image.format());
  return bytes == 1 ? 255.0F : (bytes == 2 ? 65535.0F : 1.0F);
}

class PixelSource final : public PointSource<float> {
 public:
  PixelSource(const ImageView& image, ColorSpace space, SimdLevel simd = widest_simd())
      : PointSource(Index{image.width()} * image.height(), 3),
        image_(image),
        space_(space),
        simd_(simd),
        width_(is_contiguous(image) ? static_cast<int>(size()) : image.width()),
        inverse_width_(is_contiguous(image) ? 0
                                            : (std::int64_t{1} << reciprocal_bits) / width_ + 1) {
    require_enum("the color space", space, ColorSpace::chromaticity);
  }

  /// Returns a source whose RGB values have the full scale `white`. 0 leaves them as they are.
  PixelSource in_units(float white) const {
    PixelSource scaled = *this;
    scaled.scale_ = white > 0 && space_ == ColorSpace::rgb ? white / white_level(image_) : 1;
    return scaled;
  }

  /// The step to which each of the three values counts as rounded, or zeros if that is not known.
  std::array<double, 3> quantization_steps() const {
    if (space_ == ColorSpace::lab) return {0.5, 0.7, 0.7};
    // The last step is coarse enough to blur a fourfold change of brightness into one class.
    if (space_ == ColorSpace::chromaticity) return {0.03, 0.03, 2.5};
    const double step = value_bytes(image_.format()) == 1 ? scale_ : 0;
    return {step, step, step};
  }

  const ImageView& image() const { return image_; }
  bool may_have_gaps() const override {
    return value_bytes(image_.format()) == 4 || layout().has_mask();
  }

  void decode(Index first, int count, float* rows) const override {
    for_each_row_part(first, count, width_, [&](int x, int y, int length, int lane) {
      read_run({x, y}, length, rows + lane);
    });
    convert(count, rows);
    if (!layout().has_mask()) return;
    for_each_row_part(first, count, width_, [&](int x, int y, int length, int lane) {
      apply_mask({x, y}, length, rows + lane);
    });
  }

  void gather(const Index* indices, int count, float* rows) const override {
    if (count <= 0) return;
    Position positions[tile_points];
    for (int i = 0; i < count; ++i) positions[i] = position_of(indices[i]);
    read_pixels(positions, count, rows);
    convert(count, rows);
    for (int i = 0; layout().has_mask() && i < count; ++i) apply_mask(positions[i], 1, rows + i);
  }

 private:
  /// Division by multiplication is exact with this many bits, within the limits on an image's size.
  static constexpr int reciprocal_bits = 44;

  struct Position {
    int x;
    int y;
  };

  /// An image without padding can be read as one long row, which is faster.
  static bool is_contiguous(const ImageView& image) {
    const auto has_no_padding = [&](const Channel& channel) {
      return channel.y_shift == 0 &&
             channel.stride << channel.x_shift == Index{image.width()} * channel.step;
    };
    const PixelLayout& memory = ImageAccess::layout(image);
    return std::all_of(memory.channels.begin(), memory.channels.end(), has_no_padding) &&
           (!memory.has_mask() || has_no_padding(memory.mask));
  }

  const PixelLayout& layout() const { return ImageAccess::layout(image_); }

  Position position_of(Index index) const {
    const std::int64_t y = index * inverse_width_ >> reciprocal_bits;
    return {static_cast<int>(index - y * width_), static_cast<int>(y)};
  }

  /// Vector loads read the middle of the run. A first pixel that is the second of a chroma pair,
  /// and the last pixels, where a load would pass the end of the row, are read one by one.
  void read_run(Position position, int length, float* rows) const {
    const Rect& window = layout().window;
    const int shares_chroma = is_yuv(image_.format()) ? (window.x + position.x) % 2 : 0;
    read_pixels(&position, shares_chroma, rows);
    const int x = window.x + position.x + shares_chroma;
    int done = length - shares_chroma;
    float* row = rows + shares_chroma;
    for (const Channel& channel : layout().channels) {
      if (done == 0) break;
      const int left = ((window.x + width_ - 1) >> channel.x_shift) - (x >> channel.x_shift) + 1;
      const Strided values{channel.row(window.y + position.y) + channel.column(x), channel.step,
                           value_bytes(image_.format()), channel.x_shift, left};
      done = read_strided(simd_, values, done, row);
      row += row_stride;
    }
    done += shares_chroma;
    Position rest[tile_points];
    for (int i = done; i < length; ++i) rest[i] = {position.x + i, position.y};
    read_pixels(rest + done, length - done, rows + done);
  }

  void read_pixels(const Position* positions, int count, float* rows) const {
    if (count == 0) return;
    switch (value_bytes(image_.format())) {
      case 1: return read_pixels_of<std::uint8_t>(positions, count, rows);
      case 2: return read_pixels_of<std::uint16_t>(positions, count, rows);
      default: return read_pixels_of<float>(positions, count, rows);
    }
  }

  template <class Value>
  void read_pixels_of(const Position* positions, int count, float* rows) const {
    const auto [first, second, third] = layout().channels;
    const Rect window = layout().window;
    const auto value_at = [](const std::uint8_t* bytes) {
      Value value;
      std::memcpy(&value, bytes, sizeof value);
      return static_cast<float>(value);
    };
    for (int i = 0; i < count; ++i) {
      const int x = window.x + positions[i].x;
      const int y = window.y + positions[i].y;
      // Only the last two channels are ever subsampled, and then alike.
      const std::uint8_t* shared = second.row(y) + second.column(x);
      rows[i] = value_at(first.data + y * first.stride + Index{x} * first.step);
      rows[row_stride + i] = value_at(shared);
      rows[2 * row_stride + i] = value_at(shared + (third.data - second.data));
    }
  }

  /// Converts the stored channels to the color space.
  void convert(int count, float* rows) const {
    if (is_yuv(image_.format()) || space_ != ColorSpace::rgb) pad_rows(rows, 3, count);
    if (is_yuv(image_.format())) {
      const bool full = image_.range() == YuvRange::full;
      ConvertYuv job{rows, count, full ? full_yuv : limited_yuv};
      dispatch(simd_, job);
    }
    if (space_ != ColorSpace::rgb) {
      ConvertColors job{rows, count, white_level(image_), space_ == ColorSpace::lab};
      dispatch(simd_, job);
    }
    for (int c = 0; scale_ != 1 && c < 3; ++c) {
      for (int i = 0; i < count; ++i) rows[c * row_stride + i] *= scale_;
    }
  }

  /// Writes NaN for the pixels that the mask ignores.
  void apply_mask(Position position, int length, float* row) const {
    const std::uint8_t* ignored = layout().mask.row(position.y) + position.x;
    for (int i = 0; i < length; ++i) {
      if (ignored[i] != 0) row[i] = std::numeric_limits<float>::quiet_NaN();
    }
  }

  ImageView image_;
  ColorSpace space_;
  SimdLevel simd_;
  /// The length of a row as it is read, which is the whole image if it is contiguous.
  int width_;
  /// 1 / `width_` in fixed point, or 0 if the image is contiguous.
  std::int64_t inverse_width_;
  float scale_ = 1;
};

}  // namespace fastgmm::detail
