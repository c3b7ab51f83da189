// An image as points: pixel (x, y) is point y × width + x.
#pragma once

#include <cstring>
#include <limits>

#include "fastgmm/kernel/color.hpp"
#include "fastgmm/model/point_source.hpp"
#include "fastgmm/vision/color_space.hpp"

namespace fastgmm::detail {

class PixelSource final : public PointSource<float> {
 public:
  PixelSource(const ImageView& image, ColorSpace space, kernel::Path path = kernel::widest_path())
      : PointSource(Index{image.width()} * image.height(), 3),
        image_(image),
        space_(space),
        path_(path) {
    require_between("the color space", static_cast<int>(space), 0,
                    static_cast<int>(ColorSpace::chromaticity));
  }

  /// RGB values are scaled so that full scale is `white`, unless that is 0.
  PixelSource in_units(float white) const {
    PixelSource scaled = *this;
    scaled.scale_ = white > 0 && space_ == ColorSpace::rgb ? white / white_level(image_) : 1;
    return scaled;
  }

  /// How finely the values are known.
  Resolution resolution() const {
    Resolution known = color_resolution(image_, space_);
    for (double& step : known.steps) step *= scale_;
    return known;
  }

  const ImageView& image() const { return image_; }
  bool may_have_gaps() const override {
    return image_.value_bytes() == 4 || image_.mask().data != nullptr;
  }

  void decode(Index first, int count, float* rows) const override {
    read(count, rows, [this, first, count](const auto& take) {
      const auto width = static_cast<unsigned>(image_.width());
      int y = static_cast<int>(static_cast<unsigned>(first) / width);
      int x = static_cast<int>(static_cast<unsigned>(first) % width);
      for (int lane = 0; lane < count; x = 0, ++y) {
        const int length = std::min(count - lane, image_.width() - x);
        take(x, y, length, lane);
        lane += length;
      }
    });
  }

  void gather(const Index* indices, int count, float* rows) const override {
    read(count, rows, [this, indices, count](const auto& take) {
      // Division by multiplication, exact within the limits on an image's size.
      constexpr int bits = 44;
      const std::int64_t width = image_.width();
      const std::int64_t reciprocal = (std::int64_t{1} << bits) / width + 1;
      for (int lane = 0; lane < count; ++lane) {
        const std::int64_t y = indices[lane] * reciprocal >> bits;
        take(static_cast<int>(indices[lane] - y * width), static_cast<int>(y), 1, lane);
      }
    });
  }

 private:
  /// `for_each_run(take)` calls `take(x, y, length, lane)` for each stretch of a row.
  template <class Runs>
  void read(int count, float* rows, const Runs& for_each_run) const {
    if (image_.value_bytes() == 1) {
      read_bytes(count, rows, for_each_run);
    } else if (image_.value_bytes() == 2) {
      read_values<std::uint16_t>(rows, for_each_run);
    } else {
      read_values<float>(rows, for_each_run);
    }
    if (space_ != ColorSpace::rgb) {
      kernel::pad_rows(rows, 3, count);
      kernel::ConvertColors job{rows, count, white_level(image_), space_ == ColorSpace::lab};
      kernel::run(path_, job);
    }
    for (int c = 0; scale_ != 1 && c < 3; ++c) {
      for (int i = 0; i < count; ++i) rows[c * kernel::row_stride + i] *= scale_;
    }
    if (image_.mask().data == nullptr) return;
    for_each_run([&](int x, int y, int length, int lane) {
      const std::uint8_t* ignored = image_.mask().row(y) + x;
      for (int i = 0; i < length; ++i) {
        if (ignored[i] != 0) rows[lane + i] = std::numeric_limits<float>::quiet_NaN();
      }
    });
  }

  template <class Value, class Runs>
  void read_values(float* rows, const Runs& for_each_run) const {
    const Rect area = image_.area();
    for (const Channel channel : image_.channels()) {
      for_each_run([&](int x, int y, int length, int lane) {
        const std::uint8_t* from = channel.row(area.y + y) + channel.column(area.x + x);
        for (int i = 0; i < length; ++i) {
          Value value;
          std::memcpy(&value, from + Index{i} * channel.step, sizeof value);
          rows[lane + i] = value;
        }
      });
      rows += kernel::row_stride;
    }
  }

  /// Collects each pixel's bytes in a word, which the kernel takes apart.
  template <class Runs>
  void read_bytes(int count, float* rows, const Runs& for_each_run) const {
    alignas(64) std::int32_t words[kernel::tile_points];
    const auto [a, b, c] = image_.channels();
    const Rect area = image_.area();
    kernel::UnpackBytes job{words, count, {0, 8, 16}, nullptr, rows};
    if (!image_.is_yuv() && a.step > 1) {
      const Channel& lowest = a.data < c.data ? a : c;
      const std::uint8_t* origin = lowest.row(area.y) + lowest.column(area.x);
      job.shifts = {byte_shift(a.data - lowest.data), byte_shift(1),
                    byte_shift(c.data - lowest.data)};
      const Index stride = a.stride;
      const Index step = a.step;
      for_each_run([origin, stride, step, &words](int x, int y, int length, int lane)
                       FASTGMM_INLINE_LAMBDA {
                         copy_words(origin + y * stride + x * step, step, length, words + lane);
                       });
    } else {
      for_each_run([&, a = a, b = b, c = c](int x, int y, int length, int lane) {
        const std::uint8_t* const from[] = {a.row(area.y + y), b.row(area.y + y),
                                            c.row(area.y + y)};
        for (int i = 0; i < length; ++i) {
          const Index shared = b.column(area.x + x + i);
          words[lane + i] = from[0][Index{area.x + x + i} * a.step] | from[1][shared] << 8 |
                            from[2][shared] << 16;
        }
      });
    }
    std::fill(words + count, words + kernel::padded(count), 0);
    if (image_.is_yuv())
      job.yuv = image_.range() == YuvRange::full ? &kernel::full_yuv : &kernel::limited_yuv;
    kernel::run(path_, job);
  }

  static FASTGMM_INLINE void copy_words(const std::uint8_t* from, Index step, int length,
                                        std::int32_t* words) {
    // A word at the last pixel could end past the caller's memory.
    const int whole = length - 1;
    FASTGMM_UNROLL
    for (int i = 0; i < whole; ++i) std::memcpy(words + i, from + i * step, 4);
    const std::uint8_t* last = from + whole * step;
    words[whole] = last[0] << byte_shift(0) | last[1] << byte_shift(1) | last[2] << byte_shift(2);
  }

  /// Where the byte at this offset lands in a word.
  static int byte_shift(Index offset) {
    const std::array<std::uint8_t, 4> shifts = {0, 8, 16, 24};
    std::uint32_t word = 0;
    std::memcpy(&word, shifts.data(), sizeof word);
    return static_cast<int>(word >> (8 * offset) & 255U);
  }

  ImageView image_;
  ColorSpace space_;
  kernel::Path path_;
  float scale_ = 1;
};

}  // namespace fastgmm::detail
