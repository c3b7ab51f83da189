// Sums the positions and colors of each label's pixels in a tile, which is part of one image row.
#pragma once

#include <array>
#include <cstdint>

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/lane_sums.hpp"

namespace fastgmm::detail {

/// The sums over one label's pixels. A lane is a pixel's index in the tile.
struct TileSums {
  std::int32_t label;
  int first_lane;
  int last_lane;
  float count;
  float lane_sum;
  float color[3];
};

inline constexpr auto lane_numbers = [] {
  std::array<float, tile_points> numbers{};
  for (std::size_t lane = 0; lane < numbers.size(); ++lane) {
    numbers[lane] = static_cast<float>(lane);
  }
  return numbers;
}();

/// Makes one vector pass for each label. A tile has few labels, while its runs are so short that a
/// loop over them would mispredict its branches.
struct SumByLabel {
  using Scalar = float;

  /// The three padded rows of color, whose values must be finite.
  const float* rows;
  /// 0 marks a pixel without a label, and the padding. The pass sets them all to 0.
  std::int32_t* labels;
  int count;
  /// Receives `found` entries, and needs room for one more.
  TileSums* sums;
  int found = 0;

  template <class P>
  FASTGMM_INLINE void run() {
    using I = Pack<std::int32_t, P::width>;
    const SumByLabel job = *this;
    const P zero = P::all(0);
    const P past = P::all(tile_points);
    for (int first = 0; first < job.count;) {
      const std::int32_t label = job.labels[first];
      P totals[] = {zero, zero, zero, zero, zero};
      P last = zero;
      P next = past;
      for (int lane = first / P::width * P::width; lane < job.count; lane += P::width) {
        const I here = I::load(job.labels + lane);
        const auto masked = [&](const P& value) FASTGMM_INLINE_LAMBDA {
          return P{here.lanes == label ? value.lanes : zero.lanes};
        };
        const P number = P::load(lane_numbers.data() + lane);
        totals[0] = totals[0] + masked(P::all(1));
        totals[1] = totals[1] + masked(number);
        FASTGMM_UNROLL
        for (int c = 0; c < 3; ++c) {
          totals[2 + c] = totals[2 + c] + masked(P::load(job.rows + c * row_stride + lane));
        }
        last = larger(masked(number), last);
        const I remaining{here.lanes == label ? I::all(0).lanes : here.lanes};
        remaining.store(job.labels + lane);
        next = smaller(if_greater(remaining, I::all(0), number, past), next);
      }
      float total[5 + P::width];
      sum_lanes<5>(totals, total);
      job.sums[found] = {label,    first,    static_cast<int>(fold<Fold::largest>(last)),
                         total[0], total[1], {total[2], total[3], total[4]}};
      found += static_cast<int>(label != 0);
      first = static_cast<int>(fold<Fold::smallest>(next));
    }
  }
};

}  // namespace fastgmm::detail
