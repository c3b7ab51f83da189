// A single-channel image of floats, and vectorized stencil operations on such images.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/tile_shape.hpp"

namespace fastgmm::detail {

/// One channel of a downsampled image, whose pixels are called cells. Planes of one size have one
/// stride, so an offset names the same cell in each. A margin of one cell surrounds the image, so
/// that a 3 × 3 stencil needs no test of bounds.
class Plane {
 public:
  Plane() = default;
  Plane(int width, int height) { resize(width, height); }

  /// Sets aside memory for `room` values, so that a plane whose size varies need not allocate
  /// again.
  void reserve(Index room) {
    room_ = std::max(room_, room);
    values_.reserve(room_);
  }

  /// Keeps the values only if the size stays.
  void resize(int width, int height) {
    if (width == width_ && height == height_) return;
    width_ = width;
    height_ = height;
    stride_ = padded(width + 2);
    origin_ = stride_ + lane_group;
    values_.resize(2 * origin_ + height * stride_);
    std::fill(values_.begin(), row(0), 0.0F);
    std::fill(row(height), values_.end(), 0.0F);
  }
  /// Takes the other's size, and at least its room.
  void resize_like(const Plane& other) {
    reserve(other.room_);
    resize(other.width_, other.height_);
  }

  /// The room that any plane needs which has up to this many cells, and no longer side.
  static constexpr Index room_for(Index cells, Index side) {
    return cells + (side + 2) * (lane_group + 2) + 2 * (side + lane_group);
  }

  int width() const { return width_; }
  int height() const { return height_; }
  Index room() const { return room_; }
  Index stride() const { return stride_; }
  Index offset(int x, int y) const { return y * stride_ + x; }
  float* row(int y) { return values_.data() + origin_ + y * stride_; }
  const float* row(int y) const { return values_.data() + origin_ + y * stride_; }
  float& operator[](Index offset) { return row(0)[offset]; }
  float operator[](Index offset) const { return row(0)[offset]; }

  /// Sets every cell, and the margin.
  void fill(float value) { std::fill(values_.begin(), values_.end(), value); }

  /// Calls `visit(offset)` for every cell, in raster order.
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    for (int y = 0; y < height_; ++y) {
      for (Index i = offset(0, y), end = i + width_; i < end; ++i) visit(i);
    }
  }

  /// The mean over the cells.
  float mean() const {
    // Sums by column are independent, and so vectorize.
    float sums[lane_group] = {};
    const int whole = width_ / lane_group * lane_group;
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < whole; x += lane_group) {
        for (int i = 0; i < lane_group; ++i) sums[i] += row(y)[x + i];
      }
      for (int x = whole; x < width_; ++x) sums[x - whole] += row(y)[x];
    }
    return std::accumulate(sums, sums + lane_group, 0.0F) / static_cast<float>(width_ * height_);
  }

  /// The mean over the cells for which `passes(offset)` holds, or 0 if there are none.
  template <class Passes>
  float mean_where(const Passes& passes) const {
    double total = 0;
    Index count = 0;
    for_each_cell([&](Index i) {
      if (!passes(i)) return;
      total += (*this)[i];
      ++count;
    });
    return static_cast<float>(total / static_cast<double>(std::max<Index>(count, 1)));
  }

  /// Fills the margin by replicating the outermost cells.
  void extend() {
    for (int y = 0; y < height_; ++y) {
      std::fill(row(y) + width_, row(y + 1) - 1, row(y)[width_ - 1]);
      row(y)[-1] = row(y)[0];
    }
    std::copy_n(row(0) - 1, stride_, row(-1) - 1);
    std::copy_n(row(height_ - 1) - 1, stride_, row(height_) - 1);
  }

  void clear_margin() {
    std::fill(row(-1) - 1, row(0), 0.0F);
    for (int y = 0; y < height_; ++y) std::fill(row(y) + width_, row(y + 1), 0.0F);
    std::fill_n(row(height_), stride_, 0.0F);
  }

 private:
  Buffer<float> values_;
  int width_ = 0;
  int height_ = 0;
  Index stride_ = 0;
  Index origin_ = 0;
  Index room_ = 0;
};

/// Reads and writes planes at one vector of adjacent cells, whose first is (x, y).
template <class P>
struct Stencil {
  int x;
  int y;
  Index offset;

  static FASTGMM_INLINE P all(float value) { return P::all(value); }
  /// Returns each cell's x.
  FASTGMM_INLINE P columns() const {
    static constexpr float lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return P::load(lanes) + P::all(static_cast<float>(x));
  }
  /// Returns each cell's y.
  FASTGMM_INLINE P rows() const { return P::all(static_cast<float>(y)); }
  /// Loads the cells that lie `right` and `down` from these, by at most one.
  FASTGMM_INLINE P operator()(const Plane& plane, int right = 0, int down = 0) const {
    return P::load(plane.row(down) + offset + right);
  }
  FASTGMM_INLINE void set(Plane& plane, const P& value) const {
    value.store(plane.row(0) + offset);
  }
};

template <class Formula>
struct StencilPass {
  using Scalar = float;

  const Plane& shape;
  const Formula& formula;

  template <class P>
  FASTGMM_INLINE void run() {
    for (int y = 0; y < shape.height(); ++y) {
      for (int x = 0; x < shape.width(); x += P::width) {
        formula(Stencil<P>{x, y, shape.offset(x, y)});
      }
    }
  }
};

/// Calls `formula(Stencil)` at every cell, and then extends the listed planes, which are those that
/// the formula sets.
template <class Formula, class... Others>
void apply_stencil(SimdLevel simd, const Formula& formula, Plane& result, Others&... others) {
  StencilPass<Formula> pass{result, formula};
  dispatch(simd, pass);
  result.extend();
  (others.extend(), ...);
}

/// The same, after it gives the listed planes the size of `shape`.
template <class Formula, class... Results>
void compute_planes(SimdLevel simd, const Plane& shape, const Formula& formula,
                    Results&... results) {
  (results.resize_like(shape), ...);
  apply_stencil(simd, formula, results...);
}

/// Returns 1 / √x, to about 5e-6, for positive normal x. Two Newton steps refine a guess that is
/// made from the bits.
template <class P>
FASTGMM_INLINE P inverse_root(const P& x) {
  using I = Pack<std::int32_t, P::width>;
  P r = (I::all(0x5F375A86) - (x.template as<std::int32_t>() >> 1)).template as<float>();
  const P half = x * P::all(0.5F);
  FASTGMM_UNROLL
  for (int i = 0; i < 2; ++i) r = r * multiply_subtract(half * r, r, P::all(1.5F));
  return r;
}

template <class P>
FASTGMM_INLINE P square_root(const P& x) {
  return x * inverse_root(larger(x, P::all(1e-30F)));
}

}  // namespace fastgmm::detail
