// The place and color sums of each label on one stretch of an image's row.
#pragma once

#include <array>
#include <cstdint>

#include "fastgmm/detail/kernel/tiles.hpp"
#include "fastgmm/detail/simd/dispatch.hpp"
#include "fastgmm/detail/simd/lane_sums.hpp"

namespace fastgmm::detail {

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

/// Takes one label at a time, as a stretch has few, and its runs are too short to predict.
struct SumByLabel {
  using Scalar = float;

  /// Padded, with finite values.
  const float* rows;
  /// 0 where there is none, and in the padding. They all become 0.
  std::int32_t* labels;
  int count;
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
        const auto own = [&](const P& value) FASTGMM_INLINE_LAMBDA {
          return P{here.lanes == label ? value.lanes : zero.lanes};
        };
        const P number = P::load(lane_numbers.data() + lane);
        totals[0] = totals[0] + own(P::all(1));
        totals[1] = totals[1] + own(number);
        FASTGMM_UNROLL
        for (int c = 0; c < 3; ++c) {
          totals[2 + c] = totals[2 + c] + own(P::load(job.rows + c * row_stride + lane));
        }
        last = larger(own(number), last);
        const I left{here.lanes == label ? I::all(0).lanes : here.lanes};
        left.store(job.labels + lane);
        next = smaller(if_greater(left, I::all(0), number, past), next);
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
