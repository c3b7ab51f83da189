// Reads the rows of a depth image as meters.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "fastgmm/detail/imgproc/elementwise.hpp"
#include "fastgmm/detail/pixels/pixel_layout.hpp"
#include "fastgmm/detail/simd/pack.hpp"

namespace fastgmm::detail {

struct DepthReader {
  /// In meters. Larger values are placeholders such as FLT_MAX, whose squares would overflow.
  static constexpr float largest_depth = 1e9F;
  /// In meters. It keeps every 16-bit depth within `largest_depth`.
  static constexpr double largest_unit = 1e4;

  /// The step tells floats from 16-bit integers.
  Channel values;
  /// The meters that a stored 1 stands for.
  float unit;

  /// Reads `count` pixels of row `y`, from column `x` on. Missing depth becomes 0.
  void read(int x, int y, int count, float* meters) const {
    const std::uint8_t* from = values.row(y) + values.column(x);
    if (values.step == sizeof(float)) {
      convert<float>(from, count, meters);
    } else {
      convert<std::uint16_t>(from, count, meters);
    }
  }

 private:
  /// The test is on the bits, so it holds under -ffast-math. As unsigned integers, negative floats
  /// and NaN lie above every positive float.
  static bool is_valid(float depth) {
    using One = Pack<float, 1>;
    return One{depth}.as<std::uint32_t>().lanes <= One{largest_depth}.as<std::uint32_t>().lanes;
  }

  template <class Value>
  void convert(const std::uint8_t* from, int count, float* meters) const {
    set_elementwise(meters, count, [from, scale = unit](Index i) {
      Value value;
      std::memcpy(&value, from + i * Index{sizeof value}, sizeof value);
      const float depth = static_cast<float>(value) * scale;
      return std::is_integral_v<Value> || is_valid(depth) ? depth : 0;
    });
  }
};

}  // namespace fastgmm::detail
