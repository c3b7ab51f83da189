// Turns the cells of an object into a mask of pixels, whose border follows the full image's edges.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fastgmm/detail/objects/window.hpp"

namespace fastgmm::detail {

/// This is joint bilateral upsampling. A pixel between four cells that agree takes their side. Any
/// other weighs them by their nearness in place and in color.
class MaskUpsampler {
 public:
  /// Sets the object's pixels to 255, within the window. The rest of `mask` stays as it is.
  /// `object` is above 1/2 on the object, and is extended.
  void write(SimdLevel simd, const ImageView& image, const Window& window, const Plane& object,
             Image<std::uint8_t>& mask) {
    const Job job{simd, PixelSource(image, ColorSpace::rgb, simd), window, object, mask};
    const Rect& rect = window.rect;
    starts_.reserve(Window::longest_side + 2);
    starts_.clear();
    for (int x = -1; x <= object.width(); ++x) {
      starts_.push_back(first_pixel(window.to_x, x, rect.x, rect.width));
    }
    for (int y = -1; y < object.height(); ++y) {
      write_band(job, y, first_pixel(window.to_y, y, rect.y, rect.height),
                 first_pixel(window.to_y, y + 1, rect.y, rect.height));
    }
    decide(job);
  }

 private:
  struct Job {
    SimdLevel simd;
    PixelSource pixels;
    const Window& window;
    const Plane& object;
    Image<std::uint8_t>& mask;
  };

  /// A pixel that waits for its color, with the offset of the cell above and to the left of it, and
  /// its distances from that cell's center.
  struct Undecided {
    int cell;
    float right;
    float down;
  };

  /// The first pixel whose center is not before that of the cell.
  static int first_pixel(const AxisMap& center, int cell, int first, int pixels) {
    const float pixel = std::ceil(center(static_cast<float>(cell)) - 0.5F);
    return std::clamp(static_cast<int>(pixel), first, first + pixels);
  }

  /// Writes the rows from `top` to `bottom`, which lie between the cells of rows y and y + 1.
  void write_band(const Job& job, int y, int top, int bottom) {
    const Plane& coverage = job.window.coverage();
    // A column's two cells are both on the background (0), both wholly on the object (2), or not.
    const auto kind_of = [&](int x) {
      const Index i = job.object.offset(x, y);
      const Index below = i + job.object.stride();
      const int count = int{job.object[i] > 0.5F} + int{job.object[below] > 0.5F};
      return count == 2 && std::min(coverage[i], coverage[below]) < 0.9999F ? 1 : count;
    };
    for (int x = -1, width = job.object.width(); x < width;) {
      const int kind = kind_of(x);
      int end = x;
      while (kind != 1 && end < width && kind_of(end + 1) == kind) ++end;
      for (int row = top; kind == 2 && row < bottom; ++row) {
        std::fill_n(&job.mask(row, 0) + starts_[x + 1], starts_[end + 1] - starts_[x + 1], 255);
      }
      if (end < width) defer(job, end, y, top, bottom);
      x = end + 1;
    }
  }

  void defer(const Job& job, int x, int y, int top, int bottom) {
    const AxisMap to_column = job.window.to_x.inverse();
    const AxisMap to_row = job.window.to_y.inverse();
    const auto cell = static_cast<int>(job.object.offset(x, y));
    for (int row = top; row < bottom; ++row) {
      const float down = to_row(static_cast<float>(row) + 0.5F) - static_cast<float>(y);
      for (int column = starts_[x + 1]; column < starts_[x + 2]; ++column) {
        const float right = to_column(static_cast<float>(column) + 0.5F) - static_cast<float>(x);
        indices_[count_] = row * job.mask.cols() + column;
        undecided_[count_] = {cell, right, down};
        if (++count_ == tile_points) decide(job);
      }
    }
  }

  void decide(const Job& job) {
    // Colors that differ by less than this are alike.
    constexpr float alike = 3;
    alignas(64) float rows[4 * row_stride];
    if (count_ == 0) return;
    job.pixels.gather(indices_, count_, rows);
    mask_invalid(job.simd, rows, 3, count_, largest_pixel_value);
    for (int lane = 0; lane < count_; ++lane) {
      const auto [cell, right, down] = undecided_[lane];
      const auto color =
          job.window.color_of(rows[lane], rows[row_stride + lane], rows[2 * row_stride + lane]);
      float vote = 0;
      FASTGMM_UNROLL
      for (int corner = 0; corner < 4; ++corner) {
        const Index i = cell + corner % 2 + corner / 2 * job.object.stride();
        float distance = alike * alike;
        FASTGMM_UNROLL
        for (std::size_t c = 0; c < 3; ++c) {
          distance += square(color[c] - job.window.colors()[c][i]);
        }
        const float weight = (corner % 2 == 1 ? right : 1 - right) * (corner > 1 ? down : 1 - down);
        vote += (job.object[i] > 0.5F ? weight : -weight) / distance;
      }
      job.mask.data()[indices_[lane]] = vote > 0 && rows[3 * row_stride + lane] != 0 ? 255 : 0;
    }
    count_ = 0;
  }

  /// The first pixel between the centers of each pair of columns, from column -1 on.
  Buffer<int> starts_;
  Index indices_[tile_points] = {};
  Undecided undecided_[tile_points] = {};
  int count_ = 0;
};

}  // namespace fastgmm::detail
